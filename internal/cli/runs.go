package cli

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/traces/saved"
)

func runsCommand() Command {
	return Command{
		Name:    "runs",
		Usage:   "TARGET [flags]",
		Summary: "write runs of a model, to test a program with",
		About: aboutTargets + "\n\n" +
			"Each line of the output is one trace, as check --trace FILE.json saves it. By default the runs between them take " +
			"every event of every process in each of its local states, and the shortest come first.\n\n" +
			"It exits 3 if a limit may have kept them from covering everything.",
		Example:  "mcheck runs ricart-agrawala > runs.jsonl\nmcheck runs ./lock --cover random --count 1000 --seed 7",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			r := &runsRun{App: a, request: runner.Request{Settings: f.settings()}, options: checker.RunsOptions{Cover: checker.CoverTransitions}}
			Option(f, &r.options.Cover, "cover", "`HOW` to pick the runs: transitions (default) or random", readCover)
			Option(f, &r.options.Count, "count", "write `N` random runs (default 100)", units.Count)
			Option(f, &r.options.Seed, "seed", "seed `N` for random runs (default: a new one each time)", runner.ReadSeed)
			Option(f, &r.options.MaxDepth, "max-depth", "take at most `N` steps in a run (default 100 in a random one)", units.Count)
			Option(f, &r.options.MaxStates, "max-states", "look for transitions in at most `N` states (default 1,000,000)", units.Count)
			resourceFlags(f, &r.request.Options)
			f.JSON()
			return func(ctx context.Context, args []string) error {
				if r.options.Cover == checker.CoverRandom && !f.Changed("seed") {
					r.options.Seed = rand.Uint64N(drawnSeeds)
				}
				return r.runs(ctx, args)
			}
		},
	}
}

func covers() []string {
	return []string{string(checker.CoverTransitions), string(checker.CoverRandom)}
}

func readCover(text string) (checker.Cover, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(covers(), text) {
		return "", words.Unknown("cover", text, covers())
	}
	return checker.Cover(text), nil
}

type runsRun struct {
	*App
	request runner.Request
	options checker.RunsOptions
}

func (r *runsRun) runs(ctx context.Context, args []string) error {
	t, err := r.model(ctx, args)
	if err != nil {
		return err
	}
	ctx, cancel := r.request.WithTimeout(ctx)
	defer cancel()
	r.options.MaxMemory = r.request.Options.MaxMemory
	in, err := t.Model.ConfigureWithin(ctx, r.request.Settings, r.options.MaxMemory)
	if err != nil {
		return err
	}
	runs, err := in.Runs(ctx, r.options)
	if err == nil {
		err = r.write(ctx, in, runs)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		r.fail(errors.New("time ran out before all the runs were written (--timeout)"))
	case errors.Is(err, checker.ErrMemory):
		r.fail(errors.New("memory ran out before all the runs were written (--max-memory)"))
	case err != nil:
		return err
	default:
		r.Errs.Text(report.Plain, report.RunsSummary(r.options, runs))
		if runs.Cause == "" {
			return nil
		}
	}
	return ExitUnknown
}

func (r *runsRun) write(ctx context.Context, in *checker.Instance, runs *checker.Runs) error {
	object := report.RunsJSON(in, r.options, runs)
	for trace, err := range runs.Traces(ctx) {
		var line bytes.Buffer
		if err == nil {
			err = saved.WriteLine(&line, trace)
		}
		if err != nil {
			return err
		}
		if r.JSON {
			object.Runs = append(object.Runs, line.Bytes())
		} else {
			_, _ = line.WriteTo(r.Stdout) // which keeps the error, and cancels the context
		}
	}
	if r.JSON {
		return report.WriteJSON(r.Stdout, object)
	}
	return nil
}
