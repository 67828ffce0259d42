package cli

import "context"

// command is one of mcheck's commands. Each has a file of its own.
type command struct {
	name    string
	usage   string // what follows the name, such as "TARGET [flags]"
	summary string // one line, for the list of commands
	about   string // more, for its own help
	example string // one or more command lines
	// graceful says that the command watches its context, and winds down when
	// that is cancelled. Any other is abandoned at a signal.
	graceful bool
	// setup declares the flags, and returns what runs once they have been read.
	setup func(a *app, f *flags) action
}

// action runs a command on its arguments. To end with a status other than 0 or
// 2 and no message, it returns an exit.
type action func(ctx context.Context, args []string) error

// commands returns the table of commands, in the order of the help.
func commands() []command {
	return []command{
		// The catalogue.
		listCommand(),
		describeCommand(),

		// Checking.
		checkCommand(),
		compareCommand(),
		gateCommand(),

		// Models of your own.
		newCommand(),
		addCommand(),

		// Drawing and replaying traces.
		renderCommand(),
		replayCommand(),

		// Stepping by hand.
		exploreCommand(),

		// Recorded histories.
		scheduleCommand(),
		cutsCommand(),

		// mcheck itself.
		versionCommand(),
		completionCommand(),
		helpCommand(),
	}
}
