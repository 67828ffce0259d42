// Package graphviz writes directed graphs in the DOT language, a statement a line.
package graphviz

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// Attribute is one or more attributes, as DOT. Text that comes from a user
// must go through Label or LeftLabel.
type Attribute string

// Writer writes one graph. The names of the graph and its nodes are plain identifiers.
type Writer struct{ out *bufio.Writer }

// New begins a graph.
func New(w io.Writer, name string) Writer {
	g := Writer{bufio.NewWriter(w)}
	fmt.Fprintf(g.out, "digraph %s {\n", name)
	return g
}

// Defaults sets the attributes of the "graph", or of every "node" or "edge".
func (g Writer) Defaults(of string, attributes ...Attribute) { g.statement(of, attributes) }

// Node adds a node.
func (g Writer) Node(name string, attributes ...Attribute) { g.statement(name, attributes) }

// Edge adds an edge.
func (g Writer) Edge(from, to string, attributes ...Attribute) {
	g.statement(from+" -> "+to, attributes)
}

// Close ends the graph, and returns the first error in writing it.
func (g Writer) Close() error {
	fmt.Fprintln(g.out, "}")
	return g.out.Flush()
}

func (g Writer) statement(subject string, attributes []Attribute) {
	var list []string
	for _, a := range attributes {
		if a != "" {
			list = append(list, string(a))
		}
	}
	if len(list) > 0 {
		subject += " [" + strings.Join(list, ", ") + "]"
	}
	fmt.Fprintf(g.out, "  %s;\n", subject)
}

// Label is a label of centred lines. It leaves out empty ones.
func Label(lines ...string) Attribute {
	return `label="` + Attribute(strings.Join(escaped(lines), `\n`)) + `"`
}

// LeftLabel is Label with the lines set flush left.
func LeftLabel(lines ...string) Attribute {
	return `label="` + Attribute(strings.Join(append(escaped(lines), ""), `\l`)) + `"`
}

// escaped keeps Graphviz from reading escapes or entities in text. It wraps long
// lines, since Graphviz cannot read an unbroken run of more than 16 KB.
func escaped(lines []string) (wrapped []string) {
	const lineLength = 80
	for _, line := range lines {
		var b strings.Builder
		column := 0
		for _, r := range line {
			column++
			if column > 2*lineLength || (column > lineLength && r == ' ') {
				wrapped, column = append(wrapped, b.String()), 0
				b.Reset()
			}
			switch r {
			case '\\', '"':
				b.WriteString(`\` + string(r))
			case '&':
				b.WriteString("&amp;")
			default:
				b.WriteRune(r)
			}
		}
		if b.Len() > 0 {
			wrapped = append(wrapped, b.String())
		}
	}
	return wrapped
}
