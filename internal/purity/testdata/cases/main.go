// Every line that the analysis must refuse ends in "refused:" and a part of the
// message. Every loop that it must rewrite ends in "order", or in "filtered
// order" if only some entries are to be arranged. No other line may be touched.
package main

import (
	"math/rand/v2"
	"os"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/spf13/pflag"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/purity/testdata/cases/proto"
	"mcheck/properties"
)

type state struct {
	N       int
	Text    string
	M, Seen map[int]int
	Set     map[int]bool
	Nested  map[int]map[int]int
	List    []int
	Link    *link
	Shape   shape
	When    time.Time
	Err     error
	IDs     checker.Set
}

type link struct{ Next *link }

func declare(steps ...func(*state)) *checker.System[state] {
	sys := checker.New(state{})
	for _, step := range steps {
		sys.Action("step", checker.Optional, nil, step)
	}
	return sys
}

func main() {
	mcheck.Main(
		checker.Model{Build: writes}, checker.Model{Build: copies}, checker.Model{Build: outside}, checker.Model{Build: identity},
		checker.Model{Build: commuting}, checker.Model{Build: doubtful}, checker.Model{Build: processes}, checker.Model{Build: times},
		checker.Model{Build: objects},
	)
}

var early int

func init() {
	for early = range map[int]bool{1: true, 2: true} {
	}
}

func notAModel(*checker.Settings) checker.Checkable {
	return declare(func(s *state) { s.N = rand.Int() })
}

func outside(*checker.Settings) checker.Checkable {
	limit, seeded := len(os.Getenv("LIMIT")), rand.New(rand.NewPCG(1, 2))
	fixed := seeded.IntN(9)
	drawn := rand.IntN(9) // refused: built with rand.IntN
	now := time.Now
	return declare(
		func(s *state) { s.N = limit + fixed + drawn + proto.Started.Year() },
		func(s *state) { s.N = time.Now().Day() },       // refused: calls time.Now
		func(s *state) { s.N = now().Day() },            // refused: calls time.Now
		func(s *state) { s.N = rand.N(5) },              // refused: use Choose
		func(s *state) { s.N = seeded.IntN(5) },         // refused: changes seeded
		func(s *state) { s.Text = os.Getenv("MODE") },   // refused: read it once in Build
		func(s *state) { s.Text = time.Now().String() }, //mcheck:ignore
		func(s *state) { s.N = rand.New(rand.NewPCG(uint64(s.N), 0)).IntN(5) },
		func(s *state) { s.Text = time.Unix(int64(s.N), 0).UTC().String() },
		func(s *state) { proto.Count() },
		func(s *state) { go func() { s.N = 1 }() },                                   // refused: starts a goroutine
		func(s *state) { new(sync.WaitGroup).Go(func() { s.N = 1 }) },                // refused: starts a goroutine
		func(s *state) { new(sync.Map).Range(func(_, _ any) bool { return false }) }, // refused: use a plain map
		// The manual lists these as missed.
		func(s *state) { reflect.ValueOf(&limit).Elem().SetInt(1) },
		func(s *state) { *(*int)(unsafe.Pointer(&limit)) = 1 },
		func(s *state) { pflag.Int("kept", s.N, "in a downloaded module") },
		func(s *state) { s.N = early },
	)
}

type stamp checker.Time // refused: is not a Time

type sameTime = checker.Time

func times(*checker.Settings) checker.Checkable {
	sys := declare()
	sys.RankTimes()
	return sys
}

var anywhere = 0

var declaredEarly = properties.Invariant("early", func(*process.World) bool {
	anywhere++ // refused: changes anywhere
	return true
})

func processes(s *checker.Settings) checker.Checkable {
	type node struct {
		Pending map[int]bool
		Own     *link
	}
	type message struct {
		Start bool
		Link  *link
	}
	type self = process.Self[node, message]
	all, calls := map[int]bool{0: true}, 0
	sys := process.New[message](s)
	r := process.NewRole(sys, "p", 2, node{Pending: all})
	count := 0
	for range r.IDs().All() {
		count++
	}
	r.Receive(func(p *self, _ process.ID, m message) {
		if m.Start {
			p.State.Pending = all
		} else {
			delete(p.State.Pending, count)
		}
		if m.Link == p.State.Own { // refused: never equal
			return
		}
	})
	r.Start(func(p *self) {
		p.State.Pending = all
		delete(p.State.Pending, int(p.ID)) // refused: changes all
	})
	sys.Measure(properties.Measure[process.World]{})
	sys.Require(declaredEarly, properties.Property[process.World]{}, properties.Invariant("all", func(w *process.World) bool {
		seen := map[int]bool{}
		for id, n := range r.All(w) {
			seen[int(id)] = n.Own != nil
			calls++ // refused: changes calls
		}
		return r.State(w, 0).Own == r.State(w, 1).Own // refused: never equal
	}))
	return sys
}
