// Package commands holds what only the installed mcheck does: the commands
// that need no model, and finding models that are not in the catalogue.
package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"mcheck"
	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/dotmodel"
	"mcheck/cmd/mcheck/internal/scaffold"
	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/cli"
	"mcheck/internal/runner"
	"mcheck/models"
)

// Program returns the installed mcheck.
func Program() cli.Program {
	return cli.Program{
		Models:   models.All(),
		Commands: []cli.Command{newCommand(), addCommand(), scheduleCommand(), cutsCommand()},
		Loader:   loader{},
	}
}

// loader implements cli.Loader.
type loader struct{}

func (loader) LoadDOT(path string) (runner.Local, error) {
	model, err := dotmodel.Load(path)
	if err != nil {
		return runner.Local{}, err
	}
	source, err := os.ReadFile(path)
	return runner.Local{Model: model, Fingerprint: fmt.Sprintf("dot %x", sha256.Sum256(source))}, err
}

func (loader) Build(ctx context.Context, a *cli.App, path string, lean bool) (runner.Program, error) {
	return builderFor(a, lean).Build(ctx, path)
}

func (l loader) BuildCatalogue(ctx context.Context, a *cli.App, m checker.Model) (runner.Program, error) {
	fingerprint, _, _ := strings.Cut(l.Fingerprint(m), "\n")
	return builderFor(a, true).BuildCatalogue(ctx, m.Name, cmp.Or(fingerprint, m.Name))
}

func builderFor(a *cli.App, lean bool) usermodel.Builder {
	builder := usermodel.Builder{Source: mcheck.Source(), MPI: a.WithMPI()}
	if lean {
		builder.Tags, builder.NoTraces = []string{cli.LeanTag}, !a.WritesTraces()
	}
	if a.Columns(a.Env.Stderr) > 0 {
		builder.Slow = func() { a.Warn("compiling the library, which takes a while the first time") }
	}
	return builder
}

func (loader) Fingerprint(m checker.Model) string { return scaffold.Fingerprint(mcheck.Source(), m) }
