package evidence

import (
	"context"
	"sync/atomic"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
)

// SameState stands in for a property in Tidy: the path only has to end where it does.
const SameState = -1

// Budgets are in units of work, about one for each step that is made or looked at.
const (
	polishBudget  = 60_000
	shortenBudget = 2_000_000
	// passes is how many more times a path may be gone over, however long it is.
	passes = 2
	// Shortening starts with so many passes in advance, and each step that it
	// removes earns so many times what it cost to take, up to the budget.
	advance, reward = 20, 60
	// A path that is already short is left alone past this length: nobody will read it.
	longestPolished = 20_000
)

// Tidy returns a path that decides a property as the given one does, is no
// longer, and reads better. short says that it comes from a breadth-first
// search. The result depends on the arguments alone, unless a limit comes first;
// then it is the best so far. It still has to be replayed.
func Tidy(ctx context.Context, prog *model.Program, maxMemory int64, path *graph.Path, property int, short bool) *graph.Path {
	if len(path.Edges) == 0 || short && len(path.Edges) > longestPolished {
		return path
	}
	if path.Loop < 0 && property != SameState && question.IsLiveness(prog.Properties[property].Kind) {
		return path // a prefix that breaks a formula, by a breadth-first search of what was explored
	}
	e := &editor{stepCache: newStepCache(prog), property: property}
	e.best.Store(path)
	// A step that the search never tried may be at fault, or never return. The path that there is stays good.
	e.Player.run(ctx, maxMemory, func() { e.edit(path, short) })
	return e.best.Load()
}

// editor improves one run. Every change goes through offer, which checks it.
type editor struct {
	*stepCache
	property int
	goal     *node // for SameState
	run      draft
	best     atomic.Pointer[graph.Path]
	// prize is the work that each removed step adds to the limit, up to ceiling.
	prize, ceiling int
}

// draft is a Run on the cache.
type draft struct {
	moves []*move
	loop  int
}

func (d draft) last() int { return len(d.moves) - 1 }

func (d draft) asRun() *Run {
	run := &Run{Steps: make([]model.Step, len(d.moves)), Loop: d.loop}
	for i, m := range d.moves {
		run.Steps[i] = m.Step
	}
	return run
}

// mostInitial is how many initial states a shorter run may choose among.
const mostInitial = 1 << 12

func (e *editor) asPath(d draft) *graph.Path {
	path := &graph.Path{Initial: d.moves[0].index, Edges: make([]int, d.last()), Loop: d.loop}
	if path.Initial == mostInitial {
		path.Initial = e.ordinal
	}
	for i, m := range d.moves[1:] {
		path.Edges[i] = m.index
	}
	return path
}

func (e *editor) edit(path *graph.Path, short bool) {
	e.initial, e.ordinal = e.someInitial(mostInitial, path.Initial), path.Initial
	e.run = draft{[]*move{e.take(e.root, min(path.Initial, mostInitial))}, path.Loop}
	for _, edge := range path.Edges {
		e.run.moves = append(e.run.moves, e.take(e.run.moves[e.run.last()].to, edge))
	}
	e.goal = e.run.moves[e.run.last()].to
	if !e.decides(e.run) {
		return
	}
	linear := passes * e.spent
	e.allow(polishBudget + linear)
	if !short {
		e.prize, e.ceiling = reward*e.spent/len(e.run.moves), e.limit+shortenBudget
		e.limit += min(advance*e.spent, shortenBudget/3)
	}
	if !short || e.run.loop >= 0 {
		e.shorten(!short)
	}
	if e.run.last() <= longestPolished {
		e.allow(polishBudget + linear)
		e.reorder()
	}
}

// offer makes a draft the run if it decides the property too.
func (e *editor) offer(d draft) bool {
	if !e.decides(d) {
		return false
	}
	e.limit = max(e.limit, min(e.ceiling, e.limit+e.prize*(e.run.last()-d.last())))
	e.run, e.spent = d, e.spent+len(d.moves)/8
	e.best.Store(e.asPath(d))
	return true
}

func (e *editor) decides(d draft) bool {
	if d.loop < 0 {
		return e.ends(d.moves[max(0, d.last()-1):])
	}
	if d.moves[d.loop].to != d.moves[d.last()].to {
		return false
	}
	e.spent += 4 * len(d.moves)
	run := d.asRun()
	return e.Decides(run, e.property) && !e.Doubtful(run)
}

// ends reports whether a run that ends with these moves decides a safety property.
func (e *editor) ends(moves []*move) bool {
	at := moves[len(moves)-1].to
	if e.property == SameState {
		return at == e.goal
	}
	if at.harmless {
		return false
	}
	e.spent += 2
	run := draft{moves[max(0, len(moves)-2):], -1}.asRun()
	decides := e.Decides(run, e.property) && e.Doubt(run, e.property) == ""
	at.harmless = !decides && !e.aboutSteps()
	return decides
}

// aboutSteps reports whether the property is broken by a run's last step rather than its last state.
func (e *editor) aboutSteps() bool {
	return e.property != SameState && question.ScopeOf(e.Program.Properties[e.property].Kind) == question.Step
}

// segments lists the stretches of the run, as first and last positions, inside
// which steps may be exchanged for others that lead to the same state.
func (e *editor) segments() [][2]int {
	switch last := e.run.last(); {
	case e.run.loop >= 0:
		return [][2]int{{e.run.loop, last}, {0, e.run.loop}}
	case e.aboutSteps():
		return [][2]int{{0, last - 1}}
	default:
		return [][2]int{{0, last}}
	}
}

// spliced returns the run with other moves from one position to another of the same segment.
func (e *editor) spliced(from, to int, moves []*move) draft {
	d := draft{loop: e.run.loop}
	d.moves = append(append(append(d.moves, e.run.moves[:from+1]...), moves...), e.run.moves[to+1:]...)
	if to <= d.loop {
		d.loop += len(moves) - (to - from)
	}
	return d
}
