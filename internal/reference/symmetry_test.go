package reference

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/checker/sets"
	"mcheck/traces"
)

// web is a state whose IDs point at each other.
type web struct {
	Colour checker.PerID[uint8]
	Next   checker.PerID[checker.ID]
	Edges  map[[2]checker.ID]bool
	Queue  []checker.ID
	Marked sets.Set[checker.ID]
}

func (w *web) renamed(names []checker.ID) *web {
	r := &web{Colour: slices.Clone(w.Colour), Next: slices.Clone(w.Next), Edges: map[[2]checker.ID]bool{}}
	for id, name := range names {
		r.Colour[name], r.Next[name] = w.Colour[id], names[w.Next[id]]
	}
	for edge := range w.Edges {
		r.Edges[[2]checker.ID{names[edge[0]], names[edge[1]]}] = true
	}
	for _, id := range w.Queue {
		r.Queue = append(r.Queue, names[id])
	}
	for id := range w.Marked.All() {
		r.Marked.Add(names[id])
	}
	return r
}

// view is what a step of a and b knows, which is nothing of their names.
func (w *web) view(d dice, a, b checker.ID) dice {
	return given(d, count(a == b), int(w.Colour[a]), int(w.Colour[b]), count(w.Next[a] == b), count(w.Next[b] == b), count(w.Edges[[2]checker.ID{b, a}]))
}

var webEdits = []func(w *web, a, b checker.ID){
	func(w *web, a, _ checker.ID) { w.Colour[a] ^= 1 },
	func(w *web, a, b checker.ID) { w.Colour[a] = (w.Colour[b] + 1) % 3 },
	func(w *web, a, b checker.ID) { w.Next[a] = b },
	func(w *web, a, b checker.ID) { w.Next[a], w.Next[b] = w.Next[b], w.Next[a] },
	func(w *web, a, b checker.ID) {
		if a != b {
			w.Edges[[2]checker.ID{a, b}] = true
		}
	},
	func(w *web, a, b checker.ID) {
		w.Marked.Remove(b)
		w.Marked.Add(a)
	},
	func(w *web, a, _ checker.ID) { w.Queue = append(w.Queue[len(w.Queue)/2:], a) },
}

func permutations(n int) [][]checker.ID {
	if n == 0 {
		return [][]checker.ID{nil}
	}
	var all [][]checker.ID
	for _, shorter := range permutations(n - 1) {
		for i := range n {
			all = append(all, slices.Insert(slices.Clone(shorter), i, checker.ID(n-1)))
		}
	}
	return all
}

// randomWeb returns a symmetric trial, and the least renaming of each of its states.
func randomWeb(d *dice) (*trial, map[string]string) {
	n, least := d.between(2, 4), map[string]string{}
	classOf := func(w *web) string {
		if own := text(reflect.ValueOf(w)); least[own] != "" {
			return least[own]
		}
		var class []string
		for _, names := range permutations(n) {
			class = append(class, text(reflect.ValueOf(w.renamed(names))))
		}
		return slices.Min(class)
	}
	p := &program[web]{start: func(chooser) web {
		return web{Colour: make([]uint8, n), Next: permutations(n)[len(permutations(n))-1], Edges: map[[2]checker.ID]bool{}}
	}}
	for i := range d.between(1, 3) {
		name, seed, edit := fmt.Sprint("a", i), d.fork(), oneOf(d, webEdits...)
		pairs := func(w *web) (able [][2]checker.ID) {
			for pair := range checker.ID(n * n) {
				if a, b := pair/checker.ID(n), pair%checker.ID(n); !rarely(3, w.view(seed, a, b)) {
					able = append(able, [2]checker.ID{a, b})
				}
			}
			return able
		}
		p.actions = append(p.actions, action[web]{
			label: label{kind: traces.Action, action: name, class: name, fairness: randomFairness(d)},
			when:  func(w *web) bool { return pairs(w) != nil },
			do: func(w *web, c chooser) {
				able := pairs(w)
				pair := able[c.Choose(len(able))]
				edit(w, pair[0], pair[1])
			},
			fails: func(w *web) bool { return rarely(30, givenText(seed, classOf(w))) },
		})
	}
	seed, truthOf := d.fork(), randomTruth(d, 15)
	p.truthOf = func(w *web) truth { return truthOf(givenText(seed, classOf(w))) }
	c := &trial{exam: randomExam(d, 2), graph: explore(classifier{p, classOf, least}, 80)}
	for _, a := range p.actions {
		c.declared = append(c.declared, a.label)
	}
	c.model.Build = func(*checker.Settings) checker.Checkable {
		sys := p.build(c.exam).(*checker.System[web])
		sys.Symmetric(checker.Below(n))
		return sys
	}
	return c, least
}

// classifier notes the class of each state that the reference explores.
type classifier struct {
	*program[web]
	classOf func(*web) string
	least   map[string]string
}

var _ semantics[*web] = classifier{}

func (c classifier) Key(w *web) string {
	key := c.program.Key(w)
	c.least[key] = c.classOf(w)
	return key
}

func TestSymmetryAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	for _, f := range []struct {
		name   string
		make   func(*dice) (*trial, map[string]string)
		trials int
	}{
		{"plain", randomWeb, 20},
		{"processes", randomCrowd(faulty, 2, 4, size{4, 300}), 40},
		{"worldly processes", randomCrowd(worldly, 2, 3, size{4, 300}), 40},
		{"many processes", randomCrowd(faulty, 6, 6, size{20, 800}), 3},
		{"large processes", randomCrowd(worldly, 3, 3, size{7_000, 14_000}), 1},
	} {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			compareClasses(t, f.make, f.trials)
		})
	}
}

func compareClasses(t *testing.T, make func(*dice) (*trial, map[string]string), trials int) {
	for seed := range (family{trials: trials}).seeds(t) {
		d := givenText(dice(seed), "symmetry")
		c, least := make(&d)
		for c.graph == nil || len(c.nodes) < 4 {
			c, least = make(&d)
		}
		classes := map[string]bool{}
		for _, class := range least {
			classes[class] = true
		}
		in, err := c.configure()
		if err != nil {
			t.Fatal(err)
		}
		o := checker.Options{Properties: oneOf(&d, selections...), Symmetry: true, Workers: d.between(1, 3), MaxMemory: 16 << 30}
		if slices.Contains(o.Properties, "usual") {
			o.Measures = []string{"measure"}
		}
		r, err := in.Check(t.Context(), o)
		if err == nil {
			err = c.expect(o).compare(mode{shortest: true, reduces: true}, r)
		}
		if err == nil && r.Complete && (r.States != len(classes) || !slices.Equal(r.NeverFired, c.neverFired())) {
			err = fmt.Errorf("%d classes, never fired %q; want %d and %q", r.States, r.NeverFired, len(classes), c.neverFired())
		}
		if err != nil {
			t.Fatalf("MCHECK_SEED=%d: %v\n%v %+v", seed, err, c.settings, c.about)
		}
	}
}
