package measure

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"mcheck/checker/internal/graph"
)

const maxNodes, maxCount = 6, 3

func randomGraph(r *rand.Rand) *graph.Graph {
	g, nodes := &graph.Graph{First: []uint32{0}}, 1+r.IntN(maxNodes)
	for range nodes {
		for range r.IntN(4) {
			target := uint32(r.IntN(nodes))
			if r.IntN(10) == 0 {
				target = graph.Outside
			}
			mark := graph.Mark{Starts: r.IntN(3) == 0, Ends: r.IntN(3) == 0, Count: r.IntN(2) * r.IntN(maxCount+1)}
			g.Target, g.Label = append(g.Target, target), append(g.Label, uint32(len(g.Labels)))
			g.Labels = append(g.Labels, graph.Label{Marks: []graph.Mark{{}, mark}})
		}
		g.First = append(g.First, uint32(len(g.Target)))
	}
	return g
}

// bruteForce follows every interval with its running value. A value above that
// of any path without repeated nodes has gone round a cycle that counts.
func bruteForce(g *graph.Graph, countsStart bool) (want Range) {
	const ceiling = (maxNodes+1)*maxCount + 1
	seen := map[[2]int]bool{}
	var follow func(node uint32, value int)
	follow = func(node uint32, value int) {
		if node == graph.Outside || seen[[2]int{int(node), value}] {
			return
		}
		seen[[2]int{int(node), value}] = true
		for e := g.First[node]; e < g.First[node+1]; e++ {
			mark := g.Labels[g.Label[e]].Marks[1]
			switch sum := min(value+mark.Count, ceiling); {
			case !mark.Ends:
				follow(g.Target[e], sum)
			case want.Found:
				want.Least, want.Greatest = min(want.Least, sum), max(want.Greatest, sum)
			default:
				want = Range{Found: true, Least: sum, Greatest: sum}
			}
		}
	}
	for e, target := range g.Target {
		if mark := g.Labels[g.Label[e]].Marks[1]; mark.Starts && countsStart {
			follow(target, mark.Count)
		} else if mark.Starts {
			follow(target, 0)
		}
	}
	if want.Greatest == ceiling {
		want.Greatest, want.Unbounded = 0, true
	}
	return want
}

func TestAgreesWithBruteForce(t *testing.T) {
	kinds := map[[2]bool]int{}
	for seed := range uint64(20000) {
		g, countsStart := randomGraph(rand.New(rand.NewPCG(seed, 0))), seed%2 == 0
		got, err := Extremes(t.Context(), g, 1, countsStart)
		if want := bruteForce(g, countsStart); err != nil || got != want {
			t.Fatalf("seed %d: got %+v, %v; want %+v for %+v", seed, got, err, want, g)
		}
		kinds[[2]bool{got.Found, got.Unbounded}]++
	}
	if len(kinds) != 3 {
		t.Errorf("the graphs do not cover every kind of result: %v", kinds)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Extremes(ctx, &graph.Graph{First: []uint32{0, 0}}, 0, false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
