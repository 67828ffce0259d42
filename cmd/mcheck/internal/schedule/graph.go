package schedule

import (
	"bytes"
	"fmt"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/simple"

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
	g := simple.NewDirectedGraph()
	for _, txn := range r.committed {
		g.AddNode(txnNode(txn))
	}
	edgeFor := func(e serial.Edge) *conflictEdge {
		from, to := txnNode(r.History[e.From].Txn), txnNode(r.History[e.To].Txn)
		if !g.HasEdgeFromTo(from.ID(), to.ID()) {
			g.SetEdge(&conflictEdge{Edge: simple.Edge{F: from, T: to}})
		}
		return g.Edge(from.ID(), to.ID()).(*conflictEdge)
	}
	for e := range r.History.Precedence() {
		if size++; size > maxGraphSize {
			return nil, tooLarge
		}
		edge := edgeFor(e)
		edge.pairs = append(edge.pairs, fmt.Sprintf("%v → %v", r.History[e.From], r.History[e.To]))
	}
	for _, e := range r.Answers[serial.ConflictSerializable].Cycle {
		edgeFor(e).onCycle = true
	}
	text, err := dot.Marshal(g, "precedence", "", "  ")
	return append(bytes.TrimPrefix(text, []byte("strict ")), '\n'), err // strict would merge any edge that a user adds
}

type txnNode int

func (n txnNode) ID() int64     { return int64(n) }
func (n txnNode) DOTID() string { return txnName(int(n)) }

type conflictEdge struct {
	graph.Edge
	pairs   []string
	onCycle bool
}

func (e *conflictEdge) Attributes() []encoding.Attribute {
	label := " " + strings.Join(e.pairs[:min(len(e.pairs), maxLabelLines)], " \n ") + " "
	if more := len(e.pairs) - maxLabelLines; more > 0 {
		label += fmt.Sprintf("\nand %d more", more)
	}
	attributes := []encoding.Attribute{{Key: "label", Value: label}}
	if e.onCycle {
		attributes = append(attributes, encoding.Attribute{Key: "color", Value: "red"}, encoding.Attribute{Key: "penwidth", Value: "2"})
	}
	return attributes
}
