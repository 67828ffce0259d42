package eager

import (
	"math/rand/v2"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// walker follows single runs of the program that is being reduced.
type walker struct {
	*expander
	pass    *Pass
	cursor  *guard.Cursor
	initial *model.Starts
	out     model.Out
}

// newWalker may panic with a fault of the model's, as may all of a walker's methods.
func (p *Pass) newWalker(cursor *guard.Cursor) *walker {
	return &walker{
		expander: p.newExpander(cursor, p.Space.Layout.Bits()/64+1), pass: p, cursor: cursor,
		initial: model.ListStarts(p.prog.NewMachine(cursor)), out: model.Out{All: true, Fired: make([]bool, len(p.prog.Actions))},
	}
}

// widening calls f until keys are wide enough for it.
func (w *walker) widening(f func()) {
	for !w.fits(f) {
		w.expander = w.pass.newExpander(w.cursor, w.words+1+w.words/2)
	}
}

func (w *walker) fits(f func()) (fits bool) {
	defer func() {
		if r := recover(); r != nil && r != (tables.TooNarrow{}) {
			panic(r)
		}
	}()
	f()
	return true
}

func (w *walker) start(initial int) []uint64 {
	key := make([]uint64, w.words)
	w.Pack(w.initial.State(initial), key)
	return key
}

// steps loads a state, and returns how many steps it has without the reduction.
func (w *walker) steps(key []uint64) int {
	w.out.Records, w.out.Edges = w.out.Records[:0], w.out.Edges[:0]
	w.Load(key)
	w.Expander.Expand(0, &w.out)
	return len(w.out.Edges)
}

func (w *walker) successor(i int) []uint64 { return w.out.Records[i*(w.words+1):][:w.words] }

const (
	longestWalk = 300
	stepWork    = 2000 // as engine.Work
	// Learning ends after so many walks, or so many in a row that add nothing.
	mostWalks, idleWalks = 2000, 16
	sampleWalks          = 8
)

// walk takes a random run, and returns how many states it had, and how many of those had an eager step.
func (w *walker) walk(seed int) (states, eager int) {
	w.widening(func() {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		key, weights := w.start(random.IntN(w.initial.Len())), w.weights(random)
		for states, eager = 1, 0; ; states++ {
			steps := w.steps(key)
			for _, condition := range w.conditions {
				w.Holds(condition)
			}
			if w.stepper.Survey(&w.out) {
				eager++
			}
			if steps == 0 || states == longestWalk {
				return
			}
			copy(key, w.successor(w.draw(weights, random)))
		}
	})
	return states, eager
}

// weights gives each action a weight for one walk. Even walks seldom let one process or
// the network get far ahead, which is where the rare messages are.
func (w *walker) weights(random *rand.Rand) []int {
	actions, spread := w.pass.prog.Actions, 1+4*random.IntN(3)
	weights, ofActor, ofDeliveries := make([]int, len(actions)), map[string]int{}, 4*random.IntN(3)
	for i, a := range actions {
		if _, drawn := ofActor[a.Actor]; !drawn {
			ofActor[a.Actor] = random.IntN(spread)
		}
		power := ofActor[a.Actor] + random.IntN(spread/2+1)
		if a.Kind == traces.Delivery {
			power += ofDeliveries
		}
		weights[i] = 1 << power
	}
	return weights
}

// draw picks one of the loaded state's steps.
func (w *walker) draw(weights []int, random *rand.Rand) (step int) {
	total := 0
	for i, edge := range w.out.Edges {
		total += weights[edge.Action]
		if random.IntN(total) < weights[edge.Action] {
			step = i
		}
	}
	return step
}

// Explore learns what it can from random walks, so that few passes are needed. It is
// for the work of a watch. A fault of the model's just ends it, since the search will meet that too.
func (r *Reduction) Explore(watch *guard.Watch, turn *engine.Turn, properties []int) {
	p, cursor := r.newPass(properties), &guard.Cursor{}
	p.idle = true
	watch.Follow(cursor)
	_ = cursor.Catch(func() {
		w := p.newWalker(cursor)
		for seed, last := 0, 0; seed < min(mostWalks, 2*last+idleWalks); seed++ {
			facts := p.learned.Len()
			states, _ := w.walk(seed)
			if p.learned.Len() > facts {
				last = seed
			}
			turn.Spend(engine.Work(states) * stepWork)
			watch.Check()
		}
	})
	p.Finish(properties)
}

// Sample returns the share of the states on some random walks that have an eager step. It is for the work of a watch.
func (p *Pass) Sample(watch *guard.Watch, turn *engine.Turn) float64 {
	states, eager, cursor := 1, 0, &guard.Cursor{}
	watch.Follow(cursor)
	_ = cursor.Catch(func() {
		w := p.newWalker(cursor)
		for seed := range sampleWalks {
			before := p.Work()
			walked, found := w.walk(seed)
			states, eager = states+walked, eager+found
			turn.Spend(p.Work() - before)
			watch.Check()
		}
	})
	return float64(eager) / float64(states)
}

// Lift puts the eager steps into a path of the pass. With toStep set, the path is
// about its last step, and so ends there. It is for the work of a watch.
func (p *Pass) Lift(watch *guard.Watch, path *graph.Path, toStep bool) (lifted *graph.Path, fault *guard.Fault) {
	cursor := &guard.Cursor{Care: guard.Retracing}
	watch.Follow(cursor)
	fault = cursor.Catch(func() {
		w := p.newWalker(cursor)
		w.widening(func() {
			lifted = &graph.Path{Initial: path.Initial, Loop: -1}
			key := w.start(path.Initial)
			for i, edge := range path.Edges {
				watch.Check()
				chain := w.chain(key, edge)
				lifted.Edges = append(lifted.Edges, edge)
				if toStep && i == len(path.Edges)-1 {
					return
				}
				for k, next := range chain[1:] {
					lifted.Edges = append(lifted.Edges, w.edge(chain[k], next))
				}
				key = chain[len(chain)-1]
			}
		})
	})
	return lifted, fault
}

// chain returns the state after a step, and that after each eager step that follows it.
func (w *walker) chain(key []uint64, edge int) (chain [][]uint64) {
	if edge >= w.steps(key) {
		lost()
	}
	w.stepper.Survey(&w.out)
	key = slices.Clone(w.successor(edge))
	chain = append(chain, slices.Clone(key))
	for len(chain) <= longestChain && w.stepper.Take(key, 1, &w.out) > 0 {
		next := slices.Clone(key)
		w.represent(next)
		chain = append(chain, next)
	}
	return chain
}

// edge returns the first step from one state to another.
func (w *walker) edge(from, to []uint64) int {
	for i := range w.steps(from) {
		if slices.Equal(w.successor(i), to) {
			return i
		}
	}
	lost()
	return -1
}

func lost() { guard.Failf("did not repeat a run that the search found. %s", guard.Impure) }
