// Package dot writes a trace for Graphviz, as a chain of states joined by its
// steps. The last step of a cycle leads back to the state where the cycle starts.
package dot

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"mcheck/traces"
	"mcheck/traces/story"
)

// Write writes a valid trace.
func Write(w io.Writer, t *traces.Trace) error {
	g := graph{story.Of(t), bufio.NewWriter(w)}
	g.printf("digraph \"trace\" {\n  graph [label=%s, labelloc=t, labeljust=l, fontname=\"Helvetica\", fontsize=12, ranksep=0.25];\n",
		Label(append([]string{g.Title(), g.Setup()}, g.Caption()...)...))
	g.printf("  node [shape=box, style=rounded, fontname=\"Helvetica\", fontsize=10];\n  edge [fontname=\"Helvetica\", fontsize=10];\n")
	last := len(t.Steps)
	closes := g.Cycles() && t.Renaming == ""
	for k := 0; k <= last; k++ {
		if closes && k == last {
			g.step(k, *t.Loop, ", constraint=false")
			break
		}
		g.state(k)
		if k > 0 {
			g.step(k, k, "")
		}
	}
	if g.Stays() {
		g.printf("  \"s%d\" -> \"s%d\" [label=\" stays for ever\", style=dashed];\n", last, last)
	} else if g.Cycles() && !closes {
		g.printf("  \"s%d\" -> \"s%d\" [label=%s, style=dashed, constraint=false];\n", last, *t.Loop, Label(" "+g.Returns()))
	}
	g.printf("}\n")
	return g.out.Flush()
}

type graph struct {
	*story.Story
	out *bufio.Writer // whose Flush reports any error
}

func (g graph) printf(format string, args ...any) { _, _ = fmt.Fprintf(g.out, format, args...) }

func (g graph) emphasis() string {
	if g.Outcome == traces.Witness {
		return `, color="#1A6B36", penwidth=2`
	}
	return `, color="#B3261E", penwidth=2`
}

func (g graph) state(k int) {
	lines, style := g.State(k), ""
	switch {
	case g.Cycles() && k >= *g.Loop:
		style = g.emphasis()
	case k == len(g.Steps) && g.Verdict() != "":
		lines, style = append(lines, g.Verdict()), g.emphasis()+", peripheries=2"
	}
	g.printf("  \"s%d\" [label=%s%s];\n", k, Label(lines...), style)
}

func (g graph) step(k, to int, style string) {
	if g.Cycles() && k > *g.Loop {
		style += g.emphasis()
	}
	lines := []string{fmt.Sprintf(" %d. %s", k, g.Sentence(k))}
	if note := g.Note(k); note != "" {
		lines = append(lines, " "+note)
	}
	g.printf("  \"s%d\" -> \"s%d\" [label=%s%s];\n", k-1, to, Label(lines...), style)
}

// Label quotes lines of text, set flush left. It wraps long ones, since Graphviz
// cannot read an unbroken run of more than 16 KB.
func Label(lines ...string) string {
	const lineLength = 80
	var b strings.Builder
	b.WriteByte('"')
	for _, line := range lines {
		column := 0
		for _, r := range line {
			if column++; column > 2*lineLength || (column > lineLength && r == ' ') {
				b.WriteString(`\l`)
				column = 0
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
		if line != "" {
			b.WriteString(`\l`)
		}
	}
	return b.String() + `"`
}
