package random

import (
	"cmp"
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/properties"
)

const (
	// Every second walk has the shortest length, every fourth twice that, and so
	// on, so that each length gets the same share of the time.
	shortestWalk, longestWalk = 64, 1 << 20
	// One walk in so many is also searched for cycles, which costs several times more.
	cyclesEvery = 3
	// Views are checked for changes after each of a walker's first states, and then now and again.
	verifyFirst, verifyEvery = 512, 4096
)

// walker takes walks on one goroutine. It has its own tables, so that it can drop them at any time.
type walker struct {
	guard.Cursor
	hunt  *hunt
	round *round
	mix   *mix

	initial    []model.Step
	space      *tables.Space
	expander   model.Expander
	generation int64
	key        []uint64
	out        model.Out
	expanded   int

	path   graph.Path // Initial is -1 until there is a state
	sketch sketch
}

func newWalker(h *hunt) *walker {
	return &walker{
		hunt: h, mix: newMix(h.prog), key: tables.Padded[uint64](1),
		out: model.Out{All: true, Fired: tables.Padded[bool](len(h.prog.Actions))},
	}
}

func (w *walker) work(r *round) {
	w.round = r
	w.sketch.prepare(w.hunt.prog, r.open)
	for walk, allowance, ok := r.take(); ok; walk, allowance, ok = r.take() {
		got, fits := w.try(walk, allowance)
		for !fits {
			w.key, w.expander = tables.Padded[uint64](len(w.key)+1+len(w.key)/4), nil
			got, fits = w.try(walk, allowance)
		}
		w.At = nil
		r.book(walk, got)
	}
}

// try takes a walk, unless its states turn out not to fit in a key.
func (w *walker) try(walk, allowance int) (got result, fits bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, narrow := r.(tables.TooNarrow); !narrow {
				panic(r)
			}
		} else if w.Quit != nil {
			w.round.book(walk, result{found: &finding{property: -1, fault: w.Quit, path: w.pathWith()}})
			w.Quit, w.At, w.expander = nil, nil, nil
		}
	}()
	w.path = graph.Path{Initial: -1, Edges: w.path.Edges[:0], Loop: -1}
	if fault := w.Catch(func() { got.found = w.walk(walk, allowance) }); fault != nil {
		got.found, w.expander = &finding{property: -1, fault: fault, path: w.pathWith()}, nil
	}
	got.states = len(w.path.Edges) + 1
	return got, true
}

// pathWith returns a copy of the path so far, with some more edges.
func (w *walker) pathWith(edges ...int) *graph.Path {
	if w.path.Initial < 0 {
		return nil
	}
	return &graph.Path{Initial: w.path.Initial, Edges: slices.Concat(w.path.Edges, edges), Loop: -1}
}

// start puts the walker in an initial state.
func (w *walker) start() {
	if w.initial == nil {
		w.initial = w.hunt.prog.NewMachine(&w.Cursor).Initial()
	}
	w.path.Initial = int(w.mix.below(uint64(len(w.initial))))
	w.moveTo(w.initial[w.path.Initial].To)
}

func (w *walker) stale() bool { return w.generation != w.hunt.generation.Load() }

// moveTo makes a state the current one, with fresh tables if memory is short.
func (w *walker) moveTo(s model.State) {
	if w.space == nil || w.stale() {
		w.space, w.expander, w.generation = tables.NewSpace(), nil, w.hunt.generation.Load()
	}
	if w.expander == nil {
		w.expander = w.hunt.prog.NewExpander(w.space, &w.Cursor, len(w.key))
	}
	w.expander.Pack(s, w.key)
}

func (h *hunt) lengthOf(walk int) int {
	length := min(shortestWalk<<min(bits.TrailingZeros(uint(walk+1)), 24), cmp.Or(h.MaxDepth, longestWalk))
	if h.MaxStates > 0 {
		return min(length, h.MaxStates-1)
	}
	return length
}

// walk goes on until it finds something or is long enough. Which steps it takes
// must not depend on the questions, so that one of them can be asked again alone.
func (w *walker) walk(walk, allowance int) *finding {
	w.mix.begin(w.hunt.Seed, walk)
	length := w.hunt.lengthOf(walk)
	spell := 8 << w.mix.below(12) // how long a mix lasts
	w.start()
	if q := w.failedAssertion(w.initial[w.path.Initial].Failed); q >= 0 {
		return &finding{property: q, path: w.pathWith()}
	}
	w.sketch.begin(len(w.key), walk%cyclesEvery == 0)
	for w.round.wants(walk) {
		found, goesOn := w.visit()
		if found != nil {
			return found
		}
		if !goesOn || len(w.path.Edges) >= length || w.sketch.hopeless() {
			return w.findCycle()
		}
		if len(w.path.Edges)+1 >= allowance {
			break // where this comes depends on timing, so there is no looking for cycles
		}
		i := w.mix.pick(w.out.Edges)
		copy(w.key, w.successor(i))
		if w.path.Edges = append(w.path.Edges, i); len(w.path.Edges)&(spell-1) == 0 {
			w.mix.redraw()
		}
		if w.stale() && !w.sketch.drawing {
			w.moveTo(w.expander.Unpack(w.key))
		}
	}
	return nil
}

func (w *walker) successor(i int) []uint64 { return w.out.Records[i*(len(w.key)+1):][:len(w.key)] }

// visit judges the current state and all its steps, and reports whether the walk can go on from it.
func (w *walker) visit() (found *finding, goesOn bool) {
	w.expander.Load(w.key)
	for _, q := range w.round.open {
		if (q.Kind == properties.KindInvariant || q.Kind == properties.KindReachability) &&
			w.expander.Holds(q.Condition) == (q.Kind == properties.KindReachability) {
			return &finding{property: q.property, path: w.pathWith()}, false
		}
	}
	within := !slices.ContainsFunc(w.hunt.prog.Bounds, func(bound int) bool { return !w.expander.Holds(bound) })
	w.out.Records, w.out.Edges = w.out.Records[:0], w.out.Edges[:0]
	obliged := w.expander.Expand(0, &w.out)
	for _, q := range w.round.open {
		if q.Kind == properties.KindDeadlock && !obliged && !w.expander.Holds(q.Condition) {
			return &finding{property: q.property, path: w.pathWith()}, false
		}
		if i := w.breakingStep(q); i >= 0 {
			return &finding{property: q.property, path: w.pathWith(i)}, false
		}
	}
	if w.sketch.drawing {
		w.draw(obliged)
	}
	if w.expanded++; w.expanded < verifyFirst || w.expanded%verifyEvery == 0 {
		w.expander.Verify(false)
	}
	return nil, within && len(w.out.Edges) > 0
}

// breakingStep returns the first of the current state's steps that breaks a property, or -1.
func (w *walker) breakingStep(q question) int {
	if q.Kind != properties.KindAssertion && q.Allows == nil {
		return -1
	}
	for i, edge := range w.out.Edges {
		if edge.Failed != 0 && slices.Contains(w.space.Failed(edge.Failed), q.property) {
			return i
		}
		if q.Allows != nil {
			w.expander.Select(i, edge, w.successor(i))
			if !w.expander.Allows(q.property) {
				return i
			}
		}
	}
	return -1
}

// failedAssertion returns the first open property among these, or -1.
func (w *walker) failedAssertion(failed []int) int {
	for _, q := range w.round.open {
		if slices.Contains(failed, q.property) {
			return q.property
		}
	}
	return -1
}
