package usermodel

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"mcheck/internal/base/files"
)

type goEnv struct{ GOMOD, GOWORK, GOVERSION string }

// join sets the tool to work in the model's module, with the library beside
// it. The user's go.mod, go.sum and go.work are only read. why says what the
// model needs a module for.
func (j *job) join(ctx context.Context, why string) error {
	j.tool.Dir = j.dir
	env, err := query[goEnv](ctx, j.tool, "env", "-json", "GOMOD", "GOWORK", "GOVERSION")
	if err != nil {
		return j.explain(err)
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return fmt.Errorf("%s %s; for that, put the model in a module (\"mcheck new DIR\" makes one)", j.target, why)
	}
	root := filepath.Dir(env.GOMOD)
	if err := j.refuseSharedLoopVariables(root); err != nil {
		return err
	}
	work, top := &modfile.WorkFile{Syntax: &modfile.FileSyntax{}}, root
	_ = work.AddGoStmt(strings.TrimPrefix(newer("go"+GoVersion(j.library), env.GOVERSION), "go"))
	var written []File
	if env.GOWORK != "" && env.GOWORK != "off" {
		top = filepath.Dir(env.GOWORK)
		theirs, err := readUp(top, filepath.Base(env.GOWORK), modfile.ParseWork)
		if err != nil {
			return j.explain(err)
		}
		copyWorkspace(work, theirs, top)
		if sums, err := os.ReadFile(env.GOWORK + ".sum"); err == nil {
			written = append(written, File{"go.work.sum", sums})
		}
	}
	_ = work.AddUse(root, "")
	_ = work.AddUse(j.libraryDir, "")
	_ = work.AddReplace(libraryPath, "v0.0.0", j.libraryDir, "")
	written = append(written, j.useVendored(work, top)...)
	j.tool.Env = append(j.tool.Env, "GOWORK="+filepath.Join(j.scratch, "go.work"))
	return unpack(j.scratch, append(written, File{"go.work", modfile.Format(work.Syntax)}))
}

// newer returns the later of a version and that of a toolchain, which may have a suffix.
func newer(goVersion, toolchain string) string {
	installed, _, _ := strings.Cut(strings.ReplaceAll(toolchain, "-", " "), " ")
	return slices.MaxFunc([]string{goVersion, installed}, version.Compare)
}

// refuseSharedLoopVariables keeps a model from meaning one thing as a file and another as a directory.
// Files that are named get today's language, but a package with C or assembly cannot be built that way.
func (j *job) refuseSharedLoopVariables(root string) error {
	module, err := Enclosing(root)
	if err != nil || !j.mixed || module.Go != nil && version.Compare("go"+module.Go.Version, "go1.22") >= 0 {
		return nil // the go command explains a bad go.mod
	}
	return fmt.Errorf("%s is for a Go before 1.22, in which the actions that a loop declares all share its variable; "+
		"raise its go line, or move the C and assembly out of %s", files.FromHere(filepath.Join(root, "go.mod")), j.target)
}

// copyWorkspace writes the workspace in dir again, with absolute paths and no copy of mcheck.
func copyWorkspace(to, from *modfile.WorkFile, dir string) {
	for _, use := range from.Use {
		path := Absolute(dir, use.Path)
		if goMod, _ := os.ReadFile(filepath.Join(path, "go.mod")); modfile.ModulePath(goMod) != libraryPath {
			_ = to.AddUse(path, "")
		}
	}
	for _, r := range from.Replace {
		if r.New.Version == "" {
			r.New.Path = Absolute(dir, r.New.Path)
		}
		if r.Old.Path != libraryPath {
			_ = to.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
	}
}

// Absolute returns a path that a go.mod or go.work in dir gives.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
