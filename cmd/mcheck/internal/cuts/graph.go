package cuts

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/simple"

	"mcheck/internal/base/words"
	"mcheck/properties/causality"
)

// Undrawable says why the lattice is no case for [Log.Graph], or is empty.
func (r *Report) Undrawable() string {
	const mostCuts, mostEntries = 100_000, 5_000_000 // a cut has an entry for each host
	if !r.Complete {
		return "the lattice was not counted"
	}
	limit := min(mostCuts, mostEntries/len(r.Hosts))
	if cuts, err := strconv.Atoi(r.ConsistentCuts); err != nil || cuts > limit {
		return fmt.Sprintf("a lattice of more than %s is too large to draw", words.Count(limit, "cut"))
	}
	return ""
}

type attributes = encoding.Attributes

type lattice struct {
	*simple.DirectedGraph
	title string
}

func (g lattice) DOTAttributers() (whole, node, edge encoding.Attributer) {
	return &attributes{{Key: "rankdir", Value: "BT"}, {Key: "fontname", Value: "Helvetica"}, label(g.title)},
		&attributes{{Key: "shape", Value: "box"}, {Key: "style", Value: "rounded"}, {Key: "fontname", Value: "Helvetica"}},
		&attributes{{Key: "fontname", Value: "Helvetica"}, {Key: "fontsize", Value: "10"}}
}

type cutNode struct {
	simple.Node
	*attributes
}

type eventEdge struct {
	graph.Edge
	*attributes
}

// Graph draws the lattice of consistent cuts in Graphviz's DOT language, with
// the empty cut at the bottom. It fills in the node of marked, if there is one.
func (l *Log) Graph(marked causality.Cut) ([]byte, error) {
	g := lattice{simple.NewDirectedGraph(), "Consistent cuts, as events of (" + strings.Join(l.Hosts, ", ") + ")"}
	nodes, markedName := map[string]cutNode{}, tuple(marked)
	node := func(cut causality.Cut) cutNode {
		name := tuple(cut)
		n, ok := nodes[name]
		if !ok {
			n = cutNode{simple.Node(len(nodes)), &attributes{label(name)}}
			if name == markedName {
				*n.attributes = append(*n.attributes, attributes{{Key: "style", Value: "rounded,filled"}, {Key: "fillcolor", Value: "gold"}}...)
			}
			nodes[name] = n
			g.AddNode(n)
		}
		return n
	}
	for cut := range l.Execution.Cuts() {
		from := node(cut)
		for e, next := range l.Execution.Next(cut) {
			text := strings.TrimSuffix(fmt.Sprintf(" %s: %s", l.Hosts[e.Process], shorten(l.at(e).text, 24)), ": ")
			g.SetEdge(eventEdge{g.NewEdge(from, node(next)), &attributes{label(text)}})
		}
	}
	text, err := dot.Marshal(g, "cuts", "", "  ")
	return append(bytes.TrimPrefix(text, []byte("strict ")), '\n'), err // strict would merge any edge that a user adds
}

func tuple(cut causality.Cut) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(cut), "[]"), " ", ", ") + ")"
}

// label quotes text so that Graphviz reads neither escapes nor entities in it.
func label(text string) encoding.Attribute {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(words.Safe(text))
	return encoding.Attribute{Key: "label", Value: `"` + escaped + `"`}
}
