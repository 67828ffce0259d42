package traces_test

import (
	"slices"
	"testing"

	"mcheck/traces"
	"mcheck/traces/internal/sample"
)

func TestPast(t *testing.T) {
	faults := sample.Faults()
	for step, want := range map[int][]int{
		2:  {1, 2},                              // a's own steps
		5:  {1, 2, 4, 5},                        // b receives what a sent in steps 2 and 1
		7:  {1, 3, 7},                           // c crashes, after its channel has copied a message of step 1
		10: {1, 3, 7, 8, 9, 10},                 // c receives the copy
		11: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, // a timeout
	} {
		if got := faults.Past(step); !slices.Equal(got, want) {
			t.Errorf("the past of step %d is %v, want %v", step, got, want)
		}
	}
}

func TestBriefLabelsLeaveOutZeroFields(t *testing.T) {
	number := func(field, text string) traces.Value { return traces.Value{Kind: traces.Int, Field: field, Text: text} }
	last := traces.Value{Kind: traces.Record, Field: "Last", Items: []traces.Value{number("Term", "0"), number("Index", "2")}}
	zeros := traces.Value{Kind: traces.List, Field: "Log", Items: []traces.Value{number("", "0")}}
	m := traces.Value{Kind: traces.Record, Text: "vote", Items: []traces.Value{number("Term", "0"), last, zeros}}
	if got, want := m.BriefLabel(), "vote(last=(Index=2), log=[0])"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
