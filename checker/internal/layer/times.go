package layer

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
)

// Times says how logical times are kept finite.
type Times uint8

// The treatments of logical times.
const (
	KeepTimes Times = iota
	ShiftTimes
	RankTimes
)

// String is for Program.Renaming.
func (t Times) String() string {
	return [...]string{"", "a shift of logical times", "a renumbering of logical times"}[t]
}

// Assumes is for Program.Assumes, in a model that treats times so and may have a Represent function.
func (t Times) Assumes(represents bool) (phrases []string) {
	if t != KeepTimes {
		phrases = append(phrases, [...]string{ShiftTimes: "that only differences of times matter", RankTimes: "that only the order of times matters"}[t])
	}
	if represents {
		phrases = append(phrases, "that Represent keeps behaviour")
	}
	return phrases
}

// Listing returns a renaming that changes nothing, and appends each time to a list.
func Listing(times *[]int) codec.Renaming {
	return codec.Renaming{Time: func(time int) int {
		if time < 0 {
			guard.Failf("makes a checker.Time negative")
		}
		*times = append(*times, time)
		return time
	}}
}

// Renaming returns the renaming for a state with these times, which it
// reorders. The result is false if nothing would change.
func (t Times) Renaming(times []int) (codec.Renaming, bool) {
	if len(times) == 0 || t == ShiftTimes && slices.Min(times) == 1 {
		return codec.Renaming{}, false
	}
	slices.Sort(times)
	times = slices.Compact(times)
	if t == ShiftTimes {
		return codec.Renaming{Time: func(time int) int { return time - times[0] + 1 }}, true
	}
	rank := func(time int) int {
		i, _ := slices.BinarySearch(times, time)
		return i + 1
	}
	return codec.Renaming{Time: rank}, times[len(times)-1] != len(times)
}

// Opaque is why liveness is not judged under a representative of the user's own.
const Opaque = "the model's Represent function may rename processes or messages, so fairness cannot be followed through it"
