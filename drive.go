package mcheck

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/drive"
	"mcheck/internal/report"
)

// Implementation is a real program, as a test drives it through one run of a model
// whose states have type S. An error or a panic fails the run. Do not call t.Fatal
// in its methods, since that ends the test before the run is shortened and shown.
type Implementation[S any] interface {
	// Step does what the model did in the step that led to a cursor, and waits until that is done.
	Step(checker.Cursor[S]) error
	// Compare says how the program differs from the model at a cursor. It comes at the start, and after each step.
	Compare(checker.Cursor[S]) error
	// Close ends the run.
	Close()
}

// RunCase says which runs of a model to take. The zero value covers every transition at the default settings.
type RunCase struct {
	// Set gives values to settings, as --set does.
	Set     map[string]string
	Options checker.RunsOptions
}

// runVariable holds the one run to take, after a checksum that tells one call of Drive from the test's others.
const runVariable = "MCHECK_RUN"

// Drive takes a fresh implementation through each of the runs that "mcheck runs"
// would write, and compares it with the model after every step. start makes
// one for an initial state. A failure shows the shortest run that Drive can find
// to fail, and the command that repeats just that run.
//
// The test also fails if the model has too many states to cover, unless the limit
// is the case's own or a bound of the model.
func Drive[S any](t T, model checker.Model, c RunCase, start func(initial checker.Cursor[S]) Implementation[S]) {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	in, err := model.ConfigureWithin(ctx, c.Set, c.Options.MaxMemory)
	if err != nil {
		fail(t, model, err)
		return
	}
	failure, err := firstFailure(ctx, in, c.Options, start)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the test's deadline came before all runs were taken (go test -timeout)")
	}
	if err != nil {
		fail(t, model, err)
	} else if failure != nil {
		t.Fatalf("%s: %s", model.Name, describeFailure(t, in, failure))
	}
}

func firstFailure[S any](ctx context.Context, in *checker.Instance, o checker.RunsOptions, start func(checker.Cursor[S]) Implementation[S]) (*drive.Failure, error) {
	initial, err := checker.Start[S](in)
	if err != nil {
		return nil, err
	}
	d := &drive.Driver[S]{Initial: initial, Try: func(run []checker.Cursor[S]) (int, error) { return try(start, run) }}
	if text, chosen := strings.CutPrefix(os.Getenv(runVariable), runPrefix(in)); chosen {
		var path checker.Path
		for number := range strings.SplitSeq(text, ".") {
			i, err := strconv.Atoi(number)
			if err != nil {
				return nil, fmt.Errorf("%s must end in numbers with dots between them", runVariable)
			}
			path = append(path, i)
		}
		return d.Repeat(path)
	}
	runs, err := in.Runs(ctx, o)
	if err != nil {
		return nil, err
	}
	failure, err := d.Drive(ctx, runs.Paths)
	if failure == nil && err == nil && runs.Cause == checker.StateLimit && o.MaxStates == 0 {
		err = fmt.Errorf("no run fails, but they may not cover every transition, since the model has over %s; "+
			"make it smaller, set Options.MaxStates, or take random runs", words.Count(runs.States, "state"))
	}
	return failure, err
}

// try takes a fresh implementation through a run, and returns how many positions it came to.
func try[S any](start func(checker.Cursor[S]) Implementation[S], run []checker.Cursor[S]) (reached int, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	reached = 1
	implementation := start(run[0])
	defer implementation.Close()
	err = implementation.Compare(run[0])
	for err == nil && reached < len(run) {
		at := run[reached]
		reached++
		err = implementation.Step(at)
		if err == nil {
			err = implementation.Compare(at)
		}
	}
	return reached, err
}

func runPrefix(in *checker.Instance) string {
	setup := in.Model.Name
	for _, s := range in.Settings {
		setup += " " + s.Name + "=" + s.Value
	}
	return fmt.Sprintf("%08x:", crc32.ChecksumIEEE([]byte(setup)))
}

func describeFailure(t T, in *checker.Instance, f *drive.Failure) string {
	var text strings.Builder
	p := report.Printer{W: &text}
	where := "at the start"
	if len(f.Path) > 1 {
		where = fmt.Sprint("at step ", len(f.Path)-1)
	}
	p.Text(report.Plain, "the implementation fails "+where+":")
	p.Indented().Text(report.Plain, strings.TrimRight(f.Err.Error(), "\n"))
	p.Line()
	switch {
	case f.Flaky:
		p.Text(report.Plain, "This run failed once and then passed, so the implementation does not depend on its steps alone:")
	case f.Shortest:
		p.Text(report.Plain, "No shorter run shows it:")
	default:
		p.Text(report.Plain, "The shortest run found to show it:")
	}
	if trace, err := in.Trace(t.Context(), f.Path); err == nil {
		p.Indented().Trace(trace)
	}
	p.Line()
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Path), "[]"), " ", ".")
	p.Repeat(runVariable + "=" + runPrefix(in) + numbers + " " + testCommand(t.Name()))
	return text.String()
}
