// Package stategraph writes a model's whole state graph for Graphviz.
package stategraph

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/graphviz"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/traces"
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

// highlight is where the run goes.
type highlight struct {
	color, tint graphviz.Attribute
	states      map[int]bool
	steps       map[[2]int][]string // by state and edge, the numbers of the steps along it
	end         int                 // the state where the run ends, or -1
}

func (p Picture) highlight() highlight {
	h := highlight{color: `"#B3261E"`, tint: `"#FCE9E7"`, states: map[int]bool{}, steps: map[[2]int][]string{}, end: -1}
	if len(p.Path) == 0 {
		return h
	}
	if p.Trace.Outcome == traces.Witness {
		h.color, h.tint = `"#1A6B36"`, `"#E4F4E8"`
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
	g, h := graphviz.New(w, "states"), p.highlight()
	g.Defaults("graph", graphviz.Label(p.caption()...), "labelloc=t, fontname=Helvetica, fontsize=12")
	g.Defaults("node", "shape=box, style=rounded, fontname=Helvetica, fontsize=10")
	g.Defaults("edge", `fontname=Helvetica, fontsize=9, color="#565F69"`)
	for i := range p.Graph.States {
		g.Node(node(i), p.state(i, h)...)
	}
	for i, s := range p.Graph.States {
		for k, e := range s.Edges {
			attributes := edge(e, h.steps[[2]int{i, k}], h)
			if e.To != i && p.Graph.States[e.To].Depth <= s.Depth { // so that each row is one distance from the start
				attributes = append(attributes, "constraint=false")
			}
			g.Edge(node(i), node(e.To), attributes...)
		}
	}
	return g.Close()
}

func node(state int) string { return fmt.Sprint("s", state) }

func (p Picture) state(i int, h highlight) []graphviz.Attribute {
	s := &p.Graph.States[i]
	lines, style, more := s.Lines, graphviz.Attribute("rounded"), []graphviz.Attribute{}
	if s.Open {
		style += ",dashed"
	}
	if slices.Contains(p.Graph.Initial, i) {
		more = append(more, "peripheries=2")
	}
	if h.states[i] {
		style, more = style+",filled", append(more, "color="+h.color, "fillcolor="+h.tint, "penwidth=2")
	}
	if i == h.end && !story.Of(p.Trace).Cycles() {
		lines = append(slices.Clone(lines), story.Of(p.Trace).Verdict())
	}
	return append([]graphviz.Attribute{graphviz.Label(lines...), `style="` + style + `"`}, more...)
}

func edge(e checker.GraphEdge, steps []string, h highlight) (list []graphviz.Attribute) {
	text := strings.TrimSpace(e.Process + " " + e.Label)
	if e.Fairness == checker.Optional {
		list = append(list, "style=dashed")
	}
	if len(steps) > 0 {
		text, list = strings.Join(steps, ", ")+". "+text, append(list, "color="+h.color, "fontcolor="+h.color, "penwidth=2.5")
	}
	return slices.Insert(list, 0, graphviz.Label(" "+text))
}

func (p Picture) caption() []string {
	lines := []string{
		words.Safe(p.Instance.Model.Name) + ": " + words.Count(len(p.Graph.States), "state"), report.TraceSetup(p.Instance),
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
