package commands

import (
	"context"
	"os"
	"path/filepath"

	"mcheck"
	"mcheck/cmd/mcheck/internal/scaffold"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/cli"
)

func addCommand() cli.Command {
	return cli.Command{
		Name:    "add",
		Usage:   "[DIR] [flags]",
		Summary: "let go test and your editor find mcheck's library",
		About: "It copies the library to " + scaffold.LibraryDir + " in the module that DIR lies in, and makes a module for " +
			"the models inside that one, which can import all its packages. Your own go.mod is not changed, so it can still be " +
			"installed from. Outside any module, it makes DIR one. \"mcheck check\" works without this.",
		Example:  "mcheck add\nmcheck add --models specs",
		Graceful: true,
		Setup: func(a *cli.App, f *cli.Flags) cli.Action {
			var models string
			cli.Option(f, &models, "models", "keep the models in `DIR`, from the module's root (default "+scaffold.ModelsDir+"); . is the module itself", cli.AsText)
			return func(ctx context.Context, args []string) error { return add(ctx, a, args, models) }
		},
	}
}

func add(ctx context.Context, a *cli.App, args []string, models string) error {
	if err := a.Expect(args, 0, 1, ""); err != nil {
		return err
	}
	added, err := scaffold.Add(ctx, mcheck.Source(), append(args, ".")[0], models)
	if err != nil {
		return err
	}
	module := files.FromHere(added.Module)
	done := "Added " + files.FromHere(added.Library) + " and required it in " + filepath.Join(module, "go.mod") + "; commit both. "
	if added.Nested {
		next(a, done+"Start a model with:", words.Command("mcheck", "new", filepath.Join(module, "main.go")))
		next(a, "Models are in a module of their own, which \"go test ./...\" does not enter. Test them with:", words.Command("go", "test", "-C", module, "./..."))
	} else {
		next(a, done+"Models in the module can now import it. To start a new one:", words.Command("mcheck", "new", filepath.Join(module, scaffold.ModelsDir, "main.go")))
	}
	adviseWorkspace(a, module)
	if _, err := os.Stat(filepath.Join(module, "vendor", "modules.txt")); err == nil {
		next(a, "The module is vendored, so once a package imports mcheck, run:", "go mod vendor")
	}
	return nil
}
