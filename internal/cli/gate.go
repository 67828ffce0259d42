//go:build !mcheck_lean

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcheck/internal/base/files"
	"mcheck/internal/base/units"
	"mcheck/internal/gate"
	"mcheck/internal/runner"
)

const gateFile = "mcheck.toml"

func gateCommand() Command {
	return Command{
		Name:    "gate",
		Usage:   "[FILE] [flags]",
		Summary: "run the checks in mcheck.toml, for CI",
		About: "Each [[check]] of the file names a model, and may give settings, limits and expected verdicts:\n\n" +
			"  [[check]]\n  model = \"attempt3\"\n  set = { n = [2, 3] }\n  expect = { mutual-exclusion = \"violated\" }\n\n" +
			"It exits 0 if every verdict is as expected, 1 if one is not, 3 if one is unknown, and 2 if a check or a model is at fault. " +
			"Under GitHub Actions it also annotates each surprise and writes a job summary.",
		Example:  "mcheck gate --junit report.xml --traces traces --shard 1/4",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			g := &gateRun{App: a, runners: map[string]runner.Runner{}}
			Option(f, &g.junit, "junit", "write a JUnit report to `FILE`", AsText)
			Option(f, &g.traces, "traces", "write each violation to `DIR`, as HTML and JSON", AsText)
			Option(f, &g.result.Shard, "shard", "run share I of N: `I/N`, with I from 1", gate.ReadShard)
			Option(f, &g.workers, "workers", "search on `N` cores (default all)", units.Count)
			f.JSON()
			return g.gate
		},
	}
}

type gateRun struct {
	*App
	junit, traces string
	workers       int
	checks        []gate.Check
	runners       map[string]runner.Runner // by model, so that each is built once
	result        gate.Run
}

func (g *gateRun) gate(ctx context.Context, args []string) error {
	if err := g.Expect(args, 0, 1, ""); err != nil {
		return err
	}
	g.result.File = append(args, gateFile)[0]
	if info, err := os.Stat(g.result.File); err == nil && info.IsDir() {
		g.result.File = filepath.Join(g.result.File, gateFile)
	}
	if err := g.prepare(); err != nil {
		return err
	}
	if g.Env.Getenv("GITHUB_ACTIONS") != "true" {
		return g.runAndReport(ctx)
	}
	var log io.Writer = g.Stdout
	if g.JSON {
		log = g.Env.Stderr
	}
	resume := gate.PauseCommands(log)
	err := g.runAndReport(ctx)
	resume()
	g.result.Annotate(log, g.Env.Getenv("GITHUB_WORKSPACE"))
	return err
}

// prepare makes sure that the reports can be written.
func (g *gateRun) prepare() error {
	if g.traces != "" {
		if err := writableIn(g.traces, filepath.Join(g.traces, "trace.html")); err != nil {
			return err
		}
	}
	if g.junit == "" {
		return nil
	}
	if strings.EqualFold(filepath.Ext(g.junit), ".toml") {
		return fmt.Errorf("--junit %s: the report is XML, and would replace a gate file", g.junit)
	}
	if err := Distinct(g.junit, g.result.File); err != nil {
		return err
	}
	return writableIn(filepath.Dir(g.junit), g.junit)
}

func writableIn(dir, file string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the directory %s: %w", dir, files.Cause(err))
	}
	return files.Writable(file)
}

// runAndReport writes every report even if the gate file is bad, so that none is left from an earlier run.
func (g *gateRun) runAndReport(ctx context.Context) error {
	r, began := &g.result, time.Now()
	g.checks, r.Err = gate.Read(r.File)
	if r.Err == nil {
		g.runChecks(ctx)
	}
	r.Elapsed = time.Since(began)
	if path := g.Env.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := r.AppendSummary(path); err != nil {
			r.Err = errors.Join(r.Err, fmt.Errorf("cannot write the job summary %s: %w", path, files.Cause(err)))
		}
	}
	if g.junit != "" {
		r.Err = errors.Join(r.Err, files.Write(g.junit, r.JUnit))
	}
	if g.JSON {
		r.Err = errors.Join(r.Err, r.JSON(g.Stdout))
	} else if r.Total > 0 {
		g.print(r.Text)
	}
	if r.Err != nil {
		g.Warn(r.Err.Error())
	}
	return [...]exit{gate.Passed: ExitOK, gate.Failed: ExitViolated, gate.Broken: ExitError, gate.Unknown: ExitUnknown}[r.Status()]
}

func (g *gateRun) runChecks(ctx context.Context) {
	r := &g.result
	r.Total = len(g.checks)
	mine := r.Shard.Take(g.checks)
	width := gate.NameWidth(mine)
	for i, c := range mine {
		target := g.target(c.Model)
		if g.runners[target] == nil && ctx.Err() == nil {
			g.runners[target] = g.runner(ctx, c.Model)
		}
		m := g.meter(fmt.Sprintf("[%d/%d] %s", i+1, len(mine), c.Name))
		c.Options.Workers = g.workers
		started := time.Now()
		o := c.Run(ctx, g.runners[target], target, m.show)
		m.end()
		r.Outcomes = append(r.Outcomes, o)
		if !g.JSON && !o.Skipped() {
			o.Brief(g.Out, width)
		}
		if g.traces != "" && r.Err == nil {
			r.Err = o.SaveTraces(g.traces, time.Since(started), g.Warn)
		}
	}
}

// target returns a check's model as it would be typed in the current directory.
func (g *gateRun) target(model string) string {
	if g.builtIn(model) != nil {
		return model
	}
	return g.beside(model)
}

// beside returns a path from the gate file's directory, in a form that cannot be taken for a name.
func (g *gateRun) beside(path string) string {
	path = filepath.FromSlash(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(g.result.File), path)
	}
	if filepath.Base(path) == path && !strings.HasPrefix(path, ".") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

func (g *gateRun) runner(ctx context.Context, model string) runner.Runner {
	path := g.beside(model)
	_, err := os.Stat(path)
	if err != nil && isName(model) && g.builtIn(model) == nil {
		return runner.Broken{Err: g.UnknownModel(model)}
	}
	// A user's copy of a catalogue model must not go unchecked because the original was checked instead.
	if g.builtIn(model) != nil && isProgram(path) && !slices.ContainsFunc(g.checks, func(c gate.Check) bool { return g.target(c.Model) == path }) {
		return runner.Broken{Err: fmt.Errorf("%s is both a model of the catalogue and a directory; write \"./%[1]s\" for the directory", model)}
	}
	t, err := g.find(ctx, g.target(model))
	if err != nil {
		return runner.Broken{Err: err}
	}
	return t.runner()
}
