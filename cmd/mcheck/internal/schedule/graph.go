package schedule

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mcheck/internal/base/graphviz"
	"mcheck/internal/base/words"
	"mcheck/properties/serial"
)

const (
	maxGraphSize  = 200_000 // transactions, plus conflicts counted once per item
	maxLabelLines = 4
)

// Graph is the precedence graph of the committed transactions, as DOT. Each
// edge is labelled with the operations behind it, and a shortest cycle is red.
func (r *Report) Graph() ([]byte, error) {
	tooLarge := fmt.Errorf("the precedence graph is too large to write: it has more than %s transactions and conflicts", words.Number(maxGraphSize))
	size := len(r.committed)
	if size > maxGraphSize {
		return nil, tooLarge
	}
	edges := map[[2]int]*conflictEdge{}
	edgeFor := func(e serial.Edge) *conflictEdge {
		ends := [2]int{r.History[e.From].Txn, r.History[e.To].Txn}
		if edges[ends] == nil {
			edges[ends] = &conflictEdge{}
		}
		return edges[ends]
	}
	for e := range r.History.Precedence() {
		size++
		if size > maxGraphSize {
			return nil, tooLarge
		}
		edge := edgeFor(e)
		edge.pairs = append(edge.pairs, fmt.Sprintf(" %v → %v ", r.History[e.From], r.History[e.To]))
	}
	for _, e := range r.Answers[serial.ConflictSerializable].Cycle {
		edgeFor(e).style = "color=red, penwidth=2"
	}
	var text bytes.Buffer
	g := graphviz.New(&text, "precedence")
	for _, txn := range slices.Sorted(slices.Values(r.committed)) {
		g.Node(txnName(txn))
	}
	for _, ends := range slices.SortedFunc(maps.Keys(edges), func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }) {
		g.Edge(txnName(ends[0]), txnName(ends[1]), edges[ends].label(), edges[ends].style)
	}
	err := g.Close()
	return text.Bytes(), err
}

type conflictEdge struct {
	pairs []string
	style graphviz.Attribute
}

func (e *conflictEdge) label() graphviz.Attribute {
	if more := len(e.pairs) - maxLabelLines; more > 0 {
		return graphviz.Label(append(e.pairs[:maxLabelLines:maxLabelLines], fmt.Sprintf("and %d more", more))...)
	}
	return graphviz.Label(e.pairs...)
}
