package checker_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/traces"
)

func runsOf(t *testing.T, in *checker.Instance, o checker.RunsOptions) *checker.Runs {
	t.Helper()
	runs, err := in.Runs(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestRunsTakeEveryStepOfAPlainSystem(t *testing.T) {
	in := instance(t, just(drawn("a 0>1>2>0", "b 0>2 1>1")))
	runs := runsOf(t, in, checker.RunsOptions{})
	var shown []string
	for _, path := range runs.Paths {
		trace, _ := in.Trace(t.Context(), path)
		shown = append(shown, positions(trace))
	}
	want(t, fmt.Sprintf("%q %d %d %q", shown, runs.States, runs.Transitions, runs.Cause), `["0 1 2" "0 1 1" "0 2 0"] 3 5 ""`)
	want(t, runsOf(t, in, checker.RunsOptions{MaxDepth: 1}).Cause, checker.DepthLimit)
	want(t, runsOf(t, in, checker.RunsOptions{MaxStates: 2}).Cause, checker.StateLimit)

	bounded := drawn("a 0>1>2")
	bounded.Bound("low", is(0))
	want(t, runsOf(t, instance(t, just(bounded)), checker.RunsOptions{}).Cause, checker.ModelBound)
}

// localEvents adds each (local state, event) of a trace to a set.
func localEvents(trace *traces.Trace, into map[string]bool) {
	for k, step := range trace.Steps {
		event := step.Process + " " + step.Action
		for _, field := range trace.At(k).Value.Items {
			if field.Field == step.Process {
				event += " in " + field.String()
			}
		}
		if step.Message >= 0 {
			event += fmt.Sprint(" ", trace.Messages[step.Message].Value, trace.Messages[step.Message].From)
		}
		into[event] = true
	}
}

func TestRunsCoverEveryLocalStateAndEventThatRandomRunsMeet(t *testing.T) {
	in, err := exclusion.Attempt3.Configure(map[string]string{"losses": "1", "crashes": "1"})
	want(t, err, nil)
	events := func(o checker.RunsOptions) map[string]bool {
		all := map[string]bool{}
		for trace, err := range runsOf(t, in, o).Traces(t.Context()) {
			want(t, err, nil)
			localEvents(trace, all)
		}
		return all
	}
	random := checker.RunsOptions{Cover: checker.CoverRandom, Count: 200, Seed: 3, MaxDepth: 20}
	covered, met := events(checker.RunsOptions{}), events(random)
	want(t, len(met) > 20, true)
	maps.DeleteFunc(met, func(event string, _ bool) bool { return covered[event] })
	want(t, fmt.Sprint(met), "map[]")

	first := runsOf(t, in, random)
	want(t, len(first.Paths), 200)
	want(t, reflect.DeepEqual(first.Paths, runsOf(t, in, random).Paths), true)
	random.Seed++
	want(t, reflect.DeepEqual(first.Paths, runsOf(t, in, random).Paths), false)
}

func TestRunsShowTheWayToAFault(t *testing.T) {
	sys := drawn("a 0>1>2")
	sys.Action("b", checker.Optional, is(2), func(*int) { panic("boom") })
	for _, cover := range []checker.Cover{checker.CoverTransitions, checker.CoverRandom} {
		_, err := instance(t, just(sys)).Runs(t.Context(), checker.RunsOptions{Cover: cover})
		fault, ok := errors.AsType[*checker.ModelError](err)
		if !ok {
			t.Fatal(err)
		}
		want(t, positions(fault.Trace), "0 1 2")
	}
}
