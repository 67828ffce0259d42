package commands

import (
	"fmt"

	"mcheck/internal/base/files"
	"mcheck/internal/cli"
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
