// Package cli is mcheck's command line: a table of commands, each in its own file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/internal/usermodel"
)

// Program is what one mcheck binary holds.
type Program struct {
	// Models is the catalogue or, if there is just one, a user's own model.
	Models []checker.Model
	// Fingerprint identifies the models' code for checkpoints, such as by a hash
	// of their source. If it is empty, the running program's file stands for it.
	Fingerprint string
	// Source is the mcheck module, for starting and compiling users' models.
	Source fs.FS
}

// Env is the world outside the command line.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// exit is an error that ends the program with this status and no message.
type exit int

const (
	exitOK          exit = 0
	exitViolated    exit = 1
	exitError       exit = 2
	exitUnknown     exit = 3
	exitInterrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exitFor returns the status that goes with a verdict.
func exitFor(v checker.Verdict) exit {
	switch v {
	case checker.Holds:
		return exitOK
	case checker.Violated:
		return exitViolated
	}
	return exitUnknown
}

// app is one run of the command line.
type app struct {
	Program
	env  Env
	args []string // all of them, from the command's name on
	// stdout remembers its first error, which then fails the run: commands need not check.
	stdout *output
	// out and errs write text for people to standard output and standard error.
	out, errs report.Printer
	json      bool // --json, for the commands that call flags.json
}

// Main runs the command line of this process, and exits.
func Main(p Program) {
	env := Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	ctx, leave := interruptible(), os.Exit
	if parent := usermodel.Attach(); parent != nil {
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
// exit status. Cancelling the context interrupts it.
func Run(ctx context.Context, p Program, env Env, args []string) int {
	work, stop := context.WithCancel(ctx)
	defer stop()
	a := &app{Program: p, env: env, args: args, stdout: &output{w: env.Stdout, broken: stop}}
	a.out = report.Printer{W: a.stdout, Color: a.colors(env.Stdout)}
	a.errs = report.Printer{W: env.Stderr, Color: a.colors(env.Stderr)}

	err := a.dispatch(work)
	status, silent := errors.AsType[exit](err)
	if err != nil && !silent {
		if status = exitError; work.Err() == nil || !errors.Is(err, context.Canceled) {
			a.fail(err)
		}
	}
	if err := a.stdout.failure(); err != nil {
		// A reader that stops early, such as head, needs no message.
		if status = exitError; !errors.Is(err, syscall.EPIPE) {
			a.warn("cannot write to standard output: " + files.Cause(err).Error())
		}
	}
	if ctx.Err() != nil {
		status = exitInterrupted
	}
	return int(status)
}

func (a *app) dispatch(ctx context.Context) error {
	if len(a.args) == 0 {
		a.overview(a.errs)
		return exitError
	}
	switch a.args[0] {
	case runner.ServeCommand:
		return a.serve(ctx)
	case completeCommand:
		return a.complete(ctx, a.args[1:])
	}
	c, err := a.command(a.args[0])
	if err != nil {
		return err
	}
	f := newFlags(a, c.name)
	run := c.setup(a, f)
	switch err := f.parse(a.args[1:]); {
	case errors.Is(err, pflag.ErrHelp):
		a.help(c)
		return nil
	case err != nil:
		return err
	case c.graceful:
		return run(ctx, f.Args())
	}
	return abandonable(ctx, func() error { return run(ctx, f.Args()) })
}

// abandonable does work that cannot watch a context, and stops waiting for it when that is cancelled.
func abandonable(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *app) command(name string) (command, error) {
	switch name {
	case "-h", "-help", "--help":
		name = "help"
	case "-v", "-version", "--version":
		name = "version"
	}
	var names []string
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	if slices.Contains(a.modelNames(), name) || isDOT(name) || isGoFile(name) {
		return command{}, fmt.Errorf("a command comes first, as in: %s", words.Command("mcheck", "check", name))
	}
	return command{}, words.Unknown("command", name, names)
}

// fail reports the error that ends a command.
func (a *app) fail(err error) {
	if a.json && !a.stdout.used() {
		_ = report.WriteJSON(a.stdout, report.Failure(err))
	}
	a.warn(err.Error())
	fault, _ := errors.AsType[*checker.ModelError](err)
	a.errs.Fault(fault)
}

// warn writes a message to standard error.
func (a *app) warn(message string) { a.errs.Text(report.Plain, "mcheck: "+message) }

// misuse is the error for a command line of the wrong shape.
func (a *app) misuse(problem string) error {
	c, _ := a.command(a.args[0])
	return fmt.Errorf("%s\nusage: mcheck %s %s", problem, c.name, c.usage)
}

// expect checks that there are from least to most arguments. what names the first that may be missing.
func (a *app) expect(args []string, least, most int, what string) error {
	switch {
	case len(args) < least:
		return a.misuse(what + " is missing")
	case len(args) > most:
		return a.misuse(fmt.Sprintf("unexpected argument %q", args[most]))
	}
	return nil
}
