package sets_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/checker/sets"
	"mcheck/properties"
)

// agrees changes a set, a bag and a map of counts alike. The values must be in order.
func agrees[T any](t *testing.T, values ...T) {
	r := rand.New(rand.NewPCG(1, uint64(len(values))))
	var set sets.Set[T]
	var bag sets.Bag[T]
	counts := map[int]int{}
	for range 600 {
		i, before, was := r.IntN(len(values)), set, fmt.Sprint(set)
		switch {
		case r.IntN(5) < 3:
			set.Add(values[i])
			bag.Add(values[i])
			counts[i]++
		case counts[i] > 1:
			bag.Remove(values[i])
			counts[i]--
		default:
			bag.Remove(values[i])
			set.Remove(values[i])
			delete(counts, i)
		}
		var once, all []T
		for _, i := range slices.Sorted(maps.Keys(counts)) {
			once, all = append(once, values[i]), append(all, slices.Repeat(values[i:i+1], counts[i])...)
		}
		got := fmt.Sprint(slices.Collect(set.All()), slices.Collect(bag.All()), set.Len(), bag.Len(), set.Has(values[i]), bag.Has(values[i]), bag.Count(values[i]))
		if want := fmt.Sprint(once, all, len(once), len(all), counts[i] > 0, counts[i] > 0, counts[i]); got != want {
			t.Errorf("got %s, want %s", got, want)
			return
		}
		slices.Reverse(all)
		if set != sets.Of(all...) || bag != sets.BagOf(all...) || fmt.Sprint(before) != was {
			t.Errorf("%v or %v differs from one made in another order, or a copy has changed", set, bag)
			return
		}
	}
}

func TestSetsAndBagsAgreeWithAMap(t *testing.T) {
	type padded struct {
		A int8
		B int32
	}
	type worded struct {
		Kind string
		N    int
	}
	var many []int16
	for n := range int16(300) {
		many = append(many, n-150)
	}
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { agrees(t, many...) })
	}
	agrees(t, math.MinInt, -65, -1, 0, 1, 64, 300)
	agrees(t, math.Inf(-1), -2.5, -1, 0, 0.5, 7)
	agrees(t, "", "\x00", "a", "a\x00", "ab", "b", strings.Repeat("long", 9))
	agrees(t, struct{}{})
	agrees(t, padded{-1, 5}, padded{0, -1}, padded{0, 0}, padded{1, -7})
	agrees(t, worded{"a", 2}, worded{"a", 10}, worded{"ab", 1})
	agrees(t, [3]int{0, 0, 1}, [3]int{0, 1, 0})
	agrees(t, nil, []int{0}, []int{0, 0}, []int{0, 5}, []int{1})
	agrees[any](t, nil, 1, 2, "1")
	agrees(t, sets.Set[int]{}, sets.Of(1), sets.Of(1, 2), sets.Of(2))
	wg.Wait()
}

func TestAMemberIsACopy(t *testing.T) {
	list := []int{1}
	s := sets.Of(list)
	list[0] = 2
	for member := range s.All() {
		member[0] = 3
	}
	if got := s.String(); got != "{[1]}" {
		t.Errorf("the set is now %s", got)
	}
}

func TestWhereAnyAndUnion(t *testing.T) {
	var all, even, odd sets.Set[uint32]
	for n := range uint32(200) {
		all.Add(n)
		[]*sets.Set[uint32]{&even, &odd}[n%2].Add(n)
	}
	isEven, isHuge := func(n uint32) bool { return n%2 == 0 }, func(n uint32) bool { return n > 200 }
	if all.Where(isEven) != even || even.Union(odd) != all || odd.Any(isEven) || !all.Any(isEven) || all.Where(isHuge) != (sets.Set[uint32]{}) {
		t.Errorf("Where gives %v", all.Where(isEven))
	}
	if bag := sets.BagOf[uint32](1, 2, 2); bag.Where(isEven) != sets.BagOf[uint32](2, 2) || bag.Any(isHuge) {
		t.Errorf("Where gives %v", bag.Where(isEven))
	}
}

func attempt(build func(*checker.Settings) checker.Checkable, o checker.Options) (*checker.Result, error) {
	in, err := checker.Model{Name: "test", Build: build}.Configure(nil)
	if err != nil {
		return nil, err
	}
	return in.Check(context.Background(), o)
}

func check(t *testing.T, sys checker.Checkable, o checker.Options) *checker.Result {
	t.Helper()
	r, err := attempt(func(*checker.Settings) checker.Checkable { return sys }, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func always[S any]() properties.Property[S] {
	return properties.Invariant("true", func(*S) bool { return true })
}

func TestAStateHoldsMoreMembersThanBits(t *testing.T) {
	type number int
	const values = 140
	sys := checker.New(sets.Set[number]{})
	sys.ActionWith("add", checker.Optional,
		func(s *sets.Set[number]) bool { return s.Len() < 2 },
		func(s *sets.Set[number], step *checker.Step) { s.Add(number(step.Choose(values))) })
	sys.ActionWith("remove", checker.Optional, nil, func(s *sets.Set[number], step *checker.Step) {
		if n, ok := s.Choose(step, nil); ok {
			s.Remove(n)
		}
	})
	sys.Require(always[sets.Set[number]]())
	o := checker.Options{Checkpoint: t.TempDir(), Fingerprint: "same", MaxStates: 3000}
	first := check(t, sys, o)
	o.MaxStates = 0
	if got, want := check(t, sys, o).States, 1+values+values*(values-1)/2; got != want || first.Complete {
		t.Errorf("%d states, want %d", got, want)
	}
}

func TestAnActionThatRejectsEveryChoiceIsNotEnabled(t *testing.T) {
	type state = sets.Bag[string]
	sys := checker.New(sets.BagOf("a", "a", "b", "stays"))
	sys.ActionWith("take", checker.Obligatory, nil, func(s *state, step *checker.Step) {
		word, _ := s.Choose(step, func(word string) bool { return len(word) == 1 })
		s.Remove(cmp.Or(word, "stays"))
	})
	sys.ActionWith("never", checker.Obligatory, nil, func(s *state, step *checker.Step) {
		step.Reject()
		s.Add(fmt.Sprint(step.Choose(0)))
	})
	sys.Require(always[state](), properties.NoDeadlock("no-deadlock", func(*state) bool { return false }))
	r := check(t, sys, checker.Options{Properties: []string{"true"}})
	if r.States != 6 || !slices.Equal(r.NeverFired, []string{"never"}) {
		t.Errorf("%d states, and %v never fired", r.States, r.NeverFired)
	}
	trace := check(t, sys, checker.Options{}).Property("no-deadlock").Trace
	if trace == nil || len(trace.Steps) != 3 || trace.At(0).Value.String() != `{"a": 2, "b": 1, "stays": 1}` {
		t.Errorf("the deadlock is %v", trace)
	}
}

func TestInitialRejectsChoices(t *testing.T) {
	for below, want := range map[int]string{5: "6 <nil>", 0: "rejects every choice"} {
		r, err := attempt(func(*checker.Settings) checker.Checkable {
			sys := checker.New[[2]int]()
			sys.Initial(func(step *checker.Step) [2]int {
				pair := [2]int{step.Between(1, 4), step.Between(1, 4)}
				if pair[0]+pair[1] >= below {
					step.Reject()
				}
				return pair
			})
			sys.Require(always[[2]int]())
			return sys
		}, checker.Options{})
		if got := fmt.Sprint(cmp.Or(r, &checker.Result{}).States, err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSetsFollowSymmetry(t *testing.T) {
	type edge struct{ From, To checker.ID }
	type graph = sets.Set[edge]
	sys := checker.New(graph{})
	sys.ActionWith("join", checker.Optional, nil, func(g *graph, step *checker.Step) {
		if e := (edge{step.OneOf(checker.Below(3)), step.OneOf(checker.Below(3))}); e.From != e.To {
			g.Add(e)
		}
	})
	sys.NameIDs("a", "b", "c")
	sys.Symmetric(checker.Below(3))
	sys.Require(always[graph](), properties.Reachable("has-an-edge", func(g *graph) bool { return g.Len() == 1 }))
	r := check(t, sys, checker.Options{Symmetry: true})
	if r.States != 16 { // the directed graphs on three unlabelled nodes
		t.Errorf("%d classes", r.States)
	}
	if shown := r.Property("has-an-edge").Trace.At(1).Value.String(); !strings.HasPrefix(shown, "{(From=") {
		t.Errorf("the set is shown as %s", shown)
	}
}

func TestProcessesKeepSendAndChooseFromSets(t *testing.T) {
	type digits = sets.Set[int]
	type me = *process.Self[digits, digits]
	r, err := attempt(func(s *checker.Settings) checker.Checkable {
		sys := process.New[digits](s)
		role := process.NewRole(sys, "p", 2, digits{})
		role.Start(func(p me) {
			n := p.Choose(3)
			if n != 2*int(p.ID) {
				p.Reject()
			}
			p.Broadcast(sets.Of(n, n+1, n+3))
		})
		role.Receive(func(p me, _ process.ID, offered digits) {
			if n, ok := offered.Choose(p, func(n int) bool { return n%2 == 1 && n > 1 && p.ID == 0 }); ok {
				p.State.Add(n)
			}
		})
		sys.Global("never", process.Optional, nil, func(w *process.World, step *checker.Step) {
			role.State(w, 0).Add(9)
			step.Reject()
		})
		sys.Require(always[process.World]())
		return sys
	}, checker.Options{})
	if err != nil || r.States != 3 { // p0 takes 3 or 5, and p1 leaves its message
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAnErrorIsNoMember(t *testing.T) {
	sys := checker.New(sets.Set[error]{})
	sys.Action("fail", checker.Optional, nil, func(s *sets.Set[error]) { s.Add(errors.ErrUnsupported) })
	sys.Require(always[sets.Set[error]]())
	_, err := attempt(func(*checker.Settings) checker.Checkable { return sys }, checker.Options{})
	if err == nil || !strings.Contains(err.Error(), "cannot be in a set") || !strings.Contains(err.Error(), "sets_test.go:") {
		t.Errorf("the error is %v", err)
	}
}
