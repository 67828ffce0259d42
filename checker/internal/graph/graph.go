// Package graph holds an explored state graph as flat arrays, for the analyses
// that need every edge: fair cycles and measures.
package graph

// Fairness is what a class of edges is owed.
type Fairness uint8

// The kinds of fairness.
const (
	Optional Fairness = iota
	Weak
	Strong
)

// Outside is the target of an edge that leaves the explored part.
const Outside = ^uint32(0)

// Graph is the explored part of a state graph. Every node has been expanded, so
// all of its edges are here, in the model's own order. Node numbers and edge
// order are the same on every run; the numbers of labels and classes are not,
// so they must never decide a result.
type Graph struct {
	// Initial has a node, or Outside, for each initial state in the model's order.
	Initial []uint32
	// First[n] up to First[n+1] are the edges of node n.
	First  []uint32
	Target []uint32 // per edge: a node or Outside
	Label  []uint32 // per edge: an index in Labels

	Labels  []Label
	Classes []Fairness
	Actions []int // one of each class, if the graph is a whole search's

	// Truth has Stride bytes per node, with a bit for each predicate.
	Truth  []byte
	Stride int
	// Rests, if set, has for each node the one whose Truth a run repeats if it stops there.
	Rests []uint32
}

// Label is what edges have in common.
type Label struct {
	// Class indexes Graph.Classes. A class is enabled at a node that has an edge of it.
	Class     uint32
	Action    int    // in the program
	Transient bool   // no fair cycle has such an edge
	Marks     []Mark // one for each measure
}

// Mark is what an edge means to one measure.
type Mark struct {
	Starts, Ends bool
	Count        int // never negative
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.First) - 1 }

// Holds reports whether a predicate is true at a node.
func (g *Graph) Holds(node uint32, predicate int) bool {
	return g.Truth[int(node)*g.Stride+predicate>>3]>>(predicate&7)&1 != 0
}

// Rest returns the node whose Truth a run repeats if it stops at a node.
func (g *Graph) Rest(node uint32) uint32 {
	if g.Rests == nil {
		return node
	}
	return g.Rests[node]
}

// Path is a run through the graph, in terms that the model can replay.
type Path struct {
	Initial int   // an index in Graph.Initial
	Edges   []int // at each node in turn, which of its edges is taken, from 0
	// Loop is -1 for a finite path. Otherwise Edges[Loop:] is a cycle, and
	// Loop == len(Edges) means that the run stays in its last node.
	Loop int
}
