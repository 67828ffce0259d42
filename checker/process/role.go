package process

import (
	"fmt"
	"iter"
	"slices"

	"mcheck/checker"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer/network"
	"mcheck/traces"
)

// Role is a group of processes that run the same code on local states of type L.
type Role[L, M any] struct {
	sys     *System[M]
	def     *network.Role
	initial string
	members
}

// members is a role's processes.
type members struct {
	role       string
	first, end ID
}

// NewRole adds count processes, with the next free IDs. Each begins with its own
// copy of initial, and a crash takes it back there. They are named name0, name1
// and so on by their IDs; a role of one is just name, unless that is one letter.
func NewRole[L, M any](sys *System[M], name string, count int, initial L) *Role[L, M] {
	r := newRole[L](sys, name, count)
	r.initial = bytesOf(r.def.Type, initial)
	for id := r.first; id < r.end; id++ {
		sys.def.Processes[id].Initial = r.initial
	}
	return r
}

// newRole adds processes that have no initial state yet.
func newRole[L, M any](sys *System[M], name string, count int) *Role[L, M] {
	r := &Role[L, M]{sys: sys, def: &network.Role{Name: name, Type: typeOf[L](sys.def.Message.Scope(), "local state")}}
	r.role, r.first = name, ID(len(sys.def.Processes))
	r.end = r.first + ID(max(count, 0))
	for id := r.first; id < r.end; id++ {
		full := name
		if count > 1 || len(name) < 2 {
			full = fmt.Sprint(name, int(id))
		}
		if slices.Contains(sys.def.Names, full) {
			guard.Failf("has two processes named %q; rename one role", full)
		}
		sys.def.Processes, sys.def.Names = append(sys.def.Processes, network.Process{Role: r.def}), append(sys.def.Names, full)
	}
	return r
}

// System returns the system that the role belongs to.
func (r *Role[L, M]) System() *System[M] { return r.sys }

// ID returns the ID of the role's i-th process.
func (r *Role[L, M]) ID(i int) ID {
	if i < 0 || i >= r.Len() {
		guard.Failf("asks for process %d of role %q, which has %d", i, r.def.Name, r.Len())
	}
	return r.first + ID(i)
}

// IDs returns the IDs of the role's processes.
func (r *Role[L, M]) IDs() Set { return checker.Below(int(r.end)) &^ checker.Below(int(r.first)) }

// Len returns the number of the role's processes.
func (r *Role[L, M]) Len() int { return int(r.end - r.first) }

// State returns a process's state in a world. One that is down has its initial
// state, with whatever is durable. Only a Global step may change it.
func (r *Role[L, M]) State(w *World, id ID) *L {
	r.require(id)
	return w.inner().Value(int(id)).(*L)
}

// require stops the model if a process is not one of these.
func (m *members) require(id ID) {
	if id < m.first || id >= m.end {
		m.stranger(id)
	}
}

func (m *members) stranger(id ID) {
	guard.Failf("asks for process %d, which does not have role %q; IDs count through all the roles, so use the role's ID method", id, m.role)
}

// All yields the role's processes that are up in a world, with their states.
func (r *Role[L, M]) All(w *World) iter.Seq2[ID, *L] {
	return func(yield func(ID, *L) bool) {
		for id := r.first; id < r.end; id++ {
			if (w.inner().AllUp() || w.IsUp(id)) && !yield(id, w.inner().Value(int(id)).(*L)) {
				return
			}
		}
	}
}

// Count returns how many of the role's processes are up and meet a condition.
func (r *Role[L, M]) Count(w *World, meets func(*L) bool) (n int) {
	for id, allUp := r.first, w.inner().AllUp(); id < r.end; id++ {
		if (allUp || w.IsUp(id)) && meets(w.inner().Value(int(id)).(*L)) {
			n++
		}
	}
	return n
}

// EveryPair returns the condition that each two of the role's processes agree, both ways
// round. It takes in those that are down, with what they have kept.
func (r *Role[L, M]) EveryPair(agree func(a, b *L) bool) func(*World) bool {
	return func(w *World) bool {
		for a := r.first; a < r.end; a++ {
			for b := r.first; b < r.end; b++ {
				if a != b && !agree(r.State(w, a), r.State(w, b)) {
					return false
				}
			}
		}
		return true
	}
}

// Local is a condition on the local states of a role.
type Local struct {
	test *network.Test
	members
}

// Local returns a condition for properties to use. Its answer for each distinct
// state is remembered, which makes it quicker than Count in a large search.
func (r *Role[L, M]) Local(meets func(*L) bool) Local {
	return Local{r.sys.def.NewTest(func(state any) bool { return meets(state.(*L)) }, int(r.first), int(r.end)), r.members}
}

// Count returns how many of the role's processes are up and meet the condition.
func (l Local) Count(w *World) int { return w.inner().Count(l.test) }

// At reports whether a process of the role is up and meets the condition.
func (l Local) At(w *World, id ID) bool {
	l.require(id)
	return w.inner().Passes(l.test, int(id))
}

// IDs returns the role's processes that are up and meet the condition.
func (l Local) IDs(w *World) Set {
	return checker.Below(int(l.end)) & Set(w.inner().Passing(l.test))
}

func (r *Role[L, M]) handler(what string, when func(*Self[L, M]) bool, do func(*Self[L, M])) network.Handler {
	h := network.Handler{Site: guard.Here(fmt.Sprintf("%s of role %q", what, r.def.Name))}
	if when != nil {
		h.When = func(c *network.Context) bool { return when(selfOf[L, M](c)) }
	}
	if do != nil {
		h.Do = func(c *network.Context) {
			p := selfOf[L, M](c)
			do(p)
			c.State = p.State
		}
	}
	return h
}

func (r *Role[L, M]) once(what string, taken bool) {
	if taken {
		guard.Failf("calls %s twice for role %q; put both in one function", what, r.def.Name)
	}
}

// Action adds a step that each process may take of its own accord. It is enabled
// where when is true, or everywhere if when is nil. Fairness is per process.
func (r *Role[L, M]) Action(name string, fairness checker.Fairness, when func(*Self[L, M]) bool, do func(*Self[L, M])) *Action {
	a := &network.Action{Handler: r.handler(fmt.Sprintf("action %q", name), when, do), Name: name, Fairness: graph.Fairness(fairness)}
	r.def.Actions = append(r.def.Actions, a)
	return &Action{&r.sys.def, a, r.members}
}

// Timeout adds an obligatory action that may fire at any moment. With the setting
// timeouts=accurate it waits until no message can arrive anywhere; see [AccurateTimeouts].
func (r *Role[L, M]) Timeout(name string, when func(*Self[L, M]) bool, do func(*Self[L, M])) *Action {
	a := r.Action(name, Obligatory, when, do)
	a.def.Timeout = true
	return a
}

// Receive sets the handler for messages.
func (r *Role[L, M]) Receive(handle func(p *Self[L, M], from ID, m M)) {
	r.once("Receive", r.def.Receive.Do != nil)
	accept := r.def.Receive.When
	r.def.Receive = r.handler("the Receive handler", nil, func(p *Self[L, M]) { handle(p, ID(p.context.From), *p.context.Message.(*M)) })
	r.def.Receive.When = accept
}

// Accept makes a message wait in its channel while ready is false. On a FIFO
// channel it holds up those behind it.
func (r *Role[L, M]) Accept(ready func(p *Self[L, M], from ID, m M) bool) {
	r.once("Accept", r.def.Receive.When != nil)
	r.def.Receive.When = func(c *network.Context) bool { return ready(selfOf[L, M](c), ID(c.From), *c.Message.(*M)) }
}

// Start sets what each process does, in order of IDs, to make the initial state.
// It may send. If it chooses, there are several initial states.
func (r *Role[L, M]) Start(start func(*Self[L, M])) {
	r.once("Start", r.def.Start.Do != nil)
	r.def.Start = r.handler("the Start handler", nil, start)
}

// StartDown makes a process down in the initial state, at no cost to the budget of crashes.
func (r *Role[L, M]) StartDown(id ID) {
	r.require(id)
	r.sys.def.Processes[id].StartsDown = true
}

// Durable says what survives a crash: keep copies it from the old state to the fresh one.
func (r *Role[L, M]) Durable(keep func(fresh, old *L)) {
	r.durable(func(p *Self[L, M]) *L { return p.context.Copy(r.def.Type, r.initial).(*L) }, keep)
}

func (r *Role[L, M]) durable(initial func(*Self[L, M]) *L, keep func(fresh, old *L)) {
	r.once("Durable", r.def.Crash.Do != nil)
	r.def.Crash = r.handler("the Durable function", nil, func(p *Self[L, M]) {
		fresh := initial(p)
		keep(fresh, p.State)
		p.State = fresh
	})
}

// Recover sets what a process does in the step in which it restarts.
func (r *Role[L, M]) Recover(restart func(*Self[L, M])) {
	r.once("Recover", r.def.Recover.Do != nil)
	r.def.Recover = r.handler("the Recover handler", nil, restart)
}

// Phases says which bar, if any, pictures draw along a process's line in each state.
func (r *Role[L, M]) Phases(phase func(*L) traces.Phase) {
	r.def.Phase = func(state any) traces.Phase { return phase(state.(*L)) }
}

// Action is an action of a role.
type Action struct {
	sys *network.Definition
	def *network.Action
	members
}

// When adds a guard that may look at the whole world.
func (a *Action) When(allows func(*World) bool) *Action {
	a.def.Needs = append(a.def.Needs, guard.Steady("a guard", func(w *network.World) bool { return allows((*World)(w)) }))
	return a
}

// Only gives the action to just some of the role's processes, such as an initiator.
func (a *Action) Only(ids Set) *Action {
	for id := range ids.All() {
		a.require(id)
	}
	when := a.def.When
	a.def.When = func(c *network.Context) bool { return ids.Has(ID(c.ID)) && (when == nil || when(c)) }
	a.def.Denied = func(process int) bool { return !ids.Has(ID(process)) }
	return a
}

// AtMost lets the action happen so many times in a whole run, all processes together.
func (a *Action) AtMost(times int) *Action {
	a.def.Budget = len(a.sys.Budgets)
	a.sys.Budgets = append(a.sys.Budgets, network.Budget{Name: a.def.Name, Limit: times})
	return a
}

// Accurate keeps a timeout waiting for a quiet network, even with timeouts=premature.
func (a *Action) Accurate() *Action {
	a.def.Accurate = true
	return a
}

// FairAs makes the action share one fairness requirement with the process's
// other actions that are given the same group: taking any of them meets it.
func (a *Action) FairAs(group string) *Action {
	a.def.Group = group
	return a
}
