package commands

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mcheck"
	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/scaffold"
	"mcheck/internal/base/words"
	"mcheck/internal/cli"
	"mcheck/internal/report"
	"mcheck/internal/runner"
)

func newCommand() cli.Command {
	return cli.Command{
		Name:    "new",
		Usage:   "PATH [--from MODEL]",
		Summary: "start a model of your own",
		About: "If PATH ends in .go, it writes that one file, which needs no go.mod. Otherwise it writes a module with " +
			"a model, a test and a copy of mcheck's library, ready to commit. It never overwrites a file.",
		Example:  "mcheck new mine.go\nmcheck new mine.go --from attempt4\nmcheck new lock",
		Graceful: true,
		Setup: func(a *cli.App, f *cli.Flags) cli.Action {
			var from string
			cli.Option(f, &from, "from", "start from the source of the catalogue's `MODEL`", cli.AsText)
			return func(ctx context.Context, args []string) error { return start(ctx, a, args, from) }
		},
	}
}

func start(ctx context.Context, a *cli.App, args []string, from string) error {
	if err := a.Expect(args, 1, 1, "PATH"); err != nil {
		return err
	}
	if strings.TrimSpace(args[0]) == "" {
		return a.Misuse("PATH is empty")
	}
	if cli.IsDOT(args[0]) {
		return a.Misuse("new writes Go, so PATH cannot be a DOT file; write that yourself, as in: digraph { a [initial=true, holds=p]; a -> b -> a }")
	}
	var model checker.Model
	if i := slices.IndexFunc(a.Models, func(m checker.Model) bool { return strings.EqualFold(m.Name, from) }); i >= 0 {
		model = a.Models[i]
	} else if from != "" {
		return a.UnknownModel(from)
	}
	s, err := scaffold.From(mcheck.Source(), model.Name)
	if err != nil {
		return err
	}
	path := args[0]
	check := "mcheck check " + words.Command(asTarget(a, path))
	if cli.IsGoFile(path) {
		err = s.WriteFile(path)
		if err == nil {
			next(a, "Wrote "+path+". Check it with:", check)
			adviseEditor(a, filepath.Dir(path))
		}
		return err
	}
	var verdicts *checker.Result
	if from != "" {
		verdicts = runner.Local{Model: model}.Run(ctx, runner.Request{Options: checker.Options{MaxStates: 2_000_000}}).Result
	}
	err = ctx.Err()
	if err != nil {
		return err
	}
	err = s.WriteModule(path, verdicts)
	if err == nil {
		next(a, "Wrote a module in "+path+", with the model in model.go. Check it or test it with:", check, words.Command("go", "test", "-C", path))
		adviseWorkspace(a, path)
	}
	return err
}

// adviseEditor says how to let an editor find the library from a directory, unless it can already.
func adviseEditor(a *cli.App, dir string) {
	const purpose = "For completion and type errors in your editor, "
	switch inside, hasLibrary := scaffold.InModule(dir); {
	case !inside:
		next(a, purpose+"make its directory a module with:", words.Command("mcheck", "add", dir))
	case !hasLibrary:
		next(a, purpose+"keep it in the directory that this makes:", words.Command("mcheck", "add", dir))
	}
}

// adviseWorkspace says how to list a module in the go.work around it, without which "go test" refuses it.
func adviseWorkspace(a *cli.App, module string) {
	if scaffold.Unlisted(module) {
		next(a, "The module lies in a workspace, so before you test it, run:", words.Command("go", "work", "use", module))
	}
}

// asTarget keeps a path from being taken for a model of the catalogue.
func asTarget(a *cli.App, path string) string {
	if slices.ContainsFunc(a.ModelNames(), func(name string) bool { return strings.EqualFold(name, path) }) {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// next says what has been done, and which commands follow.
func next(a *cli.App, done string, commands ...string) {
	a.Out.Line(report.Cell{Text: done})
	for _, command := range commands {
		a.Out.Indented().Line(report.Cell{Text: command})
	}
}
