package story

import (
	"cmp"
	"fmt"
	"slices"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Bar is one operation on a time line, which has a tick for each call and each return.
type Bar struct {
	Label string // such as "c1 read() → 0"
	Steps string // such as "steps 3 to 7"
	// From and To are ticks. If the operation does not return it is Open, and To is the last tick.
	From, To          int
	Open, Unexplained bool
}

// mostBars is as many as a reader can compare.
const mostBars = 12

// TimeLine returns a bar for each of the latest operations, and the last tick, which no call or return has.
func (s *Story) TimeLine() (heading string, bars []Bar, last int) {
	first := max(0, len(s.Operations)-mostBars)
	if i := slices.IndexFunc(s.Operations, func(o traces.Operation) bool { return o.Unexplained }); i >= 0 {
		first = min(first, i)
	}
	shown := s.Operations[first:min(first+mostBars, len(s.Operations))]
	type end struct {
		position int
		tick     *int
	}
	var ends []end
	bars = make([]Bar, len(shown))
	for i, o := range shown {
		b := &bars[i]
		*b = Bar{Label: words.Safe(o.Client + " " + o.Call), Steps: span(o), Open: o.Returned < 0, Unexplained: o.Unexplained}
		ends = append(ends, end{o.Called, &b.From})
		if !b.Open {
			b.Label, ends = b.Label+" → "+words.Safe(o.Result), append(ends, end{o.Returned, &b.To})
		}
	}
	slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.position, b.position) })
	for i := range bars {
		bars[i].To = len(ends)
	}
	for tick, e := range ends {
		*e.tick = tick
	}
	heading = "The operations, from call to return:"
	if len(shown) < len(s.Operations) {
		heading = fmt.Sprintf("Operations %d to %d of %d, from call to return:", first+1, first+len(shown), len(s.Operations))
	}
	return heading, bars, len(ends)
}

func span(o traces.Operation) string {
	text := fmt.Sprintf("steps %d to %d", o.Called, o.Returned)
	if o.Returned < 0 {
		text = fmt.Sprintf("from step %d, with no return", o.Called)
	} else if o.Returned == o.Called {
		text = fmt.Sprintf("step %d", o.Called)
	}
	if o.Unexplained {
		text += ": no order explains it"
	}
	return text
}
