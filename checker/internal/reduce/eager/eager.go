// Package eager is partial-order reduction by eager steps. An event that commutes
// with all that its process could do first, and that no property can see, is taken
// at once, and only the state after it is stored.
//
// What a process could do first depends on the messages that it may get, and what a
// property can see on what it reads. Both are learned by searching. So a Pass assumes
// what has been learned, and its search proves something only if it learns nothing more.
// docs/large-models.md has the argument.
package eager

import (
	"slices"
	"strings"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/tables"
)

// Obstacle says why a program cannot be reduced, or returns "".
func Obstacle(prog *model.Program) string {
	switch {
	case prog.Locality == nil:
		return "it is not made of processes"
	case len(prog.Bounds) > 0:
		return "the bound " + quoted(prog.Conditions[prog.Bounds[0]].Name) + " depends on the order of steps"
	}
	return prog.Locality.Obstacle()
}

func quoted(name string) string { return `"` + name + `"` }

// Reduction is what has been learned of one program.
type Reduction struct {
	prog *model.Program
	// groups are the interchangeable processes, if the program's states stand for classes.
	groups    [][]int
	known     facts
	processes []*process
}

// New begins the reduction of a program that has no Obstacle. With classes set,
// the program's expander must be a model.Representer for its symmetry.
func New(prog *model.Program, classes bool) *Reduction {
	r := &Reduction{prog: prog, known: newFacts()}
	if classes {
		r.groups = prog.Symmetry.Groups
	}
	for id := range prog.Processes {
		r.processes = append(r.processes, newProcess(prog, id))
	}
	return r
}

// Work returns what has gone into finding eager steps. Once some states have been
// expanded, and no others, it does not depend on their order.
func (r *Reduction) Work() (work engine.Work) {
	for _, p := range r.processes {
		work += engine.Work(p.work.Load())
	}
	return work
}

// Hung returns a function that did not return on an input that was only tried out, or nil.
// The search has then ended with a fault that is none of the model's.
func (r *Reduction) Hung() *guard.Site {
	for _, p := range r.processes {
		if site := p.hung.Load(); site != nil {
			return site
		}
	}
	return nil
}

// viewed returns the condition of a property if eager steps must not change it.
// An assertion has none, and a state in which a run may end is reached as it is.
func (r *Reduction) viewed(property int) (condition int, ok bool) {
	p := &r.prog.Properties[property]
	return p.Condition, question.ScopeOf(p.Kind) == question.State
}

// SeesChannels reports whether a property is known to read the messages in transit, which every delivery changes.
func (r *Reduction) SeesChannels(property int) bool {
	condition, ok := r.viewed(property)
	return ok && r.known.reads[model.Read{Condition: condition, Process: model.Channels}]
}

// Pass is one search's use of a Reduction. It implements model.Guide. Only the latest may be used.
type Pass struct {
	*Reduction
	// Space is for the search. It also keeps what the pass learns, so a checkpoint does too.
	Space *tables.Space

	conditions []int // those that eager steps must not change
	learned    *tables.Table
	idle       bool // it picks nothing
}

// learnedTable is the number of Pass.learned in its space.
const learnedTable = -4

func (r *Reduction) newPass(properties []int) *Pass {
	p := &Pass{Reduction: r, Space: tables.NewSpace()}
	p.learned = p.Space.Table(learnedTable)
	for _, property := range properties {
		if condition, ok := r.viewed(property); ok {
			p.conditions = append(p.conditions, condition)
		}
	}
	return p
}

// Begin returns a pass that keeps some properties, of which none SeesChannels.
func (r *Reduction) Begin(properties []int) *Pass {
	p := r.newPass(properties)
	deadlocks := slices.ContainsFunc(properties, func(i int) bool { return question.ScopeOf(r.prog.Properties[i].Kind) == question.End })
	quiet := false
	for id := range r.processes {
		quiet = quiet || slices.ContainsFunc(r.prog.Locality.Spontaneous(id), func(s model.Spontaneous) bool { return s.Waits })
	}
	all := make([]assumptions, len(r.processes))
	for e := range r.known.heard {
		all[e.Process].alphabet = append(all[e.Process].alphabet, e)
	}
	for read := range r.known.reads {
		if slices.Contains(p.conditions, read.Condition) {
			all[read.Process].tests = append(all[read.Process].tests, read.Test)
		}
	}
	for id, a := range all {
		slices.SortFunc(a.alphabet, func(a, b model.Event) int {
			if a.Action != b.Action {
				return a.Action - b.Action
			}
			return strings.Compare(a.Message, b.Message)
		})
		slices.Sort(a.tests)
		a.tests, a.deadlocks, a.quiet = slices.Compact(a.tests), deadlocks, quiet
		r.processes[id].assume(a)
	}
	return p
}

// Picks implements model.Guide.
func (p *Pass) Picks(at model.Situation, e model.Event) bool {
	return !p.idle && p.processes[e.Process].picks(at, e)
}

// Program returns the program to search, in the pass's Space.
func (p *Pass) Program() *model.Program {
	prog := *p.prog
	prog.NewExpander = func(_ *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		return p.newExpander(cursor, words)
	}
	return &prog
}

// longestChain is the most eager steps that follow one step. It ends a cycle of them.
const longestChain = 64

// expander follows each step of another by eager steps. It expands every state fully,
// so that no step is put off for ever.
type expander struct {
	model.Expander
	stepper     model.Stepper
	representer model.Representer // or nil
	conditions  []int
	words       int
}

func (p *Pass) newExpander(cursor *guard.Cursor, words int) *expander {
	e := &expander{
		Expander: p.prog.NewExpander(p.Space, cursor, words), stepper: p.prog.Locality.NewStepper(p.Space, cursor, words, p),
		conditions: p.conditions, words: words,
	}
	if p.groups != nil {
		e.representer = e.Expander.(model.Representer)
	}
	return e
}

func (e *expander) Load(key []uint64) {
	e.Expander.Load(key)
	e.stepper.Load(key)
}

func (e *expander) Holds(condition int) bool {
	if slices.Contains(e.conditions, condition) {
		return e.stepper.Holds(condition)
	}
	return e.Expander.Holds(condition)
}

func (e *expander) Expand(_ uint64, out *model.Out) bool {
	start := len(out.Records)
	obliged := e.Expander.Expand(0, out)
	e.stepper.Survey(out)
	for made := out.Records[start:]; len(made) > 0; made = made[e.words+1:] {
		made[e.words] = 0 // no step sleeps
		if e.stepper.Take(made[:e.words], longestChain, out) > 0 {
			e.represent(made[:e.words])
		}
	}
	return obliged
}

func (e *expander) represent(key []uint64) {
	if e.representer != nil {
		e.representer.Represent(key)
	}
}

func (e *expander) Verify(all bool) {
	e.Expander.Verify(all)
	e.stepper.Verify(all)
}
