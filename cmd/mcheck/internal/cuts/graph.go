package cuts

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"mcheck/internal/base/graphviz"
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

// Graph draws the lattice of consistent cuts in Graphviz's DOT language, with
// the empty cut at the bottom. It fills in the node of marked, if there is one.
func (l *Log) Graph(marked causality.Cut) ([]byte, error) {
	var text bytes.Buffer
	g := graphviz.New(&text, "cuts")
	g.Defaults("graph", "rankdir=BT, fontname=Helvetica", graphviz.Label(words.Safe("Consistent cuts, as events of ("+strings.Join(l.Hosts, ", ")+")")))
	g.Defaults("node", "shape=box, style=rounded, fontname=Helvetica")
	g.Defaults("edge", "fontname=Helvetica, fontsize=10")
	nodes, markedName := map[string]string{}, tuple(marked)
	node := func(cut causality.Cut) string {
		name := tuple(cut)
		if nodes[name] == "" {
			nodes[name] = strconv.Itoa(len(nodes))
			var style graphviz.Attribute
			if name == markedName {
				style = `style="rounded,filled", fillcolor=gold`
			}
			g.Node(nodes[name], graphviz.Label(name), style)
		}
		return nodes[name]
	}
	for cut := range l.Execution.Cuts() {
		from := node(cut)
		for e, next := range l.Execution.Next(cut) {
			event := strings.TrimSuffix(fmt.Sprintf(" %s: %s", l.Hosts[e.Process], shorten(l.at(e).text, 24)), ": ")
			g.Edge(from, node(next), graphviz.Label(words.Safe(event)))
		}
	}
	err := g.Close()
	return text.Bytes(), err
}

func tuple(cut causality.Cut) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(cut), "[]"), " ", ", ") + ")"
}
