// Package cli is mcheck's command line: a table of commands, each in its own file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/child"
	"mcheck/internal/report"
)

// Program is what one mcheck binary holds.
type Program struct {
	// Models is the catalogue or, if there is just one, a user's own model.
	Models []checker.Model
	// Fingerprint identifies the models' code for checkpoints, such as by a hash
	// of their source. If it is empty, the running program's file stands for it.
	Fingerprint string
	// Commands are those that this program has besides the ones that work on its models.
	Commands []Command
	// Loader is nil in a program that checks only the models that it holds.
	Loader Loader
}

// Env is the world outside the command line.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// exit is an error that ends the program with this status and no message.
type exit int

// The exit statuses.
const (
	ExitOK          exit = 0
	ExitViolated    exit = 1
	ExitError       exit = 2
	ExitUnknown     exit = 3
	ExitInterrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exitFor returns the status that goes with a verdict.
func exitFor(v checker.Verdict) exit {
	switch v {
	case checker.Holds:
		return ExitOK
	case checker.Violated:
		return ExitViolated
	}
	return ExitUnknown
}

// App is one run of the command line.
type App struct {
	Program
	Env  Env
	args []string // all of them, from the command's name on
	// passed is args as a model's program gets them.
	passed []string
	// Stdout remembers its first error, which then fails the run: commands need not check.
	Stdout *output
	// Out and Errs write text for people to standard output and standard error.
	Out, Errs report.Printer
	JSON      bool // --json, for the commands that call Flags.JSON

	withMPI bool
	atExit  func(exit) exit // if set, it has the last word on the status
}

// Main runs the command line of this process, and exits.
func Main(p Program) {
	env := Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	ctx, interrupt := context.WithCancel(interruptible())
	defer interrupt()
	leave := os.Exit
	if parent := child.Attach(interrupt); parent != nil {
		env.Stdout, env.Stderr, os.Stderr = parent.Stdout, parent.Stderr, parent.Stderr
		p.Fingerprint, leave = parent.Fingerprint, parent.Exit
		if len(p.Models) != 1 {
			parent.Refuse()
		}
	}
	os.Stdout = os.Stderr // for whatever a model prints
	leave(Run(ctx, p, env, os.Args[1:]))
}

// interruptible returns a context that Ctrl-C or SIGTERM cancels. A later signal ends the process.
func interruptible() context.Context {
	// Without this a closed pipe would end the process before it had written its files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// One Ctrl-C may arrive twice: from the terminal, and passed on by a parent.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	return ctx
}

// Run runs one command line, given without the program's name, and returns its
// Exit status. Cancelling the context interrupts it.
func Run(ctx context.Context, p Program, env Env, args []string) int {
	work, stop := context.WithCancel(ctx)
	defer stop()
	a := &App{Program: p, Env: env, args: args, Stdout: &output{w: env.Stdout, broken: stop}}
	a.Out = report.Printer{W: a.Stdout, Color: a.colors(env.Stdout)}
	a.Errs = report.Printer{W: env.Stderr, Color: a.colors(env.Stderr)}

	err := a.dispatch(work)
	status, silent := errors.AsType[exit](err)
	if err != nil && !silent {
		status = ExitError
		if work.Err() == nil || !errors.Is(err, context.Canceled) {
			a.fail(err)
			a.abortRanks()
		}
	}
	if err := a.Stdout.failure(); err != nil {
		// A reader that stops early, such as head, needs no message.
		status = ExitError
		if !errors.Is(err, syscall.EPIPE) {
			a.Warn("cannot write to standard output: " + files.Cause(err).Error())
		}
	}
	if ctx.Err() != nil {
		status = ExitInterrupted
	}
	if a.atExit != nil {
		status = a.atExit(status)
	}
	return int(status)
}

// Abandonable does work that cannot watch a context, and stops waiting for it when that is cancelled.
func Abandonable(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *App) command(name string) (Command, error) {
	switch name {
	case "-h", "-help", "--help":
		name = "help"
	case "-v", "-version", "--version":
		name = "version"
	}
	var names []string
	for _, c := range a.commands() {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	if slices.Contains(a.ModelNames(), name) || IsDOT(name) || IsGoFile(name) {
		return Command{}, fmt.Errorf("a command comes first, as in: %s", words.Command("mcheck", "check", name))
	}
	return Command{}, words.Unknown("command", name, names)
}

// fail reports the error that ends a command.
func (a *App) fail(err error) {
	if a.JSON && !a.Stdout.used() {
		_ = report.WriteJSON(a.Stdout, report.Failure(err))
	}
	a.Warn(err.Error())
	fault, _ := errors.AsType[*checker.ModelError](err)
	a.Errs.Fault(fault)
}

// Warn writes a message to standard error.
func (a *App) Warn(message string) { a.Errs.Text(report.Plain, "mcheck: "+message) }

// Misuse is the error for a command line of the wrong shape.
func (a *App) Misuse(problem string) error {
	c, _ := a.command(a.args[0])
	return fmt.Errorf("%s\nusage: mcheck %s %s", problem, c.Name, c.Usage)
}

// Expect checks that there are from least to most arguments. what names the first that may be missing.
func (a *App) Expect(args []string, least, most int, what string) error {
	switch {
	case len(args) < least:
		return a.Misuse(what + " is missing")
	case len(args) > most:
		return a.Misuse(fmt.Sprintf("unexpected argument %q", args[most]))
	}
	return nil
}
