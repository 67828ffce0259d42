package network

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// outer is the part of an expander for the steps that depend on more than one
// process and its channels. They come in the order of machine.outerSteps.
type outer struct {
	any        bool // the system has such steps
	actions    []outerAction
	globals    []*globalStep
	allowances tables.Row[allowance]
	toggles    tables.Cache[uint32] // by the down part and a process: the part once it has crashed or recovered
}

// outerAction is one process's copy of an action that is not local.
type outerAction struct {
	*Action
	process, number int
	waits           bool       // for a quiet network
	needs           *condition // or nil
}

type globalStep struct {
	*Global
	when *condition // or nil
	tree *tables.Tree[[]globalMove]
}

func (e *expander) newGlobalStep(g *Global) *globalStep {
	step := &globalStep{Global: g, tree: tables.NewTree[[]globalMove](e.Space, g)}
	if g.When != nil {
		step.when = e.newCondition(&g.Site, g.When)
	}
	return step
}

type globalMove struct {
	writes []write
	failed int32
}

// allowance is what one value of the budget part leaves possible.
type allowance struct {
	actions  []*outerAction
	faults   [Faults]bool
	restless traits
	spent    []uint32 // by budget: 1 + the part's number once it is used again, or 0 if that is not known yet
}

func (e *expander) prepareOuter() {
	o, d := &e.outer, e.Definition
	needs := map[*Action]*condition{}
	for process, p := range d.Processes {
		for i, a := range p.Actions {
			if a.Needs != nil && needs[a] == nil {
				needs[a] = e.newCondition(&a.Site, allOf(a.Needs...))
			}
			if !a.local() {
				o.actions = append(o.actions, outerAction{a, process, p.firstAction + i, d.waits(a), needs[a]})
			}
		}
	}
	for _, g := range d.Globals {
		o.globals = append(o.globals, e.newGlobalStep(g))
	}
	o.toggles = tables.NewCache[uint32]()
	o.any = len(o.actions)+len(o.globals) > 0 || slices.ContainsFunc(d.Budgets[:Faults], func(b Budget) bool { return b.Limit > 0 })
}

func (e *expander) allowance() *allowance {
	id := e.Fields[e.budgetPart()]
	if known := e.outer.allowances.Find(id); known != nil {
		return known
	}
	spent := e.spent(e.world.part(e.budgetPart()))
	left := allowance{spent: make([]uint32, len(spent))}
	for i := range e.outer.actions {
		if a := &e.outer.actions[i]; e.affords(a.Action, spent) {
			left.actions = append(left.actions, a)
		}
	}
	for fault := range Faults {
		left.faults[fault] = spent[fault] < e.Budgets[fault].Limit
	}
	if left.faults[Crashes] || left.faults[Recoveries] {
		left.restless = asksUp
	}
	return e.outer.allowances.Put(id, left)
}

// spend has the next steps use a budget.
func (e *expander) spend(left *allowance, budget int) {
	part := e.budgetPart()
	if left.spent[budget] == 0 {
		left.spent[budget] = 1 + e.Tables[part].Intern(e.spendOne(e.world.part(part), budget))
	}
	e.assume(part, left.spent[budget]-1)
}

// expandOuter adds the steps, and returns the traits that it met. The slots in done may sleep.
func (e *expander) expandOuter(left *allowance, done uint64, out *model.Out) (met traits) {
	if len(left.actions) > 0 {
		met = e.expandActions(left, done, out)
	}
	for _, g := range e.outer.globals {
		if g.when == nil || g.when.in(e.world) {
			met |= e.expandGlobal(g, out)
		}
	}
	if left.faults[Crashes] || left.faults[Recoveries] {
		e.expandCrashes(left, done, out)
	}
	if left.faults[Losses] || left.faults[Duplicates] {
		e.expandLosses(left, done, out)
	}
	return met
}

// outerReaction returns a process's first move by an action that is not local.
func (e *expander) outerReaction(process, action int, down uint64, out *model.Out) *move {
	return e.reaction(e.Fields[process]<<32, down<<32|uint64(e.prog.Parts+action), out)
}

func (e *expander) expandActions(left *allowance, done uint64, out *model.Out) (met traits) {
	var asked, busy bool
	for _, a := range left.actions {
		if a.waits && !asked {
			asked, busy = true, e.anySlot(0, out)
		}
		if a.waits && busy || a.needs != nil && !a.needs.in(e.world) || e.anyDown && e.world.part(e.downPart())[a.process] != 0 {
			continue
		}
		m := e.outerReaction(a.process, a.number, e.Fields[e.downPart()], out)
		if m.action < 0 {
			continue
		}
		sleep := done &^ e.Processes[a.process].slots
		if a.waits || a.needs != nil {
			sleep = 0
		}
		if a.Budget != 0 {
			e.spend(left, a.Budget)
		}
		met |= m.traits
		e.emit(m, a.process, &noPop[0], sleep, out)
		e.retract()
	}
	return met
}

// globalMoves returns the outcomes of a global step or the Represent function.
func (e *expander) globalMoves(g *globalStep, w *World) []globalMove {
	e.cursor.At = &g.Site
	if known := g.tree.Find(0, w.ids, w); known != nil {
		return *known
	}
	return learn(w, g.tree, func() (moves []globalMove) {
		for _, o := range e.rewrite(g.Global, w) {
			moves = append(moves, globalMove{e.writesOf(o.edits), e.Space.Failure(o.Failed)})
		}
		return moves
	})
}

func (e *expander) expandGlobal(g *globalStep, out *model.Out) (met traits) {
	for _, outcome := range e.globalMoves(g, e.world) {
		for _, w := range outcome.writes {
			e.assume(int(w.part), w.id)
		}
		e.emit(&move{action: int32(g.number), failed: outcome.failed}, -1, &noPop[0], 0, out)
		e.retract()
		out.Fired[g.number] = true
		if g.Fairness != graph.Optional {
			met = obliges
		}
	}
	return met
}

func (e *expander) expandCrashes(left *allowance, done uint64, out *model.Out) {
	part := e.downPart()
	flags := e.world.part(part)
	for process := range e.Processes {
		p := &e.Processes[process]
		fault, action := Crashes, p.crash
		if flags[process] != 0 {
			fault, action = Recoveries, p.recovery
		}
		if !left.faults[fault] {
			continue
		}
		down := e.outer.toggles.Find(e.Fields[part], uint64(process))
		if down == nil {
			down = e.outer.toggles.Put(e.Fields[part], uint64(process), e.Tables[part].Intern(toggle(flags, process)))
		}
		e.spend(left, fault)
		e.assume(part, *down)
		if m := e.outerReaction(process, action, uint64(*down), out); m.action >= 0 {
			e.emit(m, process, &noPop[0], done&^p.slots, out)
		}
		e.retract()
	}
}

func (e *expander) expandLosses(left *allowance, done uint64, out *model.Out) {
	for word := e.channels / 64; word < len(e.Nonzero); word++ {
		live := e.Nonzero[word]
		if word == e.channels/64 {
			live &^= 1<<(e.channels%64) - 1
		}
		for ; live != 0; live &= live - 1 {
			part := 64*word + bits.TrailingZeros64(live)
			pops, sleep := e.victims(part, e.Fields[part]), done&^sleepBit(part)
			if e.Sets {
				sleep = 0 // a loss does not commute with sending the same message
			}
			for i := range pops {
				if left.faults[Losses] {
					e.spend(left, Losses)
					e.emit(&move{action: int32(e.loss)}, -1, &pops[i], sleep, out)
					e.retract()
				}
				if left.faults[Duplicates] {
					stays := pop{channel: uint32(part), rest: uint32(e.Fields[part]), letter: pops[i].letter}
					e.spend(left, Duplicates)
					e.emit(&move{action: int32(e.loss + 1), post: pops[i].twin}, -1, &stays, sleep, out)
					e.retract()
				}
			}
		}
	}
}
