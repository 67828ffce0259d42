package network

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// judge calls a function that only looks at a world, as often as it takes to trust that it is a function.
func judge[V comparable](w *World, site *guard.Site, f func(*World) V) V {
	m := w.machine
	m.cursor.At = site
	first := faithfully(m, func() V { return f(w) }, equal)
	if m.tracing {
		m.verifyWorld(w)
	}
	for shuffle, runs := 1, layer.Runs(&m.lesser, m.copies, site, false); shuffle < runs; shuffle++ {
		again := w
		if shuffle > 1 && m.cache.reader.Maps > 0 { // fresh copies cost more, and most inputs get just one rerun
			again = w.writable(shuffle)
		}
		if second := f(again); second != first {
			m.verifyWorld(w) // a function that changes what it sees is a better explanation
			site.Differs(w.show(), []string{fmt.Sprint(first)}, []string{fmt.Sprint(second)})
		}
	}
	return first
}

// allOf joins guards.
func allOf(guards ...func(*World) bool) func(*World) bool {
	return func(w *World) bool {
		return !slices.ContainsFunc(guards, func(guard func(*World) bool) bool { return !guard(w) })
	}
}

// condition is a predicate on worlds that an expander remembers.
type condition struct {
	site  *guard.Site
	holds func(*World) bool
	tree  *tables.Tree[bool]
}

// function tells apart the functions that have trees.
type function struct {
	site *guard.Site
	role functionRole
}

type functionRole uint8

const (
	asGuard functionRole = iota
	asStep
)

func (e *expander) newCondition(site *guard.Site, holds func(*World) bool) *condition {
	return &condition{site, holds, tables.NewTree[bool](e.Space, function{site, asGuard})}
}

// in judges the condition in a world of numbers that no other function is reading.
func (c *condition) in(w *World) bool {
	w.machine.cursor.At = c.site
	if c.tree.Rests() {
		holds := c.holds(w)
		fatal.Resume()
		return holds
	}
	if known := c.tree.Find(0, w.ids, w); known != nil {
		return *known
	}
	return learn(w, c.tree, func() bool { return judge(w, c.site, c.holds) })
}

// questions is the part of an expander that answers for properties and measures.
type questions struct {
	conditions []*condition // by index in the program; each is made on first use
	truths     truths
	allows     []*tables.Tree[bool]
	marks      []*tables.Tree[graph.Mark]

	// The current step.
	edge   model.Edge
	result tables.Parts
	step   worlds // before it and after it
}

func (e *expander) condition(index int) *condition {
	if c := e.conditions[index]; c != nil {
		return c
	}
	c := &e.prog.Conditions[index]
	e.conditions[index] = e.newCondition(&c.Site, func(w *World) bool { return c.Holds(e.Wrap(w)) })
	e.truths.asked++
	return e.conditions[index]
}

func (e *expander) HoldsAfter(condition int) bool { return e.condition(condition).in(e.step[1]) }

func (e *expander) Horizon() int {
	if e.readChannels {
		return e.prog.Parts
	}
	return e.channels
}

func (e *expander) Select(_ int, edge model.Edge, key []uint64) {
	if e.step[1] == nil {
		e.result = tables.NewParts(e.Space, e.prog.Parts, len(key))
		e.step = worlds{e.world, e.worldAt(resultFields)}
		e.result.Fields = e.step[1].ids
	}
	e.edge = edge
	e.result.Load(key)
}

func (e *expander) Allows(property int) bool {
	p := &e.prog.Properties[property]
	return judgeStep(e, &e.allows[property], &p.Site, p.Allows)
}

func (e *expander) Mark(measure int) graph.Mark {
	m := &e.prog.Measures[measure]
	return judgeStep(e, &e.marks[measure], &m.Site, m.Mark)
}

// judgeStep returns what a function makes of the current step.
func judgeStep[V comparable](e *expander, place **tables.Tree[V], site *guard.Site, f func(model.Move) V) V {
	if *place == nil {
		*place = tables.NewTree[V](e.Space, function{site, asStep})
	}
	tree, root := *place, uint64(e.edge.Action+1)<<32|uint64(e.edge.Sent)
	e.cursor.At = site
	if known := tree.Find(root, e.fields, &e.step); known != nil {
		return *known
	}
	call := func(before *World) V {
		return f(model.Move{Before: e.Wrap(before), After: e.Wrap(e.step[1]), Action: &e.prog.Actions[e.edge.Action], Sent: int(e.edge.Sent)})
	}
	if tree.Rests() {
		return call(e.world)
	}
	defer e.step.follow(nil)
	e.step.follow(tree.Begin())
	value := judge(e.world, site, call)
	tree.Learn(root, e.fields, &e.step, value)
	return value
}

// follow has both worlds note their reads on a trail.
func (w *worlds) follow(trail *tables.Trail) { w[0].trail, w[1].trail = trail, trail }
