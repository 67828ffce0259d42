package scaffold

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/testsource"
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
	return create(dir, append(emptyModule(s.library, name),
		usermodel.File{Path: "model.go", Data: model},
		usermodel.File{Path: "model_test.go", Data: test},
	))
}

// emptyModule returns a module that has only the library. Its path cannot be that of mcheck or of a standard package.
func emptyModule(library []usermodel.File, name string) []usermodel.File {
	library = forModules(library)
	module := newModule("example/"+name+"-model", library)
	require(module, library, "./"+LibraryDir)
	return append(under(LibraryDir, library),
		usermodel.File{Path: "go.sum", Data: usermodel.Content(library, "go.sum")},
		usermodel.File{Path: "go.mod", Data: modfile.Format(module.Syntax)},
	)
}

// forModules keeps of the library what models and their tests can use. That is not
// the scripts' type declarations, or the files that only mcheck's own builds ask for.
func forModules(library []usermodel.File) []usermodel.File {
	library = slices.DeleteFunc(slices.Clone(library), func(f usermodel.File) bool {
		return path.Base(f.Path) == "types.js" || bytes.HasPrefix(f.Data, []byte("//go:build mcheck_"))
	})
	library, _ = usermodel.Trim(library, testsource.Tool)
	return library
}

func newModule(path string, library []usermodel.File) *modfile.File {
	module := &modfile.File{}
	_ = module.AddModuleStmt(path)
	_ = module.AddGoStmt(usermodel.GoVersion(library))
	return module
}

// require makes a module require the library, whose copy is in dir, and what that requires.
func require(module *modfile.File, library []usermodel.File, dir string) {
	_ = module.AddRequire("mcheck", "v0.0.0")
	_ = module.AddTool(testsource.Tool) // so that "go mod tidy" and "go mod vendor" keep it
	_ = module.AddReplace("mcheck", "", dir, "")
	for _, r := range usermodel.Module(library).Require {
		module.AddNewRequire(r.Mod.Path, r.Mod.Version, true) // of two versions, the go command keeps the higher
	}
}

func under(dir string, library []usermodel.File) (copied []usermodel.File) {
	for _, f := range library {
		copied = append(copied, usermodel.File{Path: dir + "/" + f.Path, Data: f.Data})
	}
	return copied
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
	if result != nil && slices.ContainsFunc(result.Properties, func(j checker.Judgement) bool { return j.Vacuous }) {
		fields = cmp.Or(fields, "\n") + "AllowVacuous: true,\n"
	}
	if len(decided) > 0 && len(decided) < len(result.Properties) {
		imports = `"mcheck/checker"`
		fields = cmp.Or(fields, "\n") + fmt.Sprintf("// A search cannot decide the others.\nOptions: checker.Options{Properties: %#v},\n", decided)
	}
	return format.Source(fmt.Appendf(nil, testTemplate, imports, s.variable, fields))
}
