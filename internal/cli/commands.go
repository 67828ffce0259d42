package cli

import (
	"context"
)

// Command is one of mcheck's commands. Each has a file of its own.
type Command struct {
	Name    string
	Usage   string // what follows the name, such as "TARGET [flags]"
	Summary string // one line, for the list of commands
	About   string // more, for its own help
	Example string // one or more command lines
	// Graceful says that the command watches its context, and winds down when
	// that is cancelled. Any other is abandoned at a signal.
	Graceful bool
	// Setup declares the flags, and returns what runs once they have been read.
	Setup func(a *App, f *Flags) Action
}

// Action runs a command on its arguments. To end with a status other than 0 or
// 2 and no message, it returns an exit.
type Action func(ctx context.Context, args []string) error

// LeanTag is the build tag of a model's program that mcheck builds for itself to
// run. It holds only the commands that must run beside the model, and no help.
const LeanTag = "mcheck_lean"
