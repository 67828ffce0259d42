package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/internal/runner"
	"mcheck/internal/scaffold"
)

func newCommand() command {
	return command{
		name:    "new",
		usage:   "PATH [--from MODEL]",
		summary: "start a model of your own",
		about: "If PATH ends in .go, it writes that one file, which needs no go.mod. Otherwise it writes a module with " +
			"a model, a test and a copy of mcheck's library, ready to commit. It never overwrites a file.",
		example:  "mcheck new mine.go\nmcheck new mine.go --from attempt4\nmcheck new lock",
		graceful: true,
		setup: func(a *app, f *flags) action {
			var from string
			option(f, &from, "from", "start from the source of the catalogue's `MODEL`", asText)
			return func(ctx context.Context, args []string) error { return a.start(ctx, args, from) }
		},
	}
}

func (a *app) start(ctx context.Context, args []string, from string) error {
	if err := a.expect(args, 1, 1, "PATH"); err != nil {
		return err
	}
	if strings.TrimSpace(args[0]) == "" {
		return a.misuse("PATH is empty")
	}
	if isDOT(args[0]) {
		return a.misuse("new writes Go, so PATH cannot be a DOT file; write that yourself, as in: digraph { a [initial=true, holds=p]; a -> b -> a }")
	}
	var model checker.Model
	if i := slices.IndexFunc(a.Models, func(m checker.Model) bool { return strings.EqualFold(m.Name, from) }); i >= 0 {
		model = a.Models[i]
	} else if from != "" {
		return a.unknownModel(from)
	}
	s, err := scaffold.From(a.Source, model.Name)
	if err != nil {
		return err
	}
	path := args[0]
	check := "mcheck check " + words.Command(a.asTarget(path))
	if isGoFile(path) {
		if err = s.WriteFile(path); err == nil {
			a.next("Wrote "+path+". Check it with:", check)
		}
		return err
	}
	var verdicts *checker.Result
	if from != "" {
		verdicts = runner.Local{Model: model}.Run(ctx, runner.Request{Options: checker.Options{MaxStates: 2_000_000}}).Result
	}
	if err = ctx.Err(); err != nil {
		return err
	}
	if err = s.WriteModule(path, verdicts); err == nil {
		a.next("Wrote a module in "+path+", with the model in model.go. Check it or test it with:", check, words.Command("go", "test", "-C", path))
	}
	return err
}

// asTarget keeps a path from being taken for a model of the catalogue.
func (a *app) asTarget(path string) string {
	if slices.ContainsFunc(a.modelNames(), func(name string) bool { return strings.EqualFold(name, path) }) {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// next says what has been done, and which commands follow.
func (a *app) next(done string, commands ...string) {
	a.out.Line(report.Cell{Text: done})
	for _, command := range commands {
		a.out.Indented().Line(report.Cell{Text: command})
	}
}

func addCommand() command {
	return command{
		name:    "add",
		usage:   "[DIR]",
		summary: "add mcheck's library to a Go module that you have",
		about: "It copies the library to " + scaffold.LibraryDir + " in the module that DIR lies in, and requires it in go.mod, " +
			"so that \"go test\" and your editor find it. That raises the module's Go version and requirements to mcheck's, " +
			"if they are lower. \"mcheck check\" works without this.",
		example:  "mcheck add",
		graceful: true,
		setup:    func(a *app, _ *flags) action { return a.add },
	}
}

func (a *app) add(ctx context.Context, args []string) error {
	if err := a.expect(args, 0, 1, ""); err != nil {
		return err
	}
	root, err := scaffold.Add(ctx, a.Source, append(args, ".")[0])
	if err != nil {
		return err
	}
	a.next("Added "+filepath.Join(root, scaffold.LibraryDir)+" and required it in go.mod; commit both. Start a model with:",
		"mcheck new "+filepath.Join("model", "main.go"))
	if _, err := os.Stat(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		a.next("The module is vendored, so once a package imports mcheck, run:", "go mod vendor")
	}
	return nil
}
