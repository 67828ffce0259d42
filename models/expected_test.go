package models_test

import (
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/models"
	"mcheck/models/internal/modeltest"
)

const (
	// Larger searches are left out with -short and under the race detector. They
	// are repeated in other ways only if there is a count or a trace to compare.
	smallStates = 2_000
	// Larger searches are never repeated.
	repeatedStates = 50_000
)

// expectation is the rows of testdata/expected.tsv for one model and its settings.
// They were computed by other programs.
type expectation struct {
	model, settings string
	states          int      // 0 if no row gives it
	properties      []string // in the order of their rows
	verdicts        []string // such as "holds" or "violated in 8"
}

func readExpectations(t *testing.T) (all []*expectation) {
	text, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if len(row) != 4 {
			t.Fatalf("row %q does not have four columns", line)
		}
		i := slices.IndexFunc(all, func(e *expectation) bool { return e.model == row[0] && e.settings == row[1] })
		if i < 0 {
			i, all = len(all), append(all, &expectation{model: row[0], settings: row[1]})
		}
		e := all[i]
		if row[2] != "states" {
			e.properties, e.verdicts = append(e.properties, row[2]), append(e.verdicts, row[3])
			continue
		}
		e.states, err = strconv.Atoi(row[3])
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestExpected(t *testing.T) {
	catalogue := models.All()
	for _, e := range readExpectations(t) {
		t.Run(e.model+" "+e.settings, func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(catalogue, func(m checker.Model) bool { return m.Name == e.model })
			if i < 0 {
				t.Fatal("the catalogue has no such model")
			}
			e.run(t, modeltest.Configure(t, catalogue[i], e.settings))
		})
	}
}

func (e *expectation) run(t *testing.T, in *checker.Instance) {
	options := checker.Options{Properties: e.properties, Search: checker.BreadthFirst, Workers: 2}
	if len(e.properties) == 0 {
		options.Properties = []string{"no-deadlock"} // holds in these models, so the search is complete
	}
	if testing.Short() || underRaceDetector() {
		if e.states > smallStates {
			t.Skip("too large for a quick run")
		}
		options.MaxStates = smallStates
	}
	first := modeltest.Check(t, in, options)
	if first.Cause == checker.StateLimit {
		t.Skip("too large for a quick run")
	}
	e.compare(t, first, true)
	tracesConform(t, in, first)
	if first.States > repeatedStates || first.States > smallStates && e.states == 0 && first.Trace() == nil {
		return
	}
	for _, options.Workers = range []int{1, 8} {
		again := modeltest.Check(t, in, options)
		e.compare(t, again, true)
		if !reflect.DeepEqual(again.Properties, first.Properties) {
			t.Errorf("%d workers give other traces than 2 do", options.Workers)
		}
	}
	options.Search, options.Workers, options.MaxStates = checker.DepthFirst, 0, 0
	deep := modeltest.Check(t, in, options)
	e.compare(t, deep, false)
	if deep.Complete && first.Complete && deep.States != first.States {
		t.Errorf("depth-first search counts %d states, and breadth-first %d", deep.States, first.States)
	}
}

func (e *expectation) compare(t *testing.T, r *checker.Result, shortest bool) {
	t.Helper()
	if e.states != 0 && (!r.Complete || r.States != e.states) {
		t.Errorf("%d states (complete: %t), want %d", r.States, r.Complete, e.states)
	}
	for i, name := range e.properties {
		j := r.Property(name)
		got, want := string(j.Verdict), e.verdicts[i]
		if !shortest {
			want, _, _ = strings.Cut(want, " in ")
		} else if strings.Contains(want, " in ") && j.Trace != nil {
			got = fmt.Sprint(got, " in ", len(j.Trace.Steps))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s (shortest: %t) %s", name, got, want, shortest, j.Reason)
		}
	}
}

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
