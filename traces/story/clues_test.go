package story_test

import (
	"slices"
	"testing"

	"mcheck/traces"
	"mcheck/traces/internal/sample"
	"mcheck/traces/story"
)

func TestLastSender(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*traces.Trace)
		want   int
	}{
		"b enters after a message to itself": {func(*traces.Trace) {}, 11},
		"the run goes on after step 5":       {func(t *traces.Trace) { t.Decided = new(5) }, 1},
		"a has received nothing":             {func(t *traces.Trace) { t.Decided = new(2) }, 0},
		"the network made the message":       {func(t *traces.Trace) { t.Decided = new(10) }, 0},
		"no step sent the message":           {func(t *traces.Trace) { t.Decided = new(13) }, 0},
		"the model marks a message":          {func(t *traces.Trace) { t.Marked = []int{3} }, 0},
		"the causes are not known":           {func(t *traces.Trace) { t.Causes = nil }, 0},
		"nothing is violated":                {func(t *traces.Trace) { t.Outcome = traces.Witness }, 0},
	} {
		trace := sample.Faults()
		trace.Marked, trace.Causes = nil, trace.Past(14)
		c.change(trace)
		if got := story.Of(trace).LastSender(); got != c.want {
			t.Errorf("%s: got step %d, want %d", name, got, c.want)
		}
	}
}

func TestNamedValuesAreWholeWordsOfTheReason(t *testing.T) {
	state := sample.Of(traces.List, sample.Name("p0"))
	for _, text := range []string{"", "red", "blue", "own", "green", "blue"} {
		state.Items = append(state.Items, traces.Value{Kind: traces.String, Text: text})
	}
	trace := &traces.Trace{Initial: traces.State{Value: state}, Reason: `p0 is shown "blue", not red, and keeps blue.`}
	if got := story.Of(trace).NamedValues(); !slices.Equal(got, []string{"blue", "red"}) {
		t.Errorf("got %q", got)
	}
}

func TestDecidingVariableIsOneThatThePropertySees(t *testing.T) {
	trace := sample.Livelock() // whose steps 3 to 6 each count a message, and whose others change a phase
	trace.Loop, trace.Decided = nil, new(6)
	for want, visible := range map[string][]int{"received": {1, 3, 4, 5, 6}, "": {1, 4, 6}} {
		trace.Visible = visible
		if got := story.Of(trace).DecidingVariable(); got != want {
			t.Errorf("with the steps %v visible: got %q, want %q", visible, got, want)
		}
	}
}
