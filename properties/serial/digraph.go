package serial

import (
	"cmp"

	"slices"

	"mcheck/internal/base/heap"
)

// digraph lists each node's successors. Histories have up to a million
// transactions, which rules out recursion and a map per node.
type digraph [][]int32

type arc struct{ from, to int32 }

func newDigraph(nodes int, arcs []arc) digraph {
	return bucket(nodes, len(arcs), func(i int) (int32, int32) { return arcs[i].from, arcs[i].to })
}

// sorted is the topological order that puts the lowest possible node at each
// place. It is not ok if the graph has a cycle.
func (g digraph) sorted() (order []int32, ok bool) {
	waiting := make([]int32, len(g))
	for _, successors := range g {
		for _, to := range successors {
			waiting[to]++
		}
	}
	ready := heap.New(cmp.Less[int32])
	for node, n := range waiting {
		if n == 0 {
			ready.Push(int32(node))
		}
	}
	order = make([]int32, 0, len(g))
	for ready.Len() > 0 {
		node := ready.Pop()
		order = append(order, node)
		for _, to := range g[node] {
			waiting[to]--
			if waiting[to] == 0 {
				ready.Push(to)
			}
		}
	}
	return order, len(order) == len(g)
}

// partition gives each node's group.
type partition struct {
	of    []int32
	count int
}

// strongComponents numbers the groups of nodes that share a cycle so that no
// arc leads to a lower group. It is Kosaraju's algorithm.
func (g digraph) strongComponents() partition {
	finished := make([]int32, 0, len(g))
	next := slices.Repeat([]int32{none}, len(g))
	var path []int32
	for root := len(g) - 1; root >= 0; root-- {
		if next[root] == none {
			next[root], path = 0, append(path, int32(root))
		}
		for len(path) > 0 {
			node := path[len(path)-1]
			if int(next[node]) == len(g[node]) {
				finished, path = append(finished, node), path[:len(path)-1]
				continue
			}
			to := g[node][next[node]]
			next[node]++
			if next[to] == none {
				next[to], path = 0, append(path, to)
			}
		}
	}
	slices.Reverse(finished)
	return flood(finished, g.reversed())
}

// islands numbers the groups of nodes that no arc connects.
func (g digraph) islands() partition {
	roots := make([]int32, len(g))
	for node := range roots {
		roots[node] = int32(node)
	}
	return flood(roots, g, g.reversed())
}

func (g digraph) reversed() digraph {
	var arcs []arc
	for from, successors := range g {
		for _, to := range successors {
			arcs = append(arcs, arc{to, int32(from)})
		}
	}
	return newDigraph(len(g), arcs)
}

// flood takes every node in turn, and groups it with the ungrouped nodes that it reaches.
func flood(roots []int32, graphs ...digraph) partition {
	groups := partition{of: slices.Repeat([]int32{none}, len(roots))}
	var stack []int32
	for _, root := range roots {
		if groups.of[root] != none {
			continue
		}
		groups.of[root], stack = int32(groups.count), append(stack, root)
		for len(stack) > 0 {
			node := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, g := range graphs {
				for _, to := range g[node] {
					if groups.of[to] == none {
						groups.of[to], stack = int32(groups.count), append(stack, to)
					}
				}
			}
		}
		groups.count++
	}
	return groups
}

// cycle is a shortest cycle through the lowest node that is on one, starting
// at that node, or nil. The graph must have no arc from a node to itself.
func (g digraph) cycle() []int32 {
	groups := g.strongComponents()
	sizes := make([]int32, groups.count)
	for _, group := range groups.of {
		sizes[group]++
	}
	start := int32(slices.IndexFunc(groups.of, func(group int32) bool { return sizes[group] > 1 }))
	if start == none {
		return nil
	}
	parent := slices.Repeat([]int32{none}, len(g))
	for queue := []int32{start}; parent[start] == none; queue = queue[1:] {
		for _, to := range g[queue[0]] {
			if parent[to] == none {
				parent[to], queue = queue[0], append(queue, to)
			}
		}
	}
	var nodes []int32
	for node := parent[start]; node != start; node = parent[node] {
		nodes = append(nodes, node)
	}
	nodes = append(nodes, start)
	slices.Reverse(nodes)
	return nodes
}
