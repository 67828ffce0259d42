// Package stategraph writes a model's whole state graph for Graphviz.
package stategraph

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/multi"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/traces"
	tracedot "mcheck/traces/dot"
	"mcheck/traces/story"
)

// Picture is a graph with a run to highlight.
type Picture struct {
	Instance *checker.Instance
	Graph    *checker.Graph
	// Trace, which may be nil, is the run, and Path its way through the graph.
	Trace *traces.Trace
	Path  checker.Path
}

type attributes = encoding.Attributes

func set(pairs ...string) (list attributes) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, encoding.Attribute{Key: pair[0], Value: pair[1]})
	}
	return list
}

// label quotes lines of text. They are centred, since gonum would quote again
// a text with an escape that Go lacks, such as the one for a line set flush left.
func label(lines ...string) string {
	return strings.NewReplacer(`\\`, `\\`, `\l`, `\n`).Replace(tracedot.Label(lines...))
}

type node struct {
	multi.Node
	attributes attributes
}

func (n node) DOTID() string                    { return fmt.Sprint("s", n.ID()) }
func (n node) Attributes() []encoding.Attribute { return n.attributes }

type line struct {
	multi.Line
	attributes attributes
}

func (l line) Attributes() []encoding.Attribute { return l.attributes }

type drawing struct {
	*multi.DirectedGraph
	caption []string
}

func (d drawing) DOTAttributers() (whole, nodes, edges encoding.Attributer) {
	return new(set("label", label(d.caption...), "labelloc", "t", "fontname", "Helvetica", "fontsize", "12")),
		new(set("shape", "box", "style", "rounded", "fontname", "Helvetica", "fontsize", "10")),
		new(set("fontname", "Helvetica", "fontsize", "9", "color", "#565F69"))
}

// highlight is where the run goes.
type highlight struct {
	color, tint string
	states      map[int]bool
	steps       map[[2]int][]string // by state and edge, the numbers of the steps along it
	end         int                 // the state where the run ends, or -1
}

func (p Picture) highlight() highlight {
	h := highlight{color: "#B3261E", tint: "#FCE9E7", states: map[int]bool{}, steps: map[[2]int][]string{}, end: -1}
	if len(p.Path) == 0 {
		return h
	}
	if p.Trace.Outcome == traces.Witness {
		h.color, h.tint = "#1A6B36", "#E4F4E8"
	}
	at := p.Graph.Initial[p.Path[0]]
	h.states[at] = true
	for k, edge := range p.Path[1:] {
		if p.Graph.States[at].Open {
			return h
		}
		h.steps[[2]int{at, edge}] = append(h.steps[[2]int{at, edge}], strconv.Itoa(k+1))
		at = p.Graph.States[at].Edges[edge].To
		h.states[at] = true
	}
	h.end = at
	return h
}

// Write writes the picture as DOT.
func (p Picture) Write(w io.Writer) error {
	d, h := drawing{multi.NewDirectedGraph(), p.caption()}, p.highlight()
	nodes := make([]graph.Node, len(p.Graph.States))
	for i := range nodes {
		nodes[i] = node{multi.Node(i), p.state(i, h)}
		d.AddNode(nodes[i])
	}
	id := int64(0)
	for i, s := range p.Graph.States {
		for k, e := range s.Edges {
			l := line{multi.Line{F: nodes[i], T: nodes[e.To], UID: id}, edge(e, h.steps[[2]int{i, k}], h)}
			if e.To != i && p.Graph.States[e.To].Depth <= s.Depth { // so that each row is one distance from the start
				l.attributes = append(l.attributes, set("constraint", "false")...)
			}
			d.SetLine(l)
			id++
		}
	}
	text, err := dot.MarshalMulti(d, "states", "", "  ")
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

func (p Picture) state(i int, h highlight) attributes {
	s := &p.Graph.States[i]
	lines, style, more := s.Lines, "rounded", attributes{}
	if s.Open {
		style += ",dashed"
	}
	if slices.Contains(p.Graph.Initial, i) {
		more = set("peripheries", "2")
	}
	if h.states[i] {
		style, more = style+",filled", append(more, set("color", h.color, "fillcolor", h.tint, "penwidth", "2")...)
	}
	if i == h.end && !story.Of(p.Trace).Cycles() {
		lines = append(slices.Clone(lines), story.Of(p.Trace).Verdict())
	}
	return append(set("label", label(lines...), "style", style), more...)
}

func edge(e checker.GraphEdge, steps []string, h highlight) (list attributes) {
	text := strings.TrimSpace(e.Process + " " + e.Label)
	if e.Fairness == checker.Optional {
		list = set("style", "dashed")
	}
	if len(steps) > 0 {
		text, list = strings.Join(steps, ", ")+". "+text, append(list, set("color", h.color, "fontcolor", h.color, "penwidth", "2.5")...)
	}
	return append(set("label", label(" "+text)), list...)
}

func (p Picture) caption() []string {
	about := &traces.Trace{}
	for _, s := range p.Instance.Settings {
		about.Settings = append(about.Settings, traces.Setting{Name: s.Name, Value: s.Value})
	}
	lines := []string{
		words.Safe(p.Instance.Model.Name) + ": " + words.Count(len(p.Graph.States), "state"), story.Of(about).Setup(),
		"An initial state has a double border, and an optional step is dashed.",
	}
	if slices.ContainsFunc(p.Graph.States, func(s checker.GraphState) bool { return s.Open }) {
		lines = append(lines, "The graph is cut short: a dashed state has steps that are not drawn.")
	}
	if p.Trace != nil {
		s := story.Of(p.Trace)
		lines = append(lines, fmt.Sprintf("The numbered steps are the %s for %s.", p.Trace.Outcome, words.Safe(p.Trace.Property)), s.Why(), s.Ending())
	}
	return lines
}
