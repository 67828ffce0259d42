package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/runner"
)

const aboutTargets = `TARGET is a name from "mcheck list", a .go file, a Go package's directory or a .dot file.`

// Loader finds the models that a program does not hold.
type Loader interface {
	// LoadDOT reads a model from a DOT file.
	LoadDOT(path string) (runner.Local, error)
	// Build compiles a Go file or a package's directory, with LeanTag if lean is set.
	Build(ctx context.Context, a *App, path string, lean bool) (runner.Program, error)
	// BuildCatalogue compiles a model that this program holds, for a command that needs MPI.
	BuildCatalogue(ctx context.Context, a *App, m checker.Model) (runner.Program, error)
	// Fingerprint identifies the code of a model of the catalogue. It is "" for any other.
	Fingerprint(m checker.Model) string
}

// target is a TARGET once it has been found: a model in this process, or a program that holds one.
type target struct {
	name string // as the user typed it
	runner.Local
	program *runner.Remote // in place of Local, for a Go model
}

// resolve finds a command's only TARGET. In a program of one model, any spelling means that model.
func (a *App) resolve(ctx context.Context, name string) (*target, error) {
	if len(a.Models) == 1 {
		return &target{name: name, Local: *a.builtIn(a.Models[0].Name)}, nil
	}
	if a.builtIn(name) != nil && isProgram(name) {
		a.Warn(fmt.Sprintf("this is the catalogue's %s; for the directory, write ./%[1]s", name))
	}
	return a.find(ctx, name)
}

// find finds a model of this program, a DOT file, or Go source, which it builds.
func (a *App) find(ctx context.Context, name string) (*target, error) {
	t := &target{name: name}
	if local := a.builtIn(name); local != nil {
		t.Local = *local
		return t, nil
	}
	info, err := os.Stat(name)
	switch {
	case err != nil && withEnding(name) != "":
		return nil, fmt.Errorf("unknown model %q; did you mean the file %q?", name, withEnding(name))
	case err != nil && isName(name):
		return nil, a.UnknownModel(name)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, files.Cause(err))
	case a.Loader == nil:
		err = fmt.Errorf("this program checks only the models that it holds; give %s to mcheck itself", name)
	case info.IsDir() || IsGoFile(name):
		t.program = &runner.Remote{Stderr: a.Env.Stderr}
		t.program.Program, err = a.Loader.Build(ctx, a, name, a.args[0] != "explore")
	case IsDOT(name):
		t.Local, err = a.Loader.LoadDOT(name)
	default:
		err = fmt.Errorf("%s is not a model: give a name from \"mcheck list\", a .go or .dot file, or a package's directory", name)
	}
	return t, err
}

// builtIn returns this program's model of that name, or nil.
func (a *App) builtIn(name string) *runner.Local {
	for _, m := range a.Models {
		if strings.EqualFold(m.Name, name) {
			return &runner.Local{Model: m, Fingerprint: a.Fingerprint}
		}
	}
	return nil
}

// UnknownModel is the error for a name that no model has.
func (a *App) UnknownModel(name string) error {
	if near := words.Nearest(name, a.ModelNames()); near != "" {
		return fmt.Errorf("unknown model %q; did you mean %q?", name, near)
	}
	return fmt.Errorf("unknown model %q; \"mcheck list\" shows the catalogue", name)
}

// ModelNames lists the models of this program.
func (a *App) ModelNames() (names []string) {
	for _, m := range a.Models {
		names = append(names, m.Name)
	}
	return names
}

// withEnding returns the model file that a name lacks only the ending of, or "".
func withEnding(name string) string {
	for _, ending := range []string{".go", ".dot", ".gv"} {
		if _, err := os.Stat(name + ending); err == nil {
			return name + ending
		}
	}
	return ""
}

// isName reports whether a TARGET looks like a model's name rather than a path.
func isName(name string) bool { return !IsDOT(name) && !IsGoFile(name) && filepath.Base(name) == name }

// isProgram reports whether a path is a directory of Go source.
func isProgram(path string) bool {
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return IsGoFile(e.Name()) })
}

// IsGoFile reports whether a name ends as a Go file's does.
func IsGoFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".go") }

// IsDOT reports whether a name ends as a DOT file's does.
func IsDOT(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".dot") || strings.EqualFold(filepath.Ext(name), ".gv")
}

// model finds the model of a command with one TARGET, which args holds and
// which a program of one model does not need. For a Go model it runs the whole
// Command in the model's own program, and the error is that program's exit.
// So call it before printing or writing anything, in a graceful command.
func (a *App) model(ctx context.Context, args []string) (*target, error) {
	if len(args) == 0 && len(a.Models) == 1 {
		args = []string{a.Models[0].Name}
	}
	if len(args) > 1 && strings.Contains(args[1], "=") {
		return nil, a.Misuse(fmt.Sprintf("unexpected argument %q; each setting needs its own --set", args[1]))
	}
	if err := a.Expect(args, 1, 1, "TARGET"); err != nil {
		return nil, err
	}
	t, err := a.resolve(ctx, args[0])
	if err == nil && t.program != nil {
		err = a.delegate(ctx, t)
	}
	return t, err
}

// delegate runs this command line in a model's own program. The error is never nil.
func (a *App) delegate(ctx context.Context, t *target) error {
	status, err := t.program.Program.Run(ctx, a.passed, runner.Streams{Stdin: a.Env.Stdin, Stdout: a.Env.Stdout, Stderr: a.Env.Stderr})
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return exit(status)
}

// runner returns what runs the target's checks, for a command that has several.
func (t *target) runner() runner.Runner {
	if t.program != nil {
		return t.program
	}
	return t.Local
}

// run runs one check, and shows its progress under a label.
func (a *App) run(ctx context.Context, r runner.Runner, request runner.Request, label string) *runner.Report {
	m := a.meter(label)
	defer m.end()
	request.Options.Progress = m.show
	return r.Run(ctx, request)
}

// serve answers one request from the mcheck that built this program.
func (a *App) serve(ctx context.Context) error {
	var r runner.Runner = runner.Broken{Err: errors.New("its main function must give mcheck.Main exactly one model")}
	if len(a.Models) == 1 {
		r = runner.Local{Model: a.Models[0], Fingerprint: a.Fingerprint}
	}
	return runner.Serve(ctx, r, a.Env.Stdin, a.Stdout)
}
