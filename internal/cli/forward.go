//go:build !mcheck_lean

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// installedCommands names the commands that use no model of the program, and that only the installed mcheck holds.
func installedCommands() []string { return []string{"new", "add", "schedule", "cuts"} }

// forward gives the command line to the installed mcheck. The error is never nil.
func (a *App) forward(ctx context.Context) error {
	const forwarded = "MCHECK_FORWARDED" // in case a model's program is itself named mcheck
	path, err := exec.LookPath("mcheck")
	if err != nil || a.Env.Getenv(forwarded) != "" {
		return fmt.Errorf("%s is a command of mcheck itself, which is not on PATH; install it", a.args[0])
	}
	cmd := exec.CommandContext(ctx, path, a.args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), forwarded+"=1"), a.Env.Stdin, a.Env.Stdout, a.Env.Stderr
	err = cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); err == nil || ran && cmd.ProcessState.Exited() {
		return exit(cmd.ProcessState.ExitCode())
	}
	return err
}
