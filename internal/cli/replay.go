package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/report"
	"mcheck/traces"
	"mcheck/traces/format"
)

func replayCommand() Command {
	return Command{
		Name:    "replay",
		Usage:   "TRACE.json [TARGET] [flags]",
		Summary: "run a saved trace against the model as it is now",
		About: "TRACE.json is a file that check --trace wrote, or - for standard input. TARGET may be left out for a " +
			"model of the catalogue. The model gets the trace's settings, but for those that --set changes.\n\n" +
			"It exits 1 if the run still breaks its property (any, for a run taken by hand), 0 if it does not, 3 if that cannot be told, and 2 for " +
			"a damaged trace, another model's trace or a fault in the model.",
		Example:  "mcheck replay run.json\nmcheck replay run.json ./lock\nmcheck replay run.json --set network=fifo",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			r := &replayRun{App: a, settings: f.settings()}
			options(f, &r.traceFiles, "trace", "write the run as it goes now to `FILE`", readTraceFile)
			f.JSON()
			return r.replay
		},
	}
}

type replayRun struct {
	*App
	settings   map[string]string
	traceFiles []traceFile
}

func (r *replayRun) replay(ctx context.Context, args []string) error {
	if err := r.Expect(args, 1, 2, "the saved trace"); err != nil {
		return err
	}
	saved, t, err := r.load(ctx, args)
	if err != nil {
		return err
	}
	for _, file := range r.traceFiles {
		if err := errors.Join(file.writable(args[0]), Distinct(file.path, t.name)); err != nil {
			return err
		}
	}
	in, err := r.configure(t.Model, saved)
	if err != nil {
		return err
	}
	now, err := in.Replay(ctx, saved)
	if err != nil {
		return err
	}
	if r.JSON {
		err = report.WriteJSON(r.Stdout, report.ReplayJSON(in, saved, now))
	} else {
		r.print(func(p report.Printer) { p.Replay(in, saved, now) })
	}
	err = errors.Join(err, r.saveTrace(r.traceFiles, now.Trace, format.Limits{}))
	if err != nil {
		return err
	}
	switch {
	case now.Stands && saved.Outcome != traces.Witness:
		return ExitViolated
	case now.Unsure:
		return ExitUnknown
	}
	return nil
}

// load finds the trace and its model. A name in the trace is never taken for a path, which could run code.
func (r *replayRun) load(ctx context.Context, args []string) (saved *traces.Trace, t *target, err error) {
	if len(args) > 1 || len(r.Models) == 1 {
		t, err = r.model(ctx, args[1:])
		if err != nil {
			return nil, nil, err
		}
	}
	saved, err = r.awaitTrace(ctx, args[0])
	if err != nil {
		return nil, nil, err
	}
	if t == nil {
		local := r.builtIn(saved.Model)
		if local == nil {
			return nil, nil, r.Misuse(fmt.Sprintf("the trace is of the model %q, which is not in the catalogue, so give its TARGET", saved.Model))
		}
		t = &target{name: saved.Model, Local: *local}
	}
	if !strings.EqualFold(saved.Model, t.Model.Name) {
		return nil, nil, fmt.Errorf("the trace is of the model %q, not of %q", saved.Model, t.Model.Name)
	}
	return saved, t, nil
}

// awaitTrace is savedTrace, except that a signal ends the wait for a pipe or a terminal.
func (r *replayRun) awaitTrace(ctx context.Context, path string) (*traces.Trace, error) {
	var saved *traces.Trace
	done := make(chan error, 1)
	go func() {
		var err error
		saved, err = r.savedTrace(path)
		done <- err
	}()
	select {
	case err := <-done:
		return saved, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// configure gives the model the trace's settings, without those that it no longer has.
func (r *replayRun) configure(m checker.Model, saved *traces.Trace) (*checker.Instance, error) {
	values := map[string]string{}
	for _, s := range saved.Settings {
		values[strings.ToLower(s.Name)] = s.Value
	}
	maps.Copy(values, r.settings)
	in, refusal := m.Configure(values)
	if refusal == nil {
		return in, nil
	}
	defaults, err := m.Configure(r.settings)
	if err != nil {
		return nil, refusal
	}
	var gone []string
	for _, s := range saved.Settings {
		if !slices.ContainsFunc(defaults.Settings, func(d checker.Setting) bool { return strings.EqualFold(d.Name, s.Name) }) {
			gone = append(gone, s.Name+"="+s.Value)
			delete(values, strings.ToLower(s.Name))
		}
	}
	in, err = m.Configure(values)
	if err == nil {
		r.Warn("the model no longer has these settings of the trace: " + strings.Join(gone, " "))
	}
	return in, err
}
