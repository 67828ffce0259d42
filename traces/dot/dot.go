// Package dot writes a trace for Graphviz, as a chain of states joined by its
// steps. The last step of a cycle leads back to the state where the cycle starts.
package dot

import (
	"fmt"
	"io"

	"mcheck/internal/base/graphviz"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Write writes a valid trace.
func Write(w io.Writer, t *traces.Trace) error {
	g := graph{story.Of(t), graphviz.New(w, "trace")}
	g.out.Defaults("graph", graphviz.LeftLabel(append([]string{g.Title(), g.Setup()}, g.Caption()...)...),
		"labelloc=t, labeljust=l, fontname=Helvetica, fontsize=12, ranksep=0.25")
	g.out.Defaults("node", "shape=box, style=rounded, fontname=Helvetica, fontsize=10")
	g.out.Defaults("edge", "fontname=Helvetica, fontsize=10")
	last := len(t.Steps)
	closes := g.Cycles() && t.Renaming == ""
	for k := 0; k <= last; k++ {
		if closes && k == last {
			g.step(k, *t.Loop, "constraint=false")
			break
		}
		g.state(k)
		if k > 0 {
			g.step(k, k)
		}
	}
	if g.Stays() {
		g.out.Edge(node(last), node(last), graphviz.Label(" stays for ever"), "style=dashed")
	} else if g.Cycles() && !closes {
		g.out.Edge(node(last), node(*t.Loop), graphviz.LeftLabel(" "+g.Returns()), "style=dashed, constraint=false")
	}
	return g.out.Close()
}

type graph struct {
	*story.Story
	out graphviz.Writer
}

func node(k int) string { return fmt.Sprint("s", k) }

func (g graph) emphasis() graphviz.Attribute {
	if g.Outcome == traces.Witness {
		return `color="#1A6B36", penwidth=2`
	}
	return `color="#B3261E", penwidth=2`
}

func (g graph) state(k int) {
	lines, style := g.State(k), graphviz.Attribute("")
	switch {
	case g.Cycles() && k >= *g.Loop:
		style = g.emphasis()
	case k == len(g.Steps) && g.Verdict() != "":
		lines, style = append(lines, g.Verdict()), g.emphasis()+", peripheries=2"
	}
	g.out.Node(node(k), graphviz.LeftLabel(lines...), style)
}

func (g graph) step(k, to int, style ...graphviz.Attribute) {
	if g.Cycles() && k > *g.Loop {
		style = append(style, g.emphasis())
	}
	lines := []string{fmt.Sprintf(" %d. %s", k, g.Sentence(k))}
	if note := g.Note(k); note != "" {
		lines = append(lines, " "+note)
	}
	g.out.Edge(node(k-1), node(to), append(style, graphviz.LeftLabel(lines...))...)
}
