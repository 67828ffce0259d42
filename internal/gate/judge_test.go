package gate

import (
	"context"
	"testing"

	"mcheck/checker"
	"mcheck/internal/runner"
)

// fixed is a model whose search always has this result.
type fixed checker.Result

func (f fixed) Run(_ context.Context, q runner.Request) *runner.Report {
	r := &runner.Report{Request: q, Model: &runner.Description{Properties: []checker.PropertyInfo{{Name: "p"}, {Name: "q"}}}}
	if q.Stage == runner.Search {
		r.Result = (*checker.Result)(&f)
	}
	return r
}

func only(j checker.Judgement) fixed {
	j.Name = "p"
	return fixed{Properties: []checker.Judgement{j}}
}

func TestEachVerdictAgainstEachExpectation(t *testing.T) {
	unknown := func(c checker.Cause) checker.Judgement { return checker.Judgement{Verdict: checker.Unknown, Cause: c} }
	for _, c := range []struct {
		judgement checker.Judgement
		want      [3]Status // for holds, violated and no-violation
	}{
		{checker.Judgement{Verdict: checker.Holds}, [3]Status{Passed, Failed, Passed}},
		{checker.Judgement{Verdict: checker.Holds, Vacuous: true}, [3]Status{Failed, Failed, Failed}},
		{checker.Judgement{Verdict: checker.Violated}, [3]Status{Failed, Passed, Failed}},
		{unknown(checker.ModelBound), [3]Status{Unknown, Unknown, Passed}},
		{unknown(checker.DepthLimit), [3]Status{Unknown, Unknown, Passed}},
		{unknown(checker.StateLimit), [3]Status{Unknown, Unknown, Passed}},
		{unknown(checker.Sampled), [3]Status{Unknown, Unknown, Passed}},
		{unknown(checker.TimeLimit), [3]Status{Unknown, Unknown, Unknown}},
		{unknown(checker.MemoryLimit), [3]Status{Unknown, Unknown, Unknown}},
		{unknown(checker.Interrupted), [3]Status{Unknown, Unknown, Unknown}},
		{unknown(checker.Renamed), [3]Status{Unknown, Unknown, Unknown}},
		{unknown(checker.GaveUp), [3]Status{Unknown, Unknown, Unknown}},
	} {
		for i, expected := range []Expectation{Holds, Violated, NoViolation} {
			check := Check{Expect: map[string]Expectation{"P": expected}, Otherwise: Holds}
			if got := check.Run(t.Context(), only(c.judgement), "m", nil).Status(); got != c.want[i] {
				t.Errorf("%+v, expected to be %s: %v, want %v", c.judgement, expected, got, c.want[i])
			}
		}
	}
}

func TestTheOtherConditions(t *testing.T) {
	holds := only(checker.Judgement{Verdict: checker.Holds})
	expectQ := map[string]Expectation{"q": Violated}
	for name, c := range map[string]struct {
		check Check
		model fixed
		want  Status
	}{
		"vacuity allowed":         {Check{AllowVacuous: true}, only(checker.Judgement{Verdict: checker.Holds, Vacuous: true}), Passed},
		"enough states":           {Check{MinStates: 5}, fixed{Complete: true, States: 5}, Passed},
		"shrunk":                  {Check{MinStates: 6}, fixed{Complete: true, States: 5}, Failed},
		"too few in time":         {Check{MinStates: 6}, fixed{Cause: checker.TimeLimit, States: 5}, Unknown},
		"no such property":        {Check{Expect: map[string]Expectation{"r": Holds}}, holds, Broken},
		"no formula":              {Check{Expect: map[string]Expectation{"ltl": Holds}}, holds, Broken},
		"not among those chosen":  {Check{Expect: expectQ, Options: checker.Options{Properties: []string{"p"}}}, holds, Broken},
		"replaced by the formula": {Check{Expect: expectQ, Options: checker.Options{LTL: "G x"}}, holds, Broken},
	} {
		if o := c.check.Run(t.Context(), c.model, "m", nil); o.Status() != c.want {
			t.Errorf("%s: %v %v, want %v", name, o.Status(), o.Surprises, c.want)
		}
	}
}
