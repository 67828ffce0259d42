//go:build !mcheck_lean

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/internal/compare"
	"mcheck/internal/report"
	"mcheck/internal/runner"
)

func compareCommand() Command {
	return Command{
		Name:    "compare",
		Usage:   "TARGET... [--vary KEY=A,B] [flags]",
		Summary: "show the verdicts of several models or settings in one table",
		About: aboutTargets + "\n\n" +
			"The table has a row for each TARGET and each combination of the varied settings. Limits apply to each row. " +
			"It exits 0 once the table is complete, whatever the verdicts.",
		Example: "mcheck compare ricart-agrawala --vary network=fifo,unordered --vary n=2,3\n" +
			"mcheck compare attempt3 ricart-agrawala --markdown",
		Graceful: true,
		Setup: func(a *App, f *Flags) Action {
			c := &compareRun{App: a}
			options(f, &c.table.Axes, "vary", "try each value of a setting: `KEY=A,B` or KEY=2..4", readAxis)
			c.request = searchFlags(f)
			f.BoolVar(&c.markdown, "markdown", false, "print the table as Markdown")
			f.JSON()
			return c.compare
		},
	}
}

func readAxis(text string) (runner.Axis, error) {
	key, list, err := assignment(text)
	if err != nil || strings.Contains(list, "=") {
		return runner.Axis{}, errors.New("must be one setting and its values, such as n=2,3")
	}
	axis := runner.Axis{Name: key}
	for value := range strings.SplitSeq(list, ",") {
		value = strings.TrimSpace(value)
		from, to, _ := strings.Cut(value, "..")
		low, errLow := strconv.ParseInt(from, 10, 32)
		high, errHigh := strconv.ParseInt(to, 10, 32)
		switch {
		case value == "":
			return axis, errors.New("one of the values is empty")
		case errLow != nil || errHigh != nil:
			axis.Values = append(axis.Values, value)
		case low > high || high-low >= runner.MaxCombinations:
			return axis, fmt.Errorf("a range must rise, and have at most %s", words.Count(runner.MaxCombinations, "value"))
		default:
			for n := low; n <= high; n++ {
				axis.Values = append(axis.Values, strconv.FormatInt(n, 10))
			}
		}
	}
	return axis, nil
}

type compareRun struct {
	*App
	request  func() (runner.Request, error)
	markdown bool
	table    compare.Table
}

// job is a check that is ready to run.
type job struct {
	runner  runner.Runner
	request runner.Request
}

func (c *compareRun) compare(ctx context.Context, targets []string) error {
	if c.markdown && c.JSON {
		return errors.New("give either --markdown or --json")
	}
	jobs, err := c.plan(ctx, targets)
	if err != nil {
		return err
	}
	for i, j := range jobs {
		if ctx.Err() != nil {
			c.Warn(fmt.Sprintf("interrupted; the table lacks %s", words.Count(len(jobs)-i, "row")))
			break
		}
		label := fmt.Sprintf("[%d/%d] %s", i+1, len(jobs), c.table.Label(j.request))
		c.table.Rows = append(c.table.Rows, c.run(ctx, j.runner, j.request, label))
	}
	switch {
	case c.JSON:
		err = c.table.JSON(c.Stdout)
	case c.markdown:
		c.print(func(p report.Printer) { c.table.Markdown(p.W) })
	default:
		c.print(c.table.Text)
	}
	for _, r := range c.table.Rows {
		if r.Err != nil {
			c.Warn(c.table.Label(r.Request) + ": " + r.Err.Error())
			c.Errs.Indented().Repeat(r.Request.Command())
			err = errors.Join(err, ExitError)
		}
	}
	return err
}

// plan returns the checks of the table, once it has found nothing wrong with any.
func (c *compareRun) plan(ctx context.Context, targets []string) (jobs []job, err error) {
	request, err := c.request()
	if err != nil {
		return nil, err
	}
	combinations, err := runner.Combinations(request.Settings, c.table.Axes)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 && len(c.Models) == 1 {
		targets = c.ModelNames()
	}
	if len(targets) == 0 {
		return nil, c.Misuse("TARGET is missing")
	}
	find := c.find
	if len(targets) == 1 {
		find = c.resolve
	}
	for i, name := range targets {
		if slices.Contains(targets[:i], name) {
			return nil, fmt.Errorf("%s is given twice", name)
		}
		t, err := find(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, settings := range combinations {
			request.Target, request.Settings, request.Stage = name, settings, runner.Validate
			if err := t.runner().Run(ctx, request).Err; err != nil {
				return nil, fmt.Errorf("%s: %w", c.table.Label(request), err)
			}
			request.Stage = runner.Search
			jobs = append(jobs, job{t.runner(), request})
		}
	}
	return jobs, nil
}
