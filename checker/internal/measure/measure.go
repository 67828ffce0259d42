// Package measure finds the least and greatest cost of an interval of a run.
package measure

import (
	"cmp"
	"context"
	"math"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/scc"
	"mcheck/internal/base/heap"
)

// Range is the values that a measure takes.
type Range struct {
	Found     bool // whether any interval finishes
	Least     int
	Greatest  int // 0 if Unbounded
	Unbounded bool
}

const (
	never     = -1
	unbounded = math.MaxInt
)

// Bytes returns the least memory that Extremes needs.
func Bytes(g *graph.Graph) int64 { return 12 * int64(g.Nodes()) }

// Extremes returns the range of the measure that has the given index in
// Label.Marks. An interval begins with an edge that Starts, and finishes at the
// first later edge that Ends; only those that finish count. Its value is the sum
// of Count over its edges, of which the first is left out unless countsStart.
func Extremes(ctx context.Context, g *graph.Graph, index int, countsStart bool) (Range, error) {
	m := measure{g: g, countsStart: countsStart, marks: make([]graph.Mark, len(g.Labels))}
	for i, label := range g.Labels {
		m.marks[i] = label.Marks[index]
	}
	values := make([]int, max(g.Nodes(), 0))
	greatest, err := m.greatest(ctx, values)
	if err != nil || greatest == never {
		return Range{}, err
	}
	least, err := m.least(ctx, values)
	if err != nil {
		return Range{}, err
	}
	if greatest == unbounded {
		return Range{Found: true, Least: least, Unbounded: true}, nil
	}
	return Range{Found: true, Least: least, Greatest: greatest}, nil
}

type measure struct {
	g           *graph.Graph
	marks       []graph.Mark // by label
	countsStart bool
}

// add keeps a huge finite sum apart from unbounded.
func add(value, count int) int {
	if value == never || value == unbounded {
		return value
	}
	return value + min(count, unbounded-1-value)
}

// starts calls visit with the node and value at which each interval begins.
func (m *measure) starts(ctx context.Context, visit func(node uint32, value int)) error {
	for e, target := range m.g.Target {
		if e%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if mark := m.marks[m.g.Label[e]]; mark.Starts && target != graph.Outside {
			if !m.countsStart {
				mark.Count = 0
			}
			visit(target, mark.Count)
		}
	}
	return nil
}

// greatest works out, for each node, the most that an interval open there can
// still gain before it finishes.
func (m *measure) greatest(ctx context.Context, gain []int) (int, error) {
	g := m.g
	continues := func(e uint32) (uint32, bool) {
		return g.Target[e], g.Target[e] != graph.Outside && !m.marks[g.Label[e]].Ends
	}
	err := scc.Each(ctx, g.First, continues, func(nodes []uint32) { m.settle(ctx, nodes, gain) })
	if err != nil {
		return 0, err
	}
	greatest := never
	err = m.starts(ctx, func(node uint32, value int) { greatest = max(greatest, add(gain[node], value)) })
	return greatest, err
}

// settle sets the gain of a component's nodes from that of the later components.
func (m *measure) settle(ctx context.Context, nodes []uint32, gain []int) {
	const inside = never - 1
	for _, node := range nodes {
		gain[node] = inside
	}
	g, most, pumps := m.g, never, false
	for i, node := range nodes {
		if i%4096 == 4095 && ctx.Err() != nil {
			break
		}
		for e := g.First[node]; e < g.First[node+1]; e++ {
			switch mark, target := m.marks[g.Label[e]], g.Target[e]; {
			case mark.Ends:
				most = max(most, add(0, mark.Count))
			case target == graph.Outside:
			case gain[target] == inside:
				pumps = pumps || mark.Count > 0
			default:
				most = max(most, add(gain[target], mark.Count))
			}
		}
	}
	if pumps && most != never {
		most = unbounded
	}
	for _, node := range nodes {
		gain[node] = most
	}
}

// least is Dijkstra's algorithm from every start at once, with the nodes of one
// value in one bucket.
func (m *measure) least(ctx context.Context, best []int) (int, error) {
	for i := range best {
		best[i] = unbounded
	}
	values := heap.New(cmp.Less[int])
	buckets := map[int][]uint32{}
	reach := func(node uint32, value int) {
		if value < best[node] {
			if buckets[value] == nil {
				values.Push(value)
			}
			best[node], buckets[value] = value, append(buckets[value], node)
		}
	}
	if err := m.starts(ctx, reach); err != nil {
		return 0, err
	}
	g, least := m.g, unbounded
	for values.Len() > 0 && values.First() < least {
		value := values.Pop()
		nodes := buckets[value]
		delete(buckets, value)
		for i, node := range nodes {
			if i%4096 == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			for e := g.First[node]; best[node] == value && e < g.First[node+1]; e++ {
				if mark := m.marks[g.Label[e]]; mark.Ends {
					least = min(least, add(value, mark.Count))
				} else if g.Target[e] != graph.Outside {
					reach(g.Target[e], add(value, mark.Count))
				}
			}
		}
	}
	return least, nil
}
