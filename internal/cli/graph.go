package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/internal/stategraph"
	"mcheck/traces"
	"mcheck/traces/format"
)

// The largest graph that --graph writes.
const graphStates, graphEdges = 10_000, 100_000

// ReadGraphFile reads the value of --graph.
func ReadGraphFile(path string) (string, error) {
	if filepath.Ext(path) != "" && !IsDOT(path) {
		return "", errors.New("the graph is written as DOT, so name a .dot file; Graphviz turns that into a picture")
	}
	return path, nil
}

func graphHelp() string {
	return "write the whole state graph, of up to " + words.Number(graphStates) + " states, to `FILE.dot`"
}

// prepareGraph does all that can refuse --graph, so that this happens before the
// search. It returns what writes the file once the trace is known.
func (c *checkRun) prepareGraph(ctx context.Context, t *target, request runner.Request) (func(*traces.Trace, format.Limits) error, error) {
	if c.graphFile == "" {
		return func(*traces.Trace, format.Limits) error { return nil }, nil
	}
	for _, file := range c.traceFiles {
		if filepath.Clean(file.path) == filepath.Clean(c.graphFile) {
			return nil, fmt.Errorf("--graph and --trace both name %s", c.graphFile)
		}
	}
	if err := errors.Join(Distinct(c.graphFile, t.name), files.Writable(c.graphFile)); err != nil {
		return nil, err
	}
	in, err := t.Model.ConfigureWithin(ctx, request.Settings, request.Options.MaxMemory)
	if err == nil {
		err = in.Validate(request.Options)
	}
	if err != nil {
		return nil, err
	}
	g, err := stateGraph(ctx, in, request.Options)
	if _, faulty := errors.AsType[*checker.ModelError](err); faulty {
		// The search may well meet the fault too, and then shows the way to it.
		return func(*traces.Trace, format.Limits) error { return err }, nil
	} else if err != nil {
		return nil, err
	}
	return func(trace *traces.Trace, limits format.Limits) error { return c.saveGraph(ctx, in, g, trace, limits) }, nil
}

var errGraphTime = errors.New("time ran out while making the state graph (--timeout)")

func stateGraph(ctx context.Context, in *checker.Instance, o checker.Options) (*checker.Graph, error) {
	g, err := in.Graph(ctx, checker.GraphLimits{States: graphStates, Edges: graphEdges, Depth: o.MaxDepth, Memory: o.MaxMemory})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = errGraphTime
	case errors.Is(err, checker.ErrMemory):
		err = errors.New("memory ran out while making the state graph (--max-memory)")
	case errors.Is(err, checker.ErrGraphTooLarge):
		err = fmt.Errorf("--graph draws up to %s states and %s steps, and this model has more\n"+
			"Make it smaller with --set, draw only its first steps with --max-depth, or draw just the counterexample with --trace FILE.dot",
			words.Number(graphStates), words.Number(graphEdges))
	}
	return g, err
}

func (c *checkRun) saveGraph(ctx context.Context, in *checker.Instance, g *checker.Graph, trace *traces.Trace, limits format.Limits) error {
	ctx = context.WithoutCancel(ctx) // an interrupted check still writes its files
	if !limits.Deadline.IsZero() {
		var cancel func()
		ctx, cancel = context.WithDeadlineCause(ctx, limits.Deadline, errGraphTime)
		defer cancel()
	}
	picture := stategraph.Picture{Instance: in, Graph: g}
	if trace != nil {
		run, err := in.Replay(ctx, trace)
		if err != nil {
			return err
		}
		picture.Path, picture.Trace = run.Path, run.Trace
	}
	if err := files.Write(c.graphFile, picture.Write); err != nil {
		return err
	}
	c.Errs.Line(report.Cell{Text: "Wrote " + c.graphFile + "."})
	return nil
}
