package mcheck

import (
	"mcheck/checker"
	"mcheck/internal/cli"
)

// Main runs the mcheck command line for these models, and exits.
//
// A model of your own is a main package that calls Main with that one model.
// "mcheck check DIR" builds and runs it. Run directly, it takes the same
// commands and needs no TARGET. With several models, TARGET is the name of one.
// It then checks no other model, its source is not analysed, and it hands the
// commands that need no model to the mcheck on PATH.
//
// What a model prints to os.Stdout goes to standard error, so that it cannot
// spoil a report.
func Main(models ...checker.Model) {
	cli.Main(cli.Program{Models: models})
}
