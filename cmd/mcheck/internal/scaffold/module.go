package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/format"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/base/files"
)

// LibraryDir is where a module keeps its copy of mcheck, which is published nowhere.
const LibraryDir = "third_party/mcheck"

// WriteModule writes the model, a test and a copy of the library. The test
// expects the verdicts in result or, if that is nil, that everything holds.
func (s *Start) WriteModule(dir string, result *checker.Result) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, "go.mod")); err == nil {
		return fmt.Errorf("%s already exists, and is left as it is; choose another name, or use \"mcheck add\" for a module that you have",
			filepath.Join(dir, "go.mod"))
	}
	entries, _ := os.ReadDir(dir)
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }); i >= 0 {
		return fmt.Errorf("%s already exists, and is left as it is; choose a directory with no Go files", filepath.Join(dir, entries[i].Name()))
	}
	name := nameFor(filepath.Base(absolute))
	model, err := s.Source(name)
	if err != nil {
		return err
	}
	test, err := s.test(result)
	if err != nil {
		return err
	}
	return create(dir, append(copyOf(s.library),
		usermodel.File{Path: "model.go", Data: model},
		usermodel.File{Path: "model_test.go", Data: test},
		usermodel.File{Path: "go.sum", Data: usermodel.Content(s.library, "go.sum")},
		usermodel.File{Path: "go.mod", Data: s.goMod(name)},
	))
}

func copyOf(library []usermodel.File) (copied []usermodel.File) {
	for _, f := range library {
		copied = append(copied, usermodel.File{Path: LibraryDir + "/" + f.Path, Data: f.Data})
	}
	return copied
}

// goMod gives the module a path that cannot be that of mcheck or of a standard package.
func (s *Start) goMod(name string) []byte {
	return fmt.Appendf(nil, "module example/%s-model\n\ngo %s\n\nrequire mcheck v0.0.0\n%s\nreplace mcheck => ./%s\n",
		name, usermodel.GoVersion(s.library), indirect(s.library), LibraryDir)
}

// indirect writes the library's requirements as a module that uses it must list them.
func indirect(library []usermodel.File) string {
	text := "\nrequire (\n"
	for line := range strings.Lines(string(usermodel.Content(library, "go.mod"))) {
		if path, version, ok := usermodel.Requirement(line); ok {
			text += fmt.Sprintf("\t%s %s // indirect\n", path, version)
		}
	}
	return text + ")\n"
}

const testTemplate = `package main

import (
	"testing"

	"mcheck"
	%s
)

// The properties that a Case lists as Violated must be, and the others must
// hold. For other settings, give it Set: map[string]string{"n": "3"}.
func TestModel(t *testing.T) {
	mcheck.Test(t, %s, mcheck.Case{%s})
}
`

func (s *Start) test(result *checker.Result) ([]byte, error) {
	var violated, decided []string
	var imports, fields string
	for _, j := range cmp.Or(result, &checker.Result{}).Properties {
		if j.Verdict != checker.Unknown {
			decided = append(decided, j.Name)
		}
		if j.Verdict == checker.Violated {
			violated = append(violated, j.Name)
		}
	}
	if len(violated) > 0 {
		fields = fmt.Sprintf("\nViolated: %#v,\n", violated)
	}
	if len(decided) > 0 && len(decided) < len(result.Properties) {
		imports = `"mcheck/checker"`
		fields = cmp.Or(fields, "\n") + fmt.Sprintf("// A search cannot decide the others.\nOptions: checker.Options{Properties: %#v},\n", decided)
	}
	return format.Source(fmt.Appendf(nil, testTemplate, imports, s.variable, fields))
}

// Add copies the library into the module that dir lies in, and requires it
// there. It returns the module's directory.
func Add(ctx context.Context, source fs.FS, dir string) (root string, err error) {
	library, err := usermodel.Library(source)
	if err != nil {
		return "", err
	}
	tool, err := usermodel.FindTool(usermodel.GoVersion(library))
	if err != nil {
		return "", err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return "", fmt.Errorf("cannot read %s: %w", dir, files.Cause(err))
	}
	tool.Dir, tool.Env = dir, []string{"GOWORK=off"}
	out, err := tool.Run(ctx, "env", "GOMOD")
	if err != nil {
		return "", err
	}
	goMod := strings.TrimSpace(string(out))
	if goMod == "" || goMod == os.DevNull {
		return "", fmt.Errorf("%s is not in a Go module; \"mcheck new DIR\" starts one", dir)
	}
	root = filepath.Dir(goMod)
	copied := filepath.Join(root, LibraryDir)
	if _, err := os.Lstat(copied); err == nil {
		return "", fmt.Errorf("%s already exists, and is left as it is; to update it, delete it and add it again", copied)
	}
	if err := create(root, copyOf(library)); err != nil {
		return "", err
	}
	tool.Dir = root
	if err := require(ctx, tool, library); err != nil {
		return "", errors.Join(fmt.Errorf("cannot add mcheck to %s:\n%w", goMod, err), os.RemoveAll(copied))
	}
	return root, nil
}

// require lets the go command work out go.mod and go.sum on copies, so that a
// failure leaves the real ones alone.
func require(ctx context.Context, tool usermodel.Tool, library []usermodel.File) error {
	draft, err := os.MkdirTemp("", "mcheck")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	goMod, err := os.ReadFile(filepath.Join(tool.Dir, "go.mod"))
	if err != nil {
		return err
	}
	goMod = append(goMod, indirect(library)...) // of two versions, the go command keeps the higher
	sums, _ := os.ReadFile(filepath.Join(tool.Dir, "go.sum"))
	// With the library's checksums there is no need to ask a server for them.
	lines := strings.Split(strings.ReplaceAll(string(sums)+"\n"+string(usermodel.Content(library, "go.sum")), "\r", ""), "\n")
	slices.Sort(lines)
	sums = []byte(strings.TrimSpace(strings.Join(slices.Compact(lines), "\n")) + "\n")
	if err := create(draft, []usermodel.File{{Path: "go.mod", Data: goMod}, {Path: "go.sum", Data: sums}}); err != nil {
		return err
	}
	modFile := "-modfile=" + filepath.Join(draft, "go.mod")
	if _, err := tool.Run(ctx, "mod", "edit", modFile, "-require=mcheck@v0.0.0", "-replace=mcheck=./"+LibraryDir); err != nil {
		return err
	}
	if _, err := tool.Run(ctx, "list", modFile, "-mod=mod", "-deps", "mcheck", "mcheck/models"); err != nil {
		return err
	}
	for _, name := range []string{"go.sum", "go.mod"} {
		data, err := os.ReadFile(filepath.Join(draft, name))
		if err == nil {
			err = files.Write(filepath.Join(tool.Dir, name), func(w io.Writer) error {
				_, err := w.Write(data)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
