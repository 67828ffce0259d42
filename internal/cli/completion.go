package cli

import (
	"context"
	"embed"

	"mcheck/internal/base/words"
)

//go:embed shells
var scripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() command {
	return command{
		name:    "completion",
		usage:   "bash|zsh|fish",
		summary: "print a script that lets a shell complete models, settings and properties",
		example: `eval "$(mcheck completion bash)"   # in ~/.bashrc` + "\n" +
			`eval "$(mcheck completion zsh)"    # in ~/.zshrc, after compinit` + "\n" +
			`mcheck completion fish | source    # in ~/.config/fish/config.fish`,
		setup: func(a *app, _ *flags) action { return a.completion },
	}
}

func (a *app) completion(_ context.Context, args []string) error {
	if err := a.expect(args, 1, 1, "the shell's name"); err != nil {
		return err
	}
	script, err := scripts.ReadFile("shells/mcheck." + args[0])
	if err != nil {
		return words.Unknown("shell", args[0], shells())
	}
	_, err = a.stdout.Write(script)
	return err
}
