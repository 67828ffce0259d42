// Package network runs systems of processes that exchange messages, with their
// types erased.
//
// A state's parts are, in order: each process's local state; who is down; what
// has been spent of each budget; each observer, log and monitor; and each channel.
package network

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// Definition is a system as the user gave it.
type Definition struct {
	Message   *codec.Type
	Processes []Process
	Names     codec.Names
	Globals   []*Global
	Records   []*Record
	// Budgets begins with those of the faults, and goes on with those of actions.
	Budgets []Budget

	Unordered, Premature bool
	// Sets makes each unordered channel a set, in which a message may stay when it is delivered.
	Sets      bool
	Times     layer.Times
	Represent *Global
	Symmetry  model.Symmetry
	// Stops are conditions under which no step at all is enabled; only their When is set.
	Stops []*Global
	// Restarts report to monitors, first thing in the step in which a process recovers.
	Restarts []func(*Context)
	// Wrap turns a world into the type that the user's predicates take.
	Wrap func(*World) any

	tests      []*Test
	predicates []*Predicate
	classes    classes // of objects

	// The rest is set by Fill.
	prog       *model.Program
	observers  []*Record
	noTags     string // the tags of a letter that has just been sent
	channels   int    // the first channel's part
	loss       int    // in Program.Actions; duplication is the next
	lossBehind int    // that of a message that is behind another, where that is transient; or else loss
	redelivery int    // the first of those in which the message stays, one for each channel
}

// The budgets of the faults.
const (
	Losses = iota
	Duplicates
	Crashes
	Recoveries
	Faults
)

// Budget limits how often some steps happen in a whole run.
type Budget struct {
	Name  string
	Limit int
	// Endless says that nothing is ever spent, so that any Limit but 0 is none.
	Endless bool
}

// Process is one process.
type Process struct {
	*Role
	Initial    string
	StartsDown bool

	// Where its steps are in Program.Actions.
	firstAction, firstDelivery, crash, recovery int
	slots                                       uint64 // its bits in a sleep set
}

// Role is what some processes have in common.
type Role struct {
	Name                    string
	Type                    *codec.Type
	Actions                 []*Action
	Start, Receive, Recover Handler
	// Crash leaves what is durable of a local state, and has no Do if nothing is.
	Crash Handler
	Phase func(state any) traces.Phase
	// Objects is set if the processes are real objects. Type is then that of their views.
	Objects *Objects
}

// Handler is a guard and a step of one process. Either may be nil.
type Handler struct {
	guard.Site
	When func(*Context) bool
	Do   func(*Context)
}

// Action is a step that a process takes of its own accord.
type Action struct {
	Handler
	Name, Group       string
	Fairness          graph.Fairness
	Timeout, Accurate bool
	Needs             []func(*World) bool
	Budget            int // an index in Budgets, or 0
	// Denied, if set, picks the processes whose When is never true: they are not said to have the action.
	Denied func(process int) bool
}

// local reports whether the action depends on its own process alone.
func (a *Action) local() bool { return !a.Timeout && a.Needs == nil && a.Budget == 0 }

// waits reports whether an action waits for a quiet network.
func (d *Definition) waits(a *Action) bool { return a.Timeout && (a.Accurate || !d.Premature) }

// affords reports whether what has been spent leaves room for an action.
func (d *Definition) affords(a *Action, spent []int) bool {
	return a.Budget == 0 || spent[a.Budget] < d.Budgets[a.Budget].Limit
}

func (d *Definition) anyAction(is func(*Action) bool) bool {
	return slices.ContainsFunc(d.Processes, func(p Process) bool { return slices.ContainsFunc(p.Actions, is) })
}

// handlerOf returns the process and the handler of an action, a crash or a recovery.
func (d *Definition) handlerOf(action int) (process int, h *Handler) {
	process = slices.IndexFunc(d.Processes, func(p Process) bool { return action <= p.recovery })
	switch p := &d.Processes[process]; action {
	case p.crash:
		return process, &p.Crash
	case p.recovery:
		return process, &p.Recover
	default:
		return process, &p.Actions[action-p.firstAction].Handler
	}
}

// Global is a step of no process, which may change the whole world.
type Global struct {
	model.Action
	When func(*World) bool
	Do   func(*World, *layer.Chooser)

	number int
}

// Record is a part of the state that the algorithm cannot see: an observer's
// history if Watch is set, a monitor's state if Update is, and else a log, whose Type is a slice.
type Record struct {
	guard.Site
	Name      string
	Type, Tag *codec.Type
	Initial   string
	Watch     func(history any, e *Event)
	Update    func(state, event any)
	Event     *codec.Type // of what is reported to a monitor
	Hidden    bool        // traces leave it out

	part, tag int
	noTag     string // the bytes of a zero tag
}

// Part returns the record's place in a state.
func (r *Record) Part() int { return r.part }

func (d *Definition) downPart() int   { return len(d.Processes) }
func (d *Definition) budgetPart() int { return len(d.Processes) + 1 }

func (d *Definition) channelPart(from, to int) int { return d.channels + to*len(d.Processes) + from }

func (d *Definition) ends(part int) (from, to int) {
	return (part - d.channels) % len(d.Processes), (part - d.channels) / len(d.Processes)
}

// typeOf returns the type of a process's or a record's part.
func (d *Definition) typeOf(part int) *codec.Type {
	if part < len(d.Processes) {
		return d.Processes[part].Type
	}
	return d.recordAt(part).Type
}

// Fill completes a program that has no actions yet.
func (d *Definition) Fill(prog *model.Program) {
	n := len(d.Processes)
	if n == 0 {
		guard.Failf("has no initial state, for it has no process; add some with process.NewRole")
	}
	if n >= 1<<processBits {
		guard.Failf("has %d processes; the most is %d", n, 1<<processBits-1)
	}
	d.prog, d.channels, d.observers, d.noTags = prog, n+2+len(d.Records), nil, ""
	for i, r := range d.Records {
		r.part = n + 2 + i
		if r.Watch != nil {
			r.tag, r.noTag, d.observers = len(d.observers), r.Tag.Zero(), append(d.observers, r)
			d.noTags += r.noTag
		}
	}
	prog.Parts, prog.Processes, prog.Message = d.channels+n*n, d.Names, d.Message
	d.listActions()
	prog.Renaming, prog.NoLiveness = d.renaming()
	prog.Assumes = d.Times.Assumes(d.Represent != nil)
	if d.anyAction(d.waits) {
		prog.Assumes = append(prog.Assumes, "accurate timeouts")
	}
	prog.Symmetry = d.symmetry()
	prog.TimeoutsPassHeldMessages = d.anyAction(d.waits) && slices.ContainsFunc(d.Processes, func(p Process) bool { return p.Receive.When != nil })
	prog.NewMachine = func(cursor *guard.Cursor) model.Machine { return d.newMachine(cursor) }
	prog.NewExpander, prog.Scope = d.newExpander, d.Message.Scope()
	d.Times.Audit(prog, auditedStates, d.renameTimes)
	prog.NewFactored = d.newFactored
	prog.Locality = locality{d}
	d.fillObjects()
}

func (d *Definition) listActions() {
	classes := map[string]int{}
	add := func(a model.Action) int {
		if a.Obligation == "" {
			a.Obligation = a.Actor + " " + a.Name
		}
		return d.prog.AddAction(a, classes)
	}
	for i := range d.Processes {
		p, name := &d.Processes[i], d.Names[i]
		p.firstAction = len(d.prog.Actions)
		for _, a := range p.Actions {
			action := model.Action{Site: a.Site, Name: a.Name, Actor: name, Kind: traces.Action, Fairness: a.Fairness, Declared: true}
			if a.Denied != nil && a.Denied(i) {
				action.Declared = false
			}
			if a.Timeout {
				action.Kind = traces.Timeout
			}
			if a.Group != "" {
				action.Obligation = name + " " + a.Group
			}
			add(action)
		}
		p.firstDelivery, p.slots = len(d.prog.Actions), sleepBit(i)
		for from, sender := range d.Names {
			p.slots |= sleepBit(d.channelPart(from, i))
			add(model.Action{Site: p.Receive.Site, Name: "receive", Actor: name, Kind: traces.Delivery, Fairness: d.deliveryFairness(), Obligation: fmt.Sprintf("delivery %s→%s", sender, name)})
		}
		p.crash = add(model.Action{Name: "crash", Actor: name, Kind: traces.Crash, Obligation: "\x00fault"})
		p.recovery = add(model.Action{Name: "recover", Actor: name, Kind: traces.Recovery, Obligation: "\x00fault"})
	}
	d.loss = add(model.Action{Name: "lose", Kind: traces.Loss, Obligation: "\x00fault"})
	add(model.Action{Name: "duplicate", Kind: traces.Duplication, Obligation: "\x00fault"})
	for _, g := range d.Globals {
		g.number = add(g.Action)
	}
	d.listEndless(add)
}

// renaming says how states are renamed, and why that rules out liveness if it does.
//
// On an unordered network a change of times renames the messages that fairness
// is about. The search then owes a delivery to each message's shape, without its
// times. That follows from the real requirement as long as a message stays
// deliverable and keeps its shape.
func (d *Definition) renaming() (how, noLiveness string) {
	if d.Represent != nil {
		return "the model's own renaming", layer.Opaque
	}
	steady := len(d.Globals) == 0
	for _, p := range d.Processes {
		steady = steady && p.Receive.When == nil
	}
	if d.Times != layer.KeepTimes && d.fairByMessage() && !steady {
		noLiveness = "logical times are renamed on an unordered or lossy network whose messages can wait or change, so fairness cannot be followed through it"
	}
	return d.Times.String(), noLiveness
}
