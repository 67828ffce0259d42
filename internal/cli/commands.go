package cli

import (
	"context"
	"slices"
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
// run. It leaves out the commands that take longest to compile, such as a web server.
const LeanTag = "mcheck_lean"

// commands returns the table of commands, in the order of the help.
func (a *App) commands() []Command {
	return slices.Concat(
		[]Command{listCommand(), describeCommand(), checkCommand(), compareCommand(), renderCommand(), replayCommand(), conformCommand(), runsCommand()},
		heavyCommands(),
		a.Commands,
		[]Command{versionCommand(), completionCommand(), helpCommand()},
	)
}
