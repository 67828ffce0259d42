//go:build !mcheck_lean

package cli

import (
	"context"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/traces/format"
	"mcheck/traces/text"
)

func renderCommand() Command {
	return Command{
		Name:    "render",
		Usage:   "TRACE.json [-o FILE]",
		Summary: "draw a saved trace in another format",
		About: "TRACE.json is a file that check --trace wrote, or - for standard input. The model is not needed. " +
			"Without -o the trace goes to standard output, as text unless --format says otherwise.\n\n" +
			"The ending of FILE picks its format: .txt .json .itf.json .svg .html .tex .mmd .dot .shiviz",
		Example: "mcheck render run.json -o run.svg -o run.html\nmcheck render run.json --format mermaid",
		Setup: func(a *App, f *Flags) Action {
			r := &renderRun{App: a}
			options(f, &r.outputs, "output,o", "write the trace to `FILE`", readTraceFile)
			Option(f, &r.printed, "format", "print the trace in the format `NAME`: "+strings.Join(formatNames(), ", "), readFormat)
			return r.render
		},
	}
}

type renderRun struct {
	*App
	outputs []traceFile
	printed format.Format
}

func (r *renderRun) render(_ context.Context, args []string) error {
	if err := r.Expect(args, 1, 1, "the saved trace"); err != nil {
		return err
	}
	if r.printed.Write != nil && len(r.outputs) > 0 {
		return r.Misuse("--format is for standard output; with -o, the file's ending picks the format")
	}
	for _, file := range r.outputs {
		if err := file.writable(args[0]); err != nil {
			return err
		}
	}
	t, err := r.savedTrace(args[0])
	switch {
	case err != nil:
		return err
	case r.printed.Write != nil:
		return r.printed.Write(r.Stdout, t)
	case len(r.outputs) == 0:
		return text.Write(r.Stdout, t, text.Options{Heading: true, Color: r.Out.Color})
	}
	for _, file := range r.outputs {
		if err := file.write(t, format.Limits{}); err != nil {
			return err
		}
		r.Errs.Line(report.Cell{Text: "Wrote " + file.path + "."})
	}
	return nil
}

func formatNames() (names []string) {
	for _, f := range format.All() {
		names = append(names, f.Name)
	}
	return names
}

// readFormat finds a format by its name or its ending.
func readFormat(name string) (format.Format, error) {
	for _, f := range format.All() {
		if strings.EqualFold(name, f.Name) || strings.EqualFold(strings.TrimPrefix(name, "."), f.Ending[1:]) {
			return f, nil
		}
	}
	return format.Format{}, words.Unknown("format", name, formatNames())
}
