package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/internal/dotmodel"
	"mcheck/internal/runner"
	"mcheck/internal/usermodel"
)

// target is a TARGET once it has been found: a model in this process, or a program that holds one.
type target struct {
	name string // as the user typed it
	runner.Local
	program *runner.Remote // in place of Local, for a Go model
}

// resolve finds a command's only TARGET. In a program of one model, any spelling means that model.
func (a *app) resolve(ctx context.Context, name string) (*target, error) {
	if len(a.Models) == 1 {
		return &target{name: name, Local: *a.builtIn(a.Models[0].Name)}, nil
	}
	if a.builtIn(name) != nil && isProgram(name) {
		a.warn(fmt.Sprintf("this is the catalogue's %s; for the directory, write ./%[1]s", name))
	}
	return a.find(ctx, name)
}

// find finds a model of this program, a DOT file, or Go source, which it builds.
func (a *app) find(ctx context.Context, name string) (*target, error) {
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
		return nil, a.unknownModel(name)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, files.Cause(err))
	case info.IsDir() || isGoFile(name):
		t.program, err = a.build(ctx, name)
	case isDOT(name):
		t.Local, err = loadDOT(name)
	default:
		err = fmt.Errorf("%s is not a model: give a name from \"mcheck list\", a .go or .dot file, or a package's directory", name)
	}
	return t, err
}

// builtIn returns this program's model of that name, or nil.
func (a *app) builtIn(name string) *runner.Local {
	for _, m := range a.Models {
		if strings.EqualFold(m.Name, name) {
			return &runner.Local{Model: m, Fingerprint: a.Fingerprint}
		}
	}
	return nil
}

func (a *app) unknownModel(name string) error {
	if near := words.Nearest(name, a.modelNames()); near != "" {
		return fmt.Errorf("unknown model %q; did you mean %q?", name, near)
	}
	return fmt.Errorf("unknown model %q; \"mcheck list\" shows the catalogue", name)
}

func (a *app) modelNames() (names []string) {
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
func isName(name string) bool { return !isDOT(name) && !isGoFile(name) && filepath.Base(name) == name }

// isProgram reports whether a path is a directory of Go source.
func isProgram(path string) bool {
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isGoFile(e.Name()) })
}

func isGoFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".go") }

func isDOT(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".dot") || strings.EqualFold(filepath.Ext(name), ".gv")
}

func loadDOT(path string) (runner.Local, error) {
	model, err := dotmodel.Load(path)
	if err != nil {
		return runner.Local{}, err
	}
	source, err := os.ReadFile(path)
	return runner.Local{Model: model, Fingerprint: fmt.Sprintf("dot %x", sha256.Sum256(source))}, err
}

// build compiles a user's Go model, and returns its program.
func (a *app) build(ctx context.Context, path string) (*runner.Remote, error) {
	builder := usermodel.Builder{Source: a.Source}
	if a.columns(a.env.Stderr) > 0 {
		builder.Slow = func() { a.warn("compiling the library, which takes a while the first time") }
	}
	p, err := builder.Build(ctx, path)
	if err != nil {
		return nil, err
	}
	return &runner.Remote{Path: p.Path, Stderr: a.env.Stderr, Watch: p.Run}, nil
}

// model finds the model of a command with one TARGET, which args holds and
// which a program of one model does not need. For a Go model it runs the whole
// command in the model's own program, and the error is that program's exit.
// So call it before printing or writing anything, in a graceful command.
func (a *app) model(ctx context.Context, args []string) (*target, error) {
	if len(args) == 0 && len(a.Models) == 1 {
		args = []string{a.Models[0].Name}
	}
	if len(args) > 1 && strings.Contains(args[1], "=") {
		return nil, a.misuse(fmt.Sprintf("unexpected argument %q; each setting needs its own --set", args[1]))
	}
	if err := a.expect(args, 1, 1, "TARGET"); err != nil {
		return nil, err
	}
	t, err := a.resolve(ctx, args[0])
	if err == nil && t.program != nil {
		err = a.delegate(ctx, t)
	}
	return t, err
}

// delegate runs this command line in a model's own program. The error is never nil.
func (a *app) delegate(ctx context.Context, t *target) error {
	cmd := exec.CommandContext(ctx, t.program.Path, a.args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = t.program.Env, a.env.Stdin, a.env.Stdout, a.env.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // on Windows, the console tells it
	status, err := t.program.Watch(cmd)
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
func (a *app) run(ctx context.Context, r runner.Runner, request runner.Request, label string) *runner.Report {
	m := a.meter(label)
	defer m.end()
	request.Options.Progress = m.show
	return r.Run(ctx, request)
}

// serve answers one request from the mcheck that built this program.
func (a *app) serve(ctx context.Context) error {
	var r runner.Runner = runner.Broken{Err: errors.New("its main function must give mcheck.Main exactly one model")}
	if len(a.Models) == 1 {
		r = runner.Local{Model: a.Models[0], Fingerprint: a.Fingerprint}
	}
	return runner.Serve(ctx, r, a.env.Stdin, a.stdout)
}
