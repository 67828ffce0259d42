package clocks

import (
	"fmt"
	"math/big"
	"slices"

	"mcheck/checker"
	"mcheck/properties"
)

// ClockAveraging averages clocks of which some may lie.
var ClockAveraging = checker.Model{
	Name:    "clock-averaging",
	Summary: "drop the extreme readings before averaging, to survive faulty clocks",
	Doc: `In one round, every correct process reads all n clocks, drops the discard highest
and the discard lowest readings, and adopts the mean of the rest. The last
faulty processes report whatever they like.

Discarding as many readings as there are liars keeps every new clock among the
honest ones. Bringing the clocks closer takes more: n > 3*faulty, if a liar can
tell each process something different.

Worth trying:
  discard=0             one wild reading drags a plain mean away
  faulty=2              more liars than readings dropped
  n=3                   a two-faced clock keeps the other two apart
  n=3 fault=consistent  a liar who sticks to one story cannot`,
	Build: clockAveraging,
}

// mean is an exact fraction. The zero value is a mean that has not been taken.
type mean struct{ Sum, Count int }

func (m mean) String() string {
	if m.Count == 0 {
		return "none"
	}
	return big.NewRat(int64(m.Sum), int64(m.Count)).RatString()
}

type averaging struct {
	Old  checker.PerID[int] // of the correct processes
	New  checker.PerID[mean]
	Lies []int // with fault=consistent, what each faulty process tells everyone
}

func clockAveraging(s *checker.Settings) checker.Checkable {
	n := s.Int("n", 4, 1, 64, "the number of processes")
	faulty := s.Int("faulty", 1, 0, n-1, "how many processes have faulty clocks")
	discard := s.Int("discard", 1, 0, 64, "how many readings are dropped from each end")
	spread := s.Int("spread", 2, 0, 10_000, "correct clocks start between 0 and this")
	lie := s.Int("lie", 4, 0, 10_000, "how far outside that range a faulty reading may be")
	twoFaced := s.Choice("fault", "whether a faulty clock may tell each process something else", "two-faced", "consistent") == "two-faced"
	if n <= 2*discard {
		s.Refuse("discard", fmt.Sprintf("that would leave none of the %d readings; n must be more than twice discard", n))
	}

	between := func(step *checker.Step, count, low, high int) (values []int) {
		for range count {
			values = append(values, step.Between(low, high))
		}
		return values
	}
	sys := checker.New[averaging]()
	names := processNames(n)
	sys.NameIDs(names...)
	sys.Initial(func(step *checker.Step) averaging {
		a := averaging{Old: between(step, n-faulty, 0, spread), New: make([]mean, n-faulty)}
		if !twoFaced {
			a.Lies = between(step, faulty, -lie, spread+lie)
		}
		return a
	})
	for i := range n - faulty {
		sys.ActionWith("average", checker.Obligatory,
			func(a *averaging) bool { return a.New[i] == mean{} },
			func(a *averaging, step *checker.Step) {
				lies := a.Lies
				if twoFaced {
					lies = between(step, faulty, -lie, spread+lie)
				}
				readings := slices.Concat([]int(a.Old), lies)
				slices.Sort(readings)
				kept := readings[discard : n-discard]
				step.Notef("is told %v by the faulty, keeps %v", lies, kept)
				for _, value := range kept {
					a.New[i] = mean{a.New[i].Sum + value, len(kept)}
				}
			}).By(names[i])
	}

	sys.Require(
		properties.Invariant("in-range", func(a *averaging) bool { return a.stray() < 0 }).
			Meaning("Every new clock lies between the least and the greatest correct old clock.").
			Explain(func(a *averaging) string {
				return fmt.Sprintf("p%d's new clock is %v, but the correct clocks were all between %d and %d.",
					a.stray(), a.New[a.stray()], slices.Min(a.Old), slices.Max(a.Old))
			}),
		properties.Invariant("skew-shrinks", func(a *averaging) bool {
			skew := a.newSkew()
			return slices.Contains(a.New, mean{}) || skew.Sum == 0 || skew.Sum < spreadOf(a.Old)*skew.Count
		}).
			Meaning("Once all have averaged, the correct clocks are equal, or closer than they were.").
			Explain(func(a *averaging) string {
				return fmt.Sprintf("The correct clocks were %d apart, and after averaging they are %v apart.", spreadOf(a.Old), a.newSkew())
			}),
	)
	return sys
}

// stray returns a process whose new clock is outside the range of the old ones, or -1.
func (a *averaging) stray() int {
	return slices.IndexFunc(a.New, func(m mean) bool {
		return m.Sum < slices.Min(a.Old)*m.Count || m.Sum > slices.Max(a.Old)*m.Count
	})
}

// newSkew is the range of the new clocks, once all are there.
func (a *averaging) newSkew() mean {
	bySum := func(x, y mean) int { return x.Sum - y.Sum }
	return mean{slices.MaxFunc(a.New, bySum).Sum - slices.MinFunc(a.New, bySum).Sum, a.New[0].Count}
}
