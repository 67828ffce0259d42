package core

import (
	"slices"

	"mcheck/checker/internal/codec"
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

// Renaming returns the renaming for a state. It calls visit with a renaming that
// must be applied to every part of that state. The result is false if nothing would change.
func (t Times) Renaming(visit func(codec.Renaming)) (codec.Renaming, bool) {
	var times []int
	visit(codec.Renaming{Time: func(time int) int {
		if time < 0 {
			Failf("makes a checker.Time negative")
		}
		times = append(times, time)
		return time
	}})
	slices.Sort(times)
	times = slices.Compact(times)
	if t == ShiftTimes {
		return codec.Renaming{Time: func(time int) int { return time - times[0] + 1 }}, len(times) > 0 && times[0] != 1
	}
	rank := func(time int) int {
		i, _ := slices.BinarySearch(times, time)
		return i + 1
	}
	return codec.Renaming{Time: rank}, len(times) > 0 && times[len(times)-1] != len(times)
}

// Opaque is why liveness is not judged under a representative of the user's own.
const Opaque = "the model's Represent function may rename processes or messages, so fairness cannot be followed through it"
