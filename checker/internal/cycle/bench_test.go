package cycle

import (
	"testing"

	"mcheck/checker/internal/graph"
)

// workers builds, breadth first, the graph of processes that each go round a
// ring of the given length. Leaving place 0 is optional. For the first four,
// predicate 2p says that process p is under way and 2p+1 that it is at the end.
// The others go round freely if busy, and otherwise stop at the end.
func workers(processes, length int, busy bool) *graph.Graph {
	g := &graph.Graph{Initial: []uint32{0}, First: []uint32{0}, Stride: 1}
	states := 1
	for p := range processes {
		states *= length
		g.Classes = append(g.Classes, optional, weak)
		g.Labels = append(g.Labels, graph.Label{Class: uint32(2 * p)}, graph.Label{Class: uint32(2*p + 1)})
	}
	queue, number := []int{0}, make([]uint32, states)
	for i := 0; i < len(queue); i++ {
		var truth byte
		for p, unit := 0, 1; p < processes; p, unit = p+1, unit*length {
			place := queue[i] / unit % length
			if place == length-1 {
				truth |= 2 << (2 * p)
			} else if place > 0 {
				truth |= 1 << (2 * p)
			}
			next := queue[i] + ((place+1)%length-place)*unit
			if next < queue[i] && !busy {
				continue
			}
			if next != 0 && number[next] == 0 {
				number[next], queue = uint32(len(queue)), append(queue, next)
			}
			g.Target, g.Label = append(g.Target, number[next]), append(g.Label, uint32(2*p+min(place, 1)))
		}
		g.First, g.Truth = append(g.First, uint32(len(g.Target))), append(g.Truth, truth)
	}
	return g
}

func benchmark(b *testing.B, g *graph.Graph, formula string, violated bool) {
	goal := violating(b, formula)
	b.ReportAllocs()
	for b.Loop() {
		if path, err := Find(b.Context(), g, goal, Limits{Workers: 2}); err != nil || (path != nil) != violated {
			b.Fatal(path, err)
		}
	}
	b.ReportMetric(float64(g.Nodes()), "nodes")
	b.ReportMetric(float64(len(g.Target)), "edges")
}

const noStarvation = "(a ~> b) && (c ~> d) && (e ~> f) && (g ~> h)"

// No process can go round while another waits.
func BenchmarkHoldsWithoutCycles(b *testing.B) {
	benchmark(b, workers(7, 8, false), noStarvation, false)
}

// Every waiting state is on a cycle, which only fairness rules out.
func BenchmarkHoldsByFairness(b *testing.B) { benchmark(b, workers(7, 8, true), noStarvation, false) }

func BenchmarkViolated(b *testing.B) { benchmark(b, workers(7, 8, true), "G F a -> G F c", true) }

func BenchmarkRing(b *testing.B) { benchmark(b, ring(5_000_000, 1, weak), "F G !a", true) }
