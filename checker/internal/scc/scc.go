// Package scc finds the strongly connected components of a graph in flat arrays.
package scc

import "context"

const finished = ^uint32(0)

type frame struct{ position, low, edge uint32 }

// Each calls visit with the nodes of each component, after it has done so for
// all the components that this one leads to. The edges of node n are first[n] up
// to first[n+1], and follow gives the target of one, or false to leave it out.
// The slice of nodes is valid only during the call. Each does not recurse.
func Each(ctx context.Context, first []uint32, follow func(edge uint32) (uint32, bool), visit func(nodes []uint32)) error {
	place := make([]uint32, max(len(first)-1, 0)) // 0, then 1 + the position in open, then finished
	var open []uint32
	var path []frame
	enter := func(node uint32) {
		path = append(path, frame{uint32(len(open)), finished, first[node]})
		open = append(open, node)
		place[node] = uint32(len(open))
	}
	for root, steps := 0, 0; root < len(place); root++ {
		if place[root] == 0 {
			enter(uint32(root))
		}
		for ; len(path) > 0; steps++ {
			if steps%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			f := &path[len(path)-1]
			if f.edge < first[open[f.position]+1] {
				target, ok := follow(f.edge)
				f.edge++
				if ok && place[target] == 0 {
					enter(target)
				} else if ok {
					f.low = min(f.low, place[target])
				}
				continue
			}
			path = path[:len(path)-1]
			if f.low <= f.position {
				path[len(path)-1].low = min(path[len(path)-1].low, f.low)
				continue
			}
			visit(open[f.position:])
			for _, node := range open[f.position:] {
				place[node] = finished
			}
			open = open[:f.position]
		}
	}
	return nil
}
