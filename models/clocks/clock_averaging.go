package clocks

import (
	"fmt"
	"math/big"
	"slices"
	"sort"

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

func meanOf(readings []int) mean {
	m := mean{Count: len(readings)}
	for _, value := range readings {
		m.Sum += value
	}
	return m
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

	r := averagingRound{faulty: faulty, discard: discard, low: -lie, high: spread + lie}
	sys := checker.New[averaging]()
	names := processNames(n)
	sys.NameIDs(names...)
	sys.Initial(func(step *checker.Step) averaging {
		a := averaging{New: make([]mean, n-faulty)}
		for range n - faulty {
			a.Old = append(a.Old, step.Between(0, spread))
		}
		if !twoFaced {
			a.Lies = r.chooseLies(step, a.Old)
		}
		return a
	})
	for i := range n - faulty {
		sys.ActionWith("average", checker.Obligatory,
			func(a *averaging) bool { return a.New[i] == mean{} },
			func(a *averaging, step *checker.Step) {
				lies := a.Lies
				if twoFaced {
					lies = r.chooseLies(step, a.Old)
				}
				kept := r.keep(a.Old, lies)
				step.Notef("is told %v by the faulty, keeps %v", lies, kept)
				a.New[i] = meanOf(kept)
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

// averagingRound says what the faulty may report, and what is made of it.
type averagingRound struct{ faulty, discard, low, high int }

// keep returns the readings that are left once the extremes are dropped.
func (r averagingRound) keep(old, lies []int) []int {
	readings := slices.Concat(old, lies)
	slices.Sort(readings)
	return readings[r.discard : len(readings)-r.discard]
}

// chooseLies returns a reading from each faulty process. Only the mean that they
// lead to matters, so it offers one set of them for each. Raising one reading by
// 1 adds 0 or 1 to the sum that is kept, and so raising them in turn, from all
// low to all high, meets every sum that any readings give.
func (r averagingRound) chooseLies(step *checker.Step, old []int) []int {
	lies := make([]int, r.faulty)
	sumAfter := func(raises int) int {
		for k := range lies {
			lies[k] = r.low + (raises+k)/r.faulty
		}
		return meanOf(r.keep(old, lies)).Sum
	}
	most := r.faulty * (r.high - r.low)
	sum := step.Between(sumAfter(0), sumAfter(most))
	sumAfter(sort.Search(most, func(raises int) bool { return sumAfter(raises) >= sum }))
	return lies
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
