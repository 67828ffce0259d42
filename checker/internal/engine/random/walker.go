package random

import (
	"cmp"
	"math/bits"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/tables"
)

const (
	// Every second walk has the shortest length, every fourth twice that, and so
	// on, so that each length gets the same share of the time.
	shortestWalk, longestWalk = 64, 1 << 20
	// One walk in so many is also searched for cycles, which costs several times more.
	cyclesEvery = 3
)

// walker takes walks on one goroutine. It has its own tables, so that it can drop them at any time.
type walker struct {
	cursor guard.Cursor
	question.Judge
	search *search
	round  *round
	mix    *mix

	initial    *model.Starts
	generation int64
	key        []uint64

	path     graph.Path // Initial is -1 until there is a state
	subgraph subgraph
}

func newWalker(s *search) *walker {
	w := &walker{search: s, mix: newMix(s.Program), key: tables.Padded[uint64](1)}
	w.Out = model.Out{All: true, Fired: tables.Padded[bool](len(s.Program.Actions))}
	return w
}

func (w *walker) work(r *round) {
	w.round, w.Open = r, r.open
	w.subgraph.prepare(w.search.Program, r)
	for walk, allowance, ok := r.take(); ok; walk, allowance, ok = r.take() {
		got, fits := w.try(walk, allowance)
		for !fits {
			w.key, w.Expander = tables.Padded[uint64](len(w.key)+1+len(w.key)/4), nil
			got, fits = w.try(walk, allowance)
		}
		w.cursor.At = nil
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
		} else if w.cursor.Quit != nil {
			w.round.book(walk, result{found: &finding{fault: w.cursor.Quit, path: w.pathWith()}})
			w.cursor.Quit, w.cursor.At, w.Expander = nil, nil, nil
		}
	}()
	w.path = graph.Path{Initial: -1, Edges: w.path.Edges[:0], Loop: -1}
	w.Reset()
	if fault := w.cursor.Catch(func() { got.found = w.walk(walk, allowance) }); fault != nil {
		got.found, w.Expander = cmp.Or(w.finding(), &finding{fault: fault, path: w.pathWith()}), nil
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

// finding returns the first thing that the judge has found in the current state, or nil.
func (w *walker) finding() *finding {
	if len(w.Found) == 0 {
		return nil
	}
	f := w.Found[0]
	if f.Edge == question.AtState {
		return &finding{property: f.Property, path: w.pathWith()}
	}
	return &finding{property: f.Property, path: w.pathWith(f.Edge)}
}

// start puts the walker in an initial state.
func (w *walker) start() {
	if w.initial == nil {
		w.initial = w.search.starts(&w.cursor)
	}
	w.path.Initial = int(w.mix.below(uint64(w.initial.Len())))
	w.moveTo(w.initial.State(w.path.Initial))
	w.Asserted(question.AtState, w.initial.Failed(w.path.Initial))
}

func (w *walker) stale() bool { return w.generation != w.search.generation.Load() }

// moveTo makes a state the current one, with fresh tables if memory is short.
func (w *walker) moveTo(s model.State) {
	if w.Space == nil || w.stale() {
		w.Space, w.Expander, w.generation = tables.NewSpace(), nil, w.search.generation.Load()
	}
	if w.Expander == nil {
		w.Expander = w.search.Program.NewExpander(w.Space, &w.cursor, len(w.key))
	}
	w.Expander.Pack(s, w.key)
}

func (s *search) lengthOf(walk int) int {
	length := min(shortestWalk<<min(bits.TrailingZeros(uint(walk+1)), 24), cmp.Or(s.MaxDepth, longestWalk))
	if s.MaxStates > 0 {
		return min(length, s.MaxStates-1)
	}
	return length
}

// walk goes on until it finds something or is long enough. Which steps it takes
// must not depend on the questions, so that one of them can be asked again alone.
func (w *walker) walk(walk, allowance int) *finding {
	w.mix.begin(w.search.Seed, walk)
	length := w.search.lengthOf(walk)
	spell := 8 << w.mix.below(12) // how long a mix lasts
	w.start()
	w.subgraph.begin(len(w.key), walk%cyclesEvery == 0)
	for len(w.Found) == 0 && w.round.wants(walk) {
		goesOn := w.visit()
		if len(w.Found) > 0 {
			break
		}
		if !goesOn || len(w.path.Edges) >= length || w.subgraph.hopeless() {
			return w.findCycle()
		}
		if len(w.path.Edges)+1 >= allowance {
			break // where this comes depends on timing, so there is no looking for cycles
		}
		i := w.mix.pick(w.Out.Edges)
		copy(w.key, w.Successor(i))
		w.path.Edges = append(w.path.Edges, i)
		if len(w.path.Edges)&(spell-1) == 0 {
			w.mix.redraw()
		}
		if w.stale() && !w.subgraph.growing {
			w.moveTo(w.Expander.Unpack(w.key))
		}
	}
	return w.finding()
}

// visit judges the current state and all its steps, and reports whether the walk can go on from it.
func (w *walker) visit() (goesOn bool) {
	if show := w.search.Visit; show != nil && !show(len(w.path.Edges), w.Expander.Unpack(w.key)) {
		return false
	}
	w.Reset()
	within := w.Load(w.key) == question.Within
	if len(w.Found) > 0 {
		return false
	}
	obliged := w.Expand(0)
	if w.subgraph.growing {
		w.addNode(obliged)
	}
	return within && len(w.Out.Edges) > 0
}
