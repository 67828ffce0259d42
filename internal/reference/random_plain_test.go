package reference

import (
	"fmt"
	"reflect"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/traces"
)

// The shapes of state. To cover another, declare it and add it to shapes.
type (
	numbers struct {
		A int
		B uint64
		C int32
		F float64
		G float32
		Z complex128
	}
	padded struct {
		A int8
		B uint32
		C bool
		D int16
		E struct{}
		F [3]uint8
		G int64
		H uint8
	}
	worded struct {
		A, B  string
		Names [2]string
		More  []string
	}
	sliced struct {
		A, B []int8
		Row  [2]int8
		Wide []uint64
	}
	nested struct {
		Rows  [][]uint8
		Grid  [2][]uint8
		Cells []cell
	}
	cell struct {
		On   bool
		N    int16
		Tags []uint8
	}
	mapped struct {
		Counts map[int]int8
		Set    map[string]struct{}
		Lists  map[uint8][]int8
		Free   []int8
	}
	deepMaps struct {
		Inner map[[2]int8]map[bool]string
		Each  []map[int8]bool
		Cells map[int]*cell
	}
	tree struct {
		Value       int8
		Left, Right *tree
	}
	drawn struct {
		One  any
		Many []any
		Flag *bool
	}
	//nolint:unused // its fields are edited by reflection
	hidden struct {
		cell
		*circle
		secret int
		inner  struct{ list []int16 }
		table  map[int8]int8
	}
	collected struct {
		Small sets.Set[int8]
		Notes sets.Set[note]
		Lists sets.Bag[[]uint8]
		Each  []sets.Bag[bool]
	}
	deepSets struct {
		Sets  sets.Set[sets.Set[uint64]]
		ByKey map[int8]sets.Set[string]
		Pairs [2]sets.Bag[padded]
	}
	note struct {
		Text string
		N    int16
	}
	logged struct {
		Log  []note
		Sent map[note]bool
	}
	cluster struct {
		ByName map[string]cell
		Nodes  []*cell
		Tables map[note]map[int]int
	}
	circle struct{ R int8 }
	square struct{ R int8 }
)

// figures are what an interface may hold.
var figures = []reflect.Type{reflect.TypeFor[circle](), reflect.TypeFor[square](), reflect.TypeFor[*cell](), reflect.TypeFor[mapped]()}

var shapes = []func(*dice, size) *trial{
	edited[numbers], edited[padded], edited[worded], edited[sliced], edited[nested], edited[mapped], edited[deepMaps],
	edited[tree], edited[drawn], edited[hidden], edited[collected], edited[deepSets], edited[logged], edited[cluster],
	editedWhole[[4]int64], editedWhole[[][]int], editedWhole[map[int8]string], editedWhole[[2]padded],
}

func randomCluster(d *dice, s size) *trial { return oneOf(d, edited[cluster], edited[deepMaps])(d, s) }

func randomPlain(d *dice, s size) *trial { return oneOf(d, shapes...)(d, s) }

// program is a plain system, made of Go functions that both checkers call.
type program[S any] struct {
	start func(chooser) S
	// unwanted, if set, rejects an initial state.
	unwanted func(*S) bool
	actions  []action[S]
	truthOf  func(*S) truth
	// declare and represent are one way of renaming states, for each of the checkers.
	declare   func(*checker.System[S])
	represent func(*S)
}

type chooser interface{ Choose(n int) int }

type action[S any] struct {
	label
	when func(*S) bool
	do   func(*S, chooser)
	// fails is its assertion about the result. An action without one makes no choice.
	fails func(*S) bool
	// rejects, if set, turns down a result.
	rejects func(*S) bool
}

func roll[S any](d dice, s *S) dice { return digest(d, reflect.ValueOf(s).Elem()) }

// editedWhole returns a small trial whose steps make a few fixed changes to a state of type S.
func editedWhole[S any](d *dice, s size) *trial {
	return randomEdits(d, true, func(state *S) *S { return state }).trial(d, s)
}

// edited is editedWhole for an S that is a field of the state, and for any size.
func edited[S any](d *dice, s size) *trial {
	p := randomEdits(d, s == small, func(state *dialled[S]) *S { return &state.Data })
	if s == small {
		return p.trial(d, s)
	}
	p.truthOf = func(*dialled[S]) truth { return 0 }
	g := explore(p, small.most)
	if g == nil || len(g.nodes) < 8 {
		return &trial{}
	}
	top := 1
	for top*top*len(g.nodes) < s.least {
		top++
	}
	for dial := range 2 {
		p.add(d, false, false, func(state *dialled[S], _ chooser) { state.Dials[dial] = (state.Dials[dial] + 1) % top })
	}
	return p.trial(d, s)
}

// dialled multiplies the states of a small model.
type dialled[S any] struct {
	Data  S
	Dials [2]int
}

func randomEdits[S, Part any](d *dice, guarded bool, part func(*S) *Part) *program[S] {
	change := func(state *S, seed dice, edits int, touched bool) {
		e := editor{root: reflect.ValueOf(part(state)).Elem(), touched: touched}
		for i := range edits {
			e.dice = given(seed, i)
			e.edit(e.root)
		}
	}
	seed, edits, starts := d.fork(), oneOf(d, 0, 0, 0, 6, 30), oneOf(d, 1, 1, 2, 4)
	p := &program[S]{start: func(c chooser) (state S) {
		if edits == 0 && !rarely(4, seed) {
			(&editor{dice: seed}).populate(reflect.ValueOf(part(&state)).Elem(), 0)
		}
		change(&state, seed, edits, true)
		change(&state, given(seed, c.Choose(starts)), min(starts-1, 2), true)
		return state
	}}
	if starts > 2 {
		first := p.start(&script{answers: []int{0}})
		p.unwanted = func(state *S) bool { return roll(seed, state) != roll(seed, &first) && rarely(2, roll(seed, state)) }
	}
	for range d.between(2, 5) {
		seed, edits, choices := d.fork(), oneOf(d, 1, 1, 2, 3), oneOf(d, 1, 1, 1, 2, 3)
		p.add(d, guarded && d.oneIn(2), choices > 1, func(state *S, c chooser) {
			if choices > 1 {
				change(state, given(seed, c.Choose(choices)), edits, false)
			} else {
				change(state, seed, edits, false)
			}
		})
	}
	return p
}

func (p *program[S]) add(d *dice, guarded, chooses bool, do func(*S, chooser)) {
	name, seed := fmt.Sprint("a", len(p.actions)), d.fork()
	a := action[S]{label: label{kind: traces.Action, action: name, class: name, fairness: randomFairness(d)}, do: do}
	if odds := d.between(2, 4); guarded {
		a.when = func(state *S) bool { return !rarely(odds, roll(seed, p.blind(state))) }
	}
	if odds := oneOf(d, 20, 2000); chooses {
		a.fails = func(state *S) bool { return rarely(odds, roll(seed+1, state)) }
	}
	if chooses && d.oneIn(2) {
		a.rejects = func(state *S) bool { return rarely(3, roll(seed+2, state)) }
	}
	p.actions = append(p.actions, a)
}

func (p *program[S]) trial(d *dice, s size) *trial {
	seed, truthOf := d.fork(), randomTruth(d, s.least+20)
	p.truthOf = func(state *S) truth {
		return truthOf(roll(seed, p.blind(state)))
	}
	c := &trial{exam: randomExam(d, 2), graph: explore(p, s.most), about: reflect.TypeFor[S]()}
	for _, a := range p.actions {
		c.declared = append(c.declared, a.label)
	}
	c.model.Build = func(*checker.Settings) checker.Checkable { return p.build(c.exam) }
	return c
}

func (p *program[S]) build(x exam) checker.Checkable {
	sys := checker.New[S]()
	sys.Initial(func(step *checker.Step) S {
		s := p.start(step)
		if p.unwanted != nil && p.unwanted(&s) {
			step.Reject()
		}
		return s
	})
	for _, a := range p.actions {
		if a.fails == nil {
			sys.Action(a.action, a.fairness, a.when, func(s *S) { a.do(s, nil) })
			continue
		}
		sys.ActionWith(a.action, a.fairness, a.when, func(s *S, step *checker.Step) {
			a.do(s, step)
			step.Assert(assertion, !a.fails(s))
			if a.rejects != nil && a.rejects(s) {
				step.Reject()
			}
		})
	}
	if p.declare != nil {
		p.declare(sys)
	}
	ask(sys, x, p.truthOf)
	return sys
}

func (p *program[S]) Initial() (moves []move[*S]) {
	everyWay(func(c *script) {
		if s := new(p.start(c)); p.unwanted == nil || !p.unwanted(s) {
			moves = append(moves, move[*S]{to: p.renamed(s)})
		}
	})
	return moves
}

func (p *program[S]) Moves(from *S) (moves []move[*S]) {
	for _, a := range p.actions {
		if a.when != nil && !a.when(from) {
			continue
		}
		everyWay(func(c *script) {
			m := move[*S]{a.label, new(clone(*from))}
			a.do(m.to, c)
			if a.rejects != nil && a.rejects(m.to) {
				return
			}
			m.choices, m.failed = fold(c.answers), a.fails != nil && a.fails(m.to)
			p.renamed(m.to)
			moves = append(moves, m)
		})
	}
	return moves
}

func (p *program[S]) renamed(s *S) *S {
	if p.represent != nil {
		p.represent(s)
	}
	return s
}

// blind returns a state's representative, for a guard or a predicate that must not tell the two apart.
func (p *program[S]) blind(s *S) *S {
	if p.represent == nil {
		return s
	}
	return p.renamed(new(clone(*s)))
}

func (p *program[S]) Key(s *S) string   { return text(reflect.ValueOf(s)) }
func (p *program[S]) Shown(s *S) string { return p.Key(s) }
func (p *program[S]) Truth(s *S) truth  { return p.truthOf(s) }
