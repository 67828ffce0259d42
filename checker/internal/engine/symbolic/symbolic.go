// Package symbolic finds all reachable states of a factored system as one decision
// diagram, by saturation, and then judges properties on that set.
//
// It learns the system's steps as it goes (learned.go), orders the variables by
// what some random walks have shown (walks.go, paired.go, order.go), turns groups of steps
// into relations (relation.go) and closes the initial states under them
// (saturate.go, reach.go). Properties are judged on projections (project.go,
// judge.go), and paths are found backwards (paths.go).
package symbolic

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/mdd"
	"mcheck/checker/internal/model"
	"mcheck/internal/strain"
)

// Engine is the symbolic search. It uses one core.
type Engine struct{}

// Run implements engine.Engine.
func (Engine) Run(ctx context.Context, job engine.Job) (engine.Outcome, error) {
	record, cursor := engine.NewRecord(&job), &guard.Cursor{}
	system, err := factor(job.Program, cursor)
	if err != nil {
		return engine.Outcome{}, &engine.Refusal{Method: engine.Symbolic, Reason: err.Error()}
	}
	r := &run{shuffle: strain.Shuffle(ctx), job: &job, record: record, watch: record.Watch(ctx), cursor: cursor, learned: &learned{Factored: system, cursor: cursor}}
	r.watch.Follow(cursor)
	record.Update(r.leaveOut)
	ending := r.watch.Run(func() {
		defer r.close()
		if fault := cursor.Catch(r.search); fault != nil {
			panic(fault)
		}
	})
	out := record.Outcome()
	out.End(ending)
	return out, nil
}

func factor(prog *model.Program, cursor *guard.Cursor) (model.Factored, error) {
	switch {
	case prog.NewFactored == nil:
		return nil, errors.New("it is a plain system, whose actions may read and write anything")
	case len(prog.Bounds) > 0:
		return nil, fmt.Errorf("its bound %q may cut off any step", prog.Conditions[prog.Bounds[0]].Name)
	}
	return prog.NewFactored(cursor)
}

// run is one search.
type run struct {
	// shuffle, if it is not 0, picks a random order, and how little room there is for caches and garbage.
	shuffle uint64
	job     *engine.Job
	record  *engine.Record
	watch   *guard.Watch
	cursor  *guard.Cursor
	machine model.Machine
	learned *learned
	initial *model.Starts

	// space is that of the current order of variables.
	space *space
	// work is all that has been done, in arcs. The next count of states is due at countAt.
	work, countAt int
	counted       *big.Int
	giveUpAt      int // the work at which a fault is reported without a path, or 0
}

const (
	// arcCost is the engine.Work of going through one arc. After cachedArcs, the nodes have outgrown the processor's caches.
	arcCost, lateArcCost, cachedArcs = 50, 125, 60_000_000
	// arcsPerState is half of what breadth-first search spends on a state.
	arcsPerState = 4
	// skipWalks is the bit of a shuffle that leaves everything to be learned during saturation.
	skipWalks = 8
)

func (r *run) close() {
	if r.space != nil {
		r.space.Close()
	}
}

func (r *run) search() {
	r.job.Turn.Spend(0)
	r.machine, r.counted, r.countAt = r.job.Program.NewMachine(r.cursor), new(big.Int), 1<<19
	r.initial = model.ListStarts(r.machine)
	r.starts() // so that every variable in which they differ is known
	if r.shuffle&skipWalks == 0 {
		r.walk()
	}
	if pairs := r.learned.pairs(); pairs != nil && r.learned.fault == nil {
		r.learned = r.learned.pairUp(pairs)
	}
	for !r.explore() {
	}
	if r.learned.fault != nil {
		r.traceFault()
		return
	}
	r.claimLead()
	r.judgeAll()
	r.learned.Verify(true)
	r.record.Update(func(out *engine.Outcome) { out.Stop, out.Fired = engine.Complete, r.fired() })
}

// starts returns the values of the initial states.
func (r *run) starts() (vectors [][]uint32) {
	for i := range r.initial.Len() {
		state := r.initial.State(i)
		vectors = append(vectors, r.learned.Values(state))
		r.spend(len(state))
	}
	return vectors
}

// newVariable is the panic that ends a search whose order lacks a variable.
type newVariable struct{}

func (newVariable) EngineSignal() {}

// explore finds the reachable states, unless it meets a new variable. What it has learned then stays.
func (r *run) explore() (done bool) {
	defer func() {
		if panicked := recover(); panicked != nil && panicked != (newVariable{}) {
			panic(panicked)
		}
	}()
	r.close()
	r.space = nil
	r.learned.refresh()
	order := r.order()
	r.space = newSpace(r.learned, order, r.newForest(len(order)))
	r.reach(r.starts())
	return true
}

func (r *run) newForest(levels int) *mdd.Forest {
	room := r.job.MaxMemory
	if r.shuffle != 0 {
		room = 1 << (12 + r.shuffle%4*6)
	}
	f, spent := mdd.New(levels, r.watch.Account, room), 0
	f.Pause = func() {
		r.spend(f.Work - spent)
		spent = f.Work
	}
	return f
}

// spend counts work, and is where the search pauses, reports its progress and is broken off.
func (r *run) spend(arcs int) {
	r.work += arcs
	cost := engine.Work(arcCost)
	if r.work > cachedArcs {
		cost = lateArcCost
	}
	r.job.Turn.Spend(engine.Work(arcs) * cost)
	r.watch.Check()
	if r.learned.fault != nil {
		r.outlastFault()
	}
	if r.work >= r.countAt && r.space != nil && r.space.reached == mdd.Empty {
		r.countAt = r.work + r.work/3
		r.advance(r.space.CountPending())
		r.claimLead()
	}
}

// claimLead asks for the larger share of the machine while states are found much sooner than one by one.
func (r *run) claimLead() {
	if r.job.Turn != nil {
		r.job.Turn.Leads = r.counted.Cmp(big.NewInt(int64(r.work/arcsPerState))) > 0
	}
}

// advance notes that there are at least so many states.
func (r *run) advance(states *big.Int) {
	if states.Cmp(r.counted) <= 0 {
		return
	}
	r.counted = states
	var counted engine.Outcome
	counted.SetStates(states)
	r.record.Advance(engine.Progress{States: counted.States})
	r.record.Update(func(out *engine.Outcome) { out.SetStates(states) })
}

// fired says which actions have a step. A group is learned only from a reachable state that enables it.
func (r *run) fired() []bool {
	fired := make([]bool, len(r.job.Program.Actions))
	for _, g := range r.learned.groups {
		fired[g.Action] = true
	}
	return fired
}
