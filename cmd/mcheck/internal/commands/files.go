package commands

import (
	"fmt"
	"io"

	"mcheck/internal/base/files"
	"mcheck/internal/cli"
	"mcheck/internal/report"
)

// readInput reads a file, or standard input for "-", and returns its name for messages.
func readInput(a *cli.App, source string, limit int64) (name, text string, err error) {
	if source != "-" {
		text, err = files.ReadText(source, limit)
		return source, text, err
	}
	text, err = files.Text(a.Env.Stdin, limit)
	if err != nil {
		err = fmt.Errorf("cannot read standard input: %w", err)
	}
	return "standard input", text, err
}

// writeOutput writes a file that the user has asked for, and says so.
func writeOutput(a *cli.App, path string, text []byte) error {
	err := files.Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
	if err == nil {
		a.Errs.Line(report.Cell{Text: "Wrote " + path + "."})
	}
	return err
}
