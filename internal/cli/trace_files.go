package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"mcheck/internal/base/files"
	"mcheck/internal/report"
	"mcheck/traces"
	"mcheck/traces/format"
	"mcheck/traces/saved"
)

// saveTrace writes a trace to each file. One that is past the limits gets only a
// warning, so that the exit status is still the verdict's.
func (a *App) saveTrace(to []traceFile, t *traces.Trace, limits format.Limits) (err error) {
	for _, file := range to {
		if t == nil {
			a.Warn("there is no counterexample or witness, so " + file.path + " was not written")
			continue
		}
		switch failure := file.write(t, limits); {
		case errors.Is(failure, format.ErrLimit):
			a.Warn(failure.Error())
		case failure != nil:
			err = errors.Join(err, failure)
		default:
			a.Errs.Line(report.Cell{Text: "Wrote " + file.path + "."})
		}
	}
	return err
}

// traceFile is a file to write a trace to, in the format that its ending asks for.
type traceFile struct {
	path   string
	format format.Format
}

func readTraceFile(path string) (traceFile, error) {
	f, err := format.For(path)
	return traceFile{path, f}, err
}

// writable reports why write would fail, or would replace the file that the trace comes from.
func (f traceFile) writable(source string) error {
	if err := Distinct(f.path, source); err != nil {
		return err
	}
	return files.Writable(f.path)
}

func (f traceFile) write(t *traces.Trace, limits format.Limits) error {
	return files.Write(f.path, func(w io.Writer) error { return f.format.WriteWithin(limits, w, t) })
}

// savedTrace reads a saved trace from a file, or from standard input if the path is "-".
func (a *App) savedTrace(path string) (*traces.Trace, error) {
	if path == "-" {
		return saved.Read(a.Env.Stdin)
	}
	return saved.ReadFile(path)
}

// WritesTraces reports whether the command has been given --trace.
func (a *App) WritesTraces() bool {
	return slices.ContainsFunc(a.passed, func(arg string) bool { return strings.HasPrefix(arg, "--trace=") })
}
