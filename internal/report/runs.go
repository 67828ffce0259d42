package report

import (
	"encoding/json"
	"fmt"

	"mcheck/checker"
	"mcheck/internal/base/words"
)

// RunsSummary says what some runs cover.
func RunsSummary(o checker.RunsOptions, r *checker.Runs) string {
	steps := 0
	for _, path := range r.Paths {
		steps += len(path) - 1
	}
	runs := words.Count(len(r.Paths), "run") + " of " + words.Count(steps, "step") + " in all"
	transitions, states := words.Count(r.Transitions, "transition"), words.Count(r.States, "state")
	switch {
	case o.Cover == checker.CoverRandom:
		return fmt.Sprintf("%s, at random with --seed %d.", runs, o.Seed)
	case r.Cause == "":
		return fmt.Sprintf("%s, which cover the %s of the model's %s.", runs, transitions, states)
	}
	limit := "--" + string(r.Cause)
	if r.Cause == checker.ModelBound {
		limit = "a bound of the model"
	}
	return fmt.Sprintf("%s, which cover %s. There may be more, since the search stopped at %s, with %s.", runs, transitions, limit, states)
}

// SuiteJSON is the JSON form of some runs.
type SuiteJSON struct {
	Model       string            `json:"model"`
	Settings    map[string]string `json:"settings"`
	Cover       checker.Cover     `json:"cover"`
	Seed        *uint64           `json:"seed,omitempty"`
	Complete    bool              `json:"complete"`
	Cause       checker.Cause     `json:"cause,omitempty"`
	States      int               `json:"states,omitempty"`
	Transitions int               `json:"transitions,omitempty"`
	Runs        []json.RawMessage `json:"runs"`
}

// RunsJSON returns the JSON form of some runs, for the caller to add their traces to.
func RunsJSON(in *checker.Instance, o checker.RunsOptions, r *checker.Runs) *SuiteJSON {
	out := &SuiteJSON{
		Model: in.Model.Name, Settings: settingsJSON(in.Settings), Cover: o.Cover,
		Complete: r.Cause == "", Cause: r.Cause, States: r.States, Transitions: r.Transitions,
	}
	if o.Cover == checker.CoverRandom {
		out.Seed, out.Complete, out.Cause = &o.Seed, false, checker.Sampled
	}
	return out
}
