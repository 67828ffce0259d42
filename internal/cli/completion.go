//go:build !mcheck_lean

package cli

import (
	"context"
	"embed"

	"mcheck/internal/base/words"
)

//go:embed shells
var scripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() Command {
	return Command{
		Name:    "completion",
		Usage:   "bash|zsh|fish",
		Summary: "print a script that lets a shell complete models, settings and properties",
		Example: `eval "$(mcheck completion bash)"   # in ~/.bashrc` + "\n" +
			`eval "$(mcheck completion zsh)"    # in ~/.zshrc, after compinit` + "\n" +
			`mcheck completion fish | source    # in ~/.config/fish/config.fish`,
		Setup: func(a *App, _ *Flags) Action { return a.completion },
	}
}

func (a *App) completion(_ context.Context, args []string) error {
	if err := a.Expect(args, 1, 1, "the shell's name"); err != nil {
		return err
	}
	script, err := scripts.ReadFile("shells/mcheck." + args[0])
	if err != nil {
		return words.Unknown("shell", args[0], shells())
	}
	_, err = a.Stdout.Write(script)
	return err
}
