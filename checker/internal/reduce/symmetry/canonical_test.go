package symmetry_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/reduce/symmetry"
	"mcheck/checker/process"
	"mcheck/properties"
)

type (
	ID  = checker.ID
	Set = checker.Set
)

func compile(t *testing.T, build func(*checker.Settings) checker.Checkable, settings map[string]string) (prog *model.Program, in *checker.Instance) {
	t.Helper()
	in, err := checker.Model{Build: func(s *checker.Settings) checker.Checkable {
		prog = model.Compile(build(s))
		return build(s)
	}}.Configure(settings)
	if err != nil {
		t.Fatal(err)
	}
	return prog, in
}

// everyRenaming lists all that keep each group, of so many IDs.
func everyRenaming(n int, groups [][]int) [][]int {
	all := [][]int{make([]int, n)}
	for id := range n {
		all[0][id] = id
	}
	for _, ids := range groups {
		for i, id := range ids {
			for _, names := range all {
				for _, other := range ids[:i] {
					swapped := slices.Clone(names)
					swapped[id], swapped[other] = swapped[other], swapped[id]
					all = append(all, swapped)
				}
			}
		}
	}
	return all
}

func rename(r model.Renamer, s model.State, names []int) model.State {
	return r.Rename(s, codec.Renaming{ID: func(id int) int {
		if id < len(names) {
			return names[id]
		}
		return id
	}})
}

// requireOneForm requires all these renamings of a state to have one representative, itself a renaming.
func requireOneForm(t *testing.T, prog *model.Program, s model.State, renamings [][]int) {
	t.Helper()
	canonical, renamer := symmetry.Canonical(prog), prog.Symmetry.NewRenamer()
	want, _ := canonical(s)
	for _, names := range renamings {
		image := rename(renamer, s, names)
		if got, how := canonical(image); !slices.Equal(got, want) || !slices.Equal(rename(renamer, image, how), got) {
			t.Fatalf("%v has another representative when renamed by %v", prog.NewMachine(&guard.Cursor{Care: guard.Tracing}).Show(s).Value, names)
		}
	}
}

// tangle holds IDs in every way that a state can.
type tangle struct {
	Colours checker.PerID[uint8]
	Next    checker.PerID[ID]
	Knows   checker.PerID[Set]
	Matrix  checker.PerID[checker.PerID[bool]]
	Pairs   map[[2]ID]bool
	Triples map[[3]ID]struct{}
	Teams   map[Set]string
	Lists   map[int8][]ID
	Owner   *ID
	Other   any
}

func randomTangle(r *rand.Rand, n int) (s tangle) {
	id := func() ID { return ID(r.IntN(n)) }
	ring := r.Perm(n)
	s.Pairs, s.Triples, s.Teams, s.Lists = map[[2]ID]bool{}, map[[3]ID]struct{}{}, map[Set]string{}, map[int8][]ID{}
	adders := []func(i ID){
		func(ID) { s.Colours = append(s.Colours, uint8(r.IntN(2)*200)) },
		func(i ID) { s.Next = append(s.Next, ID(ring[i])) },
		func(ID) { s.Knows = append(s.Knows, checker.SetOf(id(), id())) },
		func(i ID) { s.Matrix = append(s.Matrix, make([]bool, n)); s.Matrix[i][ring[i]] = true },
		func(i ID) { s.Pairs[[2]ID{i, ID(ring[i])}], s.Pairs[[2]ID{ID(ring[i]), i}] = true, true },
		func(i ID) { s.Triples[[3]ID{i, ID(ring[i]), ID(ring[ring[i]])}] = struct{}{} },
		func(ID) { s.Teams[checker.SetOf(id(), id())] = "team" },
		func(ID) { s.Lists[int8(r.IntN(2))] = []ID{id(), checker.Nobody} },
		func(ID) { s.Owner = new(id()) },
		func(ID) { s.Other = checker.SetOf(id(), id()) },
	}
	for _, adder := range r.Perm(len(adders))[:1+r.IntN(2)] {
		for i := range ID(n) {
			adders[adder](i)
		}
	}
	return s
}

func only[S any](t *testing.T, state S, groups ...Set) (*model.Program, model.State) {
	prog, _ := compile(t, func(*checker.Settings) checker.Checkable {
		sys := checker.New(state)
		for _, group := range groups {
			sys.Symmetric(group)
		}
		return sys
	}, nil)
	return prog, slices.Collect(prog.NewMachine(new(guard.Cursor)).Initial())[0].To
}

func TestEveryRenamingHasTheSameRepresentative(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		groups := [][]Set{{0b11111}, {0b11111}, {0b000111, 0b111000}, {0b101101}, {0b1010, 0b0101}}[r.IntN(5)]
		n := int(slices.Max(groups).Max()) + 1
		prog, s := only(t, randomTangle(r, n), groups...)
		requireOneForm(t, prog, s, everyRenaming(n, prog.Symmetry.Groups))
	}
}

func graphOf(n int, joined func(a, b int) bool) checker.PerID[Set] {
	g := make(checker.PerID[Set], n)
	for a := range n {
		for b := range n {
			if a != b && (joined(a, b) || joined(b, a)) {
				g[a].Add(ID(b))
			}
		}
	}
	return g
}

// Every vertex of these graphs looks like every other, and most have far too many symmetries to list.
func TestRegularGraphs(t *testing.T) {
	rings := func(sizes ...int) func(a, b int) bool {
		return func(a, b int) bool {
			for _, size := range sizes {
				if a < size {
					return b == (a+1)%size
				}
				a, b = a-size, b-size
			}
			return false
		}
	}
	seen := map[string]string{}
	for name, g := range map[string]checker.PerID[Set]{
		"a ring":      graphOf(20, rings(20)),
		"two rings":   graphOf(20, rings(10, 10)),
		"mixed rings": graphOf(20, rings(3, 3, 4, 4, 6)),
		"pairs":       graphOf(20, func(a, b int) bool { return a/2 == b/2 }),
		"cliques":     graphOf(20, func(a, b int) bool { return a/5 == b/5 }),
		"two sides":   graphOf(20, func(a, b int) bool { return a%2 != b%2 }),
		"a rook's":    graphOf(16, func(a, b int) bool { return a/4 == b/4 || a%4 == b%4 }),
		"Shrikhande's": graphOf(16, func(a, b int) bool {
			return slices.Contains([][2]int{{0, 1}, {1, 0}, {1, 1}}, [2]int{(a/4 - b/4) & 3, (a - b) & 3})
		}),
	} {
		t.Run(name, func(t *testing.T) {
			prog, s := only(t, g, checker.Below(len(g)))
			r := rand.New(rand.NewPCG(1, 2))
			requireOneForm(t, prog, s, [][]int{r.Perm(len(g)), r.Perm(len(g)), r.Perm(len(g)), r.Perm(len(g))})
			form, _ := symmetry.Canonical(prog)(s)
			if other, ok := seen[form[0]]; ok {
				t.Errorf("it has the representative of %s", other)
			}
			seen[form[0]] = name
		})
	}
}

// The counts are those of unlabelled graphs, OEIS A000088.
func TestCountsOfGraphs(t *testing.T) {
	for n, want := range map[int]int{3: 4, 4: 11, 5: 34, 6: 156} {
		_, in := compile(t, func(*checker.Settings) checker.Checkable {
			type graph = checker.PerID[Set]
			sys := checker.New(make(graph, n))
			for a := range ID(n) {
				for b := range a {
					sys.Action(fmt.Sprint("join", a, b), checker.Optional,
						func(g *graph) bool { return !(*g)[a].Has(b) }, func(g *graph) { (*g)[a].Add(b); (*g)[b].Add(a) })
				}
			}
			sys.Symmetric(checker.Below(n))
			sys.Require(properties.Invariant("true", func(*graph) bool { return true }))
			return sys
		}, nil)
		if r, err := in.Check(t.Context(), checker.Options{Symmetry: true}); err != nil || r.States != want {
			t.Errorf("%d vertices: %+v, %v; want %d classes", n, r, err, want)
		}
	}
}

// gossip has peers that tell each other, and a hub, whom they have heard of. Its
// choices are made once, by the seed, and treat all peers alike.
func gossip(seed uint64) func(*checker.Settings) checker.Checkable {
	type peer struct {
		Spoke bool
		Last  ID
		Heard Set
	}
	type self = process.Self[peer, ID]
	return func(s *checker.Settings) checker.Checkable {
		r := rand.New(rand.NewPCG(seed, 2))
		sends, keeps, observed := r.IntN(3), r.IntN(3), r.IntN(3)
		sys := process.New[ID](s)
		hub := process.NewRole(sys, "hub", 1, map[ID]bool{})
		peers := process.NewRole(sys, "p", 3, peer{Last: process.Nobody})
		peers.Symmetric()
		log := process.NewLog[ID](sys, "log")
		peers.Action("speak", process.Obligatory, func(p *self) bool { return !p.State.Spoke }, func(p *self) {
			p.State.Spoke = true
			switch other := p.OneOf(peers.IDs() &^ checker.SetOf(p.ID)); sends {
			case 0:
				p.Send(other, p.State.Last)
			case 1:
				p.Send(hub.ID(0), other)
			default:
				p.Send(other, p.ID)
				p.Send(other, other)
			}
		}).AtMost(3 - sends/2 - observed/2)
		hub.Receive(func(p *process.Self[map[ID]bool, ID], from, about ID) {
			(*p.State)[from] = true
			p.Send(about, from)
		})
		peers.Receive(func(p *self, from, about ID) {
			p.State.Last = about
			if keeps == 0 {
				p.State.Heard.Add(from)
			} else if keeps == 1 && observed == 0 {
				log.Append(p, from)
			}
		})
		if observed == 2 {
			process.Observe(sys, "actor", process.Nobody, func(last *ID, e *process.Event[ID, Set]) {
				for _, m := range e.Sent {
					*m.Tag = checker.SetOf(m.From)
				}
				if e.Kind == "delivery" {
					*last = e.Message.Tag.Max()
				}
			})
		}
		sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
		return sys
	}
}

func TestClassesOfProcessesAgainstBruteForce(t *testing.T) {
	for seed := range uint64(15) {
		settings := map[string]string{"network": []string{"fifo", "unordered"}[seed%2]}
		if fault := []string{"", "", "losses", "crashes", "duplicates"}[seed%5]; fault != "" {
			settings[fault] = "1"
		}
		prog, in := compile(t, gossip(seed), settings)
		machine, renamer := prog.NewMachine(new(guard.Cursor)), prog.Symmetry.NewRenamer()
		renamings, seen, classes := everyRenaming(4, prog.Symmetry.Groups), map[string]bool{}, 0
		key := func(s model.State) string { return fmt.Sprintf("%q", s) }
		for pending := slices.Collect(machine.Initial()); len(pending) > 0; pending = pending[1:] {
			if s := pending[0].To; !seen[key(s)] {
				for _, names := range renamings {
					seen[key(rename(renamer, s, names))] = true
				}
				classes, pending = classes+1, append(pending, machine.Steps(s)...)
			}
		}
		plain, _ := in.Check(t.Context(), checker.Options{})
		r, err := in.Check(t.Context(), checker.Options{Symmetry: true})
		if err != nil || r.States != classes || plain.States != len(seen) {
			t.Fatalf("seed %d: %+v, %v; want %d classes of %d states, where a plain search has %d", seed, r, err, classes, len(seen), plain.States)
		}
	}
}
