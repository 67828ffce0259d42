package layer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// Trial is a change of times that a model must not be able to notice.
type Trial struct {
	codec.Renaming
	what string
}

func raise(by int) Trial {
	return Trial{codec.Renaming{Time: func(time int) int { return time + by }}, fmt.Sprint("every time is raised by ", by)}
}

// Trials returns changes that show up a constant, a parity or a gap. The first two find most.
func (t Times) Trials() []Trial {
	trials := []Trial{raise(1), raise(1 << 20), raise(2), raise(3)}
	if t == RankTimes {
		spread := Trial{codec.Renaming{Time: func(time int) int { return time * 1001 }}, "every time is multiplied by 1001"}
		trials = slices.Insert(trials, 0, spread)
	}
	return trials
}

// Audit makes a program's expanders test that renaming its times is right. They
// compare a state with copies whose times rename has changed: so many first
// states, a sample of the rest, and every one once model.Out.Doubted is set.
func (t Times) Audit(prog *model.Program, first int, rename func(model.State, codec.Renaming) model.State) {
	if t == KeepTimes {
		return
	}
	newExpander := prog.NewExpander
	prog.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		e := newExpander(space, cursor, words)
		if cursor.Care != guard.Searching {
			return e
		}
		shared, _ := space.Memo.LoadOrStore(reflect.TypeFor[audited](), &audited{most: first, keys: map[string]bool{}})
		return &timeAuditor{Expander: e, times: t, prog: prog, cursor: cursor, machine: prog.NewMachine(cursor), audited: shared.(*audited), rename: rename}
	}
}

const auditTimesEvery = 4096

// audited has the first states that any worker has been through with.
type audited struct {
	mu   sync.Mutex
	keys map[string]bool
	most int
}

// next notes a state that is done, unless that is "". It reports whether another is due, and whether any further one can be.
func (a *audited) next(done, key string) (due, more bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if done != "" {
		a.keys[done] = true
	}
	more = len(a.keys) < a.most
	return more && !a.keys[key], more
}

type timeAuditor struct {
	model.Expander
	times   Times
	prog    *model.Program
	cursor  *guard.Cursor
	machine model.Machine
	rename  func(model.State, codec.Renaming) model.State

	audited *audited // nil once it is full
	last    string   // the key that was loaded last, for that
	loaded  int
	due     bool
	key     []uint64
	edge    int // the current step
}

func (a *timeAuditor) Load(key []uint64) {
	a.Expander.Load(key)
	a.loaded++
	a.key, a.due = key, a.loaded%auditTimesEvery == 0
	if a.audited == nil {
		return
	}
	name := strings.TrimRight(fmt.Sprintf("%016x", key), "0 ]") // the same for keys of any width
	due, more := a.audited.next(a.last, name)
	a.due, a.last = a.due || due, name
	if !more {
		a.audited = nil
	}
}

// state returns the current state, and leaves it loaded.
func (a *timeAuditor) state() model.State {
	s := a.Unpack(a.key)
	a.Expander.Load(a.key)
	return s
}

// compare requires a function of the current state to give the same under each trial.
// blame returns the site to name, given the two results.
func compare[V any](a *timeAuditor, f func(model.State) V, blame func(here, there V) *guard.Site) {
	s := a.state()
	a.cursor.Care = guard.Retracing // the search sees to it that steps are functions
	defer func() { a.cursor.Care = guard.Searching }()
	here := f(s)
	for _, trial := range a.times.Trials() {
		image := a.rename(s, trial.Renaming)
		if slices.Equal(image, s) {
			return // it has no time
		}
		var site *guard.Site
		if fault := a.cursor.Catch(func() { site = blame(here, f(image)) }); fault != nil {
			site = &guard.Site{What: "the model", File: fault.File, Line: fault.Line}
		}
		if site != nil {
			a.refuse(site, trial, s, image)
		}
	}
}

func (a *timeAuditor) refuse(site *guard.Site, trial Trial, s, image model.State) {
	call, rule := "ShiftTimes", "compare times with each other, take maxima and add constants"
	if a.times == RankTimes {
		call, rule = "RankTimes", "depend on the order of times, and not on the gaps between them"
	}
	site.Failf("behaves differently once %s, so %s would merge states that differ.\n  state:   %s\n  renamed: %s\n"+
		"With %[2]s a model may only %[5]s; 0 stands for no time, so start clocks at 1. Or else limit the times with a setting or a Bound",
		trial.what, call, a.machine.Show(s).Value, a.machine.Show(image).Value, rule)
}

func (a *timeAuditor) Holds(condition int) bool {
	if a.due {
		c := &a.prog.Conditions[condition]
		a.compareAnswers(&c.Site, func(s model.State) string {
			a.cursor.At = &c.Site
			return fmt.Sprint(c.Holds(a.machine.View(s, 0)))
		})
	}
	return a.Expander.Holds(condition)
}

func (a *timeAuditor) compareAnswers(site *guard.Site, answer func(model.State) string) {
	compare(a, answer, func(here, there string) *guard.Site {
		if here == there {
			return nil
		}
		return site
	})
}

func (a *timeAuditor) Expand(sleep uint64, out *model.Out) bool {
	obliged := a.Expander.Expand(sleep, out)
	a.due = a.due || out.Doubted
	if a.due {
		compare(a, a.machine.Steps, func(here, there []model.Step) *guard.Site {
			for _, sides := range [][2][]model.Step{{here, there}, {there, here}} {
				for _, step := range sides[0] {
					if !slices.ContainsFunc(sides[1], func(twin model.Step) bool { return sameStep(&step, &twin) }) {
						return a.siteOf(&step)
					}
				}
			}
			return nil
		})
	}
	return obliged
}

func sameStep(a, b *model.Step) bool {
	return a.Action == b.Action && slices.Equal(a.To, b.To) && slices.Equal(a.Failed, b.Failed)
}

func (a *timeAuditor) siteOf(step *model.Step) *guard.Site {
	action := &a.prog.Actions[step.Action]
	if m := step.Message; m != nil {
		return &guard.Site{What: fmt.Sprintf("the %s of %s", step.Kind, a.machine.ShowMessage(m.Bytes).Label()), File: action.File, Line: action.Line}
	}
	return &action.Site
}

func (a *timeAuditor) Select(i int, edge model.Edge, key []uint64) {
	a.edge = i
	a.Expander.Select(i, edge, key)
}

func (a *timeAuditor) Allows(property int) bool {
	p := &a.prog.Properties[property]
	allows := a.Expander.Allows(property)
	a.compareMoves(&p.Site, func(m model.Move) string { return fmt.Sprint(p.Allows(m)) })
	return allows
}

func (a *timeAuditor) Mark(measure int) graph.Mark {
	m := &a.prog.Measures[measure]
	mark := a.Expander.Mark(measure)
	a.compareMoves(&m.Site, func(move model.Move) string { return fmt.Sprint(m.Mark(move)) })
	return mark
}

// compareMoves compares what a function says of all the current state's steps, when it is asked about the first.
func (a *timeAuditor) compareMoves(site *guard.Site, f func(model.Move) string) {
	if !a.due || a.edge != 0 {
		return
	}
	a.compareAnswers(site, func(s model.State) string {
		var answers []string
		for _, step := range a.machine.Steps(s) {
			move := a.prog.Move(a.machine.View(s, 0), a.machine.View(step.Result(), 1), &step)
			a.cursor.At = site
			answers = append(answers, fmt.Sprintf("%d %q %s", step.Action, step.To, f(move)))
		}
		slices.Sort(answers)
		return strings.Join(slices.Compact(answers), "\n")
	})
}
