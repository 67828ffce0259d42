package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/base/files"
)

// ModelsDir is where a module's models go by default, in a module of their own.
// The go command will not install from a module that has a replace directive.
const ModelsDir = "model"

// Added says what Add has done.
type Added struct {
	Library string // the directory of the copy
	Module  string // the directory of the module that requires it
	Nested  bool   // that module lies in the one that was given
}

// Add copies the library into the module that dir lies in, and requires it in
// the module of the models, which it makes if need be. models is its directory,
// from the module's root; by default it is the root if that requires the
// library already, and else ModelsDir. Outside a module, it makes dir one.
func Add(ctx context.Context, source fs.FS, dir, models string) (Added, error) {
	library, err := usermodel.Library(source)
	if err != nil {
		return Added{}, err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return Added{}, fmt.Errorf("cannot read %s: %w", dir, files.Cause(err))
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return Added{}, err
	}
	outer, err := usermodel.Enclosing(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && models == "":
		return Added{Library: filepath.Join(dir, LibraryDir), Module: dir}, create(dir, emptyModule(library, nameFor(filepath.Base(dir))))
	case errors.Is(err, fs.ErrNotExist):
		return Added{}, fmt.Errorf("%s is not in a Go module, so leave out --models", dir)
	case err != nil:
		return Added{}, err
	case outer.Module == nil:
		return Added{}, fmt.Errorf("%s has no module line", outer.Syntax.Name)
	case models == "" && replacement(outer) != "":
		models = "."
	}
	return add(ctx, forModules(library), outer, cmp.Or(models, ModelsDir))
}

func add(ctx context.Context, library []usermodel.File, outer *modfile.File, models string) (Added, error) {
	root := filepath.Dir(outer.Syntax.Name)
	if !filepath.IsLocal(models) {
		return Added{}, fmt.Errorf("--models %s: give a directory from the module's root, %s", models, root)
	}
	added := Added{Library: filepath.Join(root, LibraryDir), Module: filepath.Join(root, models)}
	added.Nested = added.Module != root
	inner, err := moduleOfModels(library, outer, added.Module)
	if err != nil {
		return added, err
	}
	if old := replacement(inner); filepath.Base(filepath.Dir(old)) == path.Dir(LibraryDir) {
		added.Library = usermodel.Absolute(added.Module, old)
	}
	if _, err := os.Lstat(added.Library); err == nil {
		return added, fmt.Errorf("%s already exists, and is left as it is; to update it, delete it and add it again", added.Library)
	}
	tool, err := usermodel.FindTool(usermodel.GoVersion(library))
	if err != nil {
		return added, err
	}
	if err := create(added.Library, library); err != nil {
		return added, err
	}
	require(inner, library, relative(added.Module, added.Library))
	tool.Dir, tool.Env = added.Module, []string{"GOWORK=off"}
	if err := settle(ctx, tool, inner, checksums(library, root, added.Module)); err != nil {
		return added, errors.Join(fmt.Errorf("cannot add mcheck to %s:\n%w", added.Module, err), os.RemoveAll(added.Library))
	}
	return added, nil
}

// replacement returns where a module takes the library from, or "".
func replacement(m *modfile.File) string {
	if i := slices.IndexFunc(m.Replace, func(r *modfile.Replace) bool { return r.Old.Path == "mcheck" }); i >= 0 {
		return m.Replace[i].New.Path
	}
	return ""
}

// relative writes the way from one directory to another, for a go.mod.
func relative(from, to string) string {
	way, _ := filepath.Rel(from, to)
	way = filepath.ToSlash(way)
	if modfile.IsDirectoryPath(way) {
		return way
	}
	return "./" + way
}

// moduleOfModels returns the module in dir, or else a new one that can import every package of outer.
func moduleOfModels(library []usermodel.File, outer *modfile.File, dir string) (*modfile.File, error) {
	root := filepath.Dir(outer.Syntax.Name)
	inner, err := usermodel.Enclosing(dir)
	taken := fmt.Errorf("%s holds code that is not a model; name another directory for the models, as in: mcheck add --models specs", dir)
	switch {
	case err != nil || dir == root:
		return inner, err
	case filepath.Dir(inner.Syntax.Name) == dir && replacement(inner) != "":
		return inner, nil
	case inner.Syntax.Name != outer.Syntax.Name || holdsOtherCode(dir):
		return nil, taken
	}
	outerPath := outer.Module.Mod.Path
	inner = newModule(path.Join(outerPath, relative(root, dir)), library)
	_, major, _ := module.SplitPathVersion(outerPath)
	inner.AddNewRequire(outerPath, cmp.Or(module.PathMajorPrefix(major), "v0")+".0.0", false)
	_ = inner.AddReplace(outerPath, "", relative(dir, root), "")
	for _, r := range outer.Require {
		inner.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
	}
	for _, r := range outer.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			r.New.Path = relative(dir, filepath.Join(root, r.New.Path))
		}
		_ = inner.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
	}
	for _, setting := range outer.Godebug {
		_ = inner.AddGodebug(setting.Key, setting.Value)
	}
	return inner, nil
}

// holdsOtherCode reports whether a go.mod in dir would take from its module a package that does not use mcheck.
func holdsOtherCode(dir string) bool {
	usesLibrary := map[string]bool{}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".go" {
			text, _ := os.ReadFile(path)
			pkg := filepath.Dir(path)
			usesLibrary[pkg] = usesLibrary[pkg] || bytes.Contains(text, []byte(`"mcheck"`)) || bytes.Contains(text, []byte(`"mcheck/`))
		}
		return nil
	})
	for _, uses := range usesLibrary {
		if !uses {
			return true
		}
	}
	return false
}

// checksums joins the library's go.sum and those in some directories, so that no server is asked for them.
func checksums(library []usermodel.File, dirs ...string) []byte {
	text := string(usermodel.Content(library, "go.sum"))
	for _, dir := range dirs {
		sums, _ := os.ReadFile(filepath.Join(dir, "go.sum"))
		text += "\n" + string(sums)
	}
	lines := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	slices.Sort(lines)
	return []byte(strings.TrimSpace(strings.Join(slices.Compact(lines), "\n")) + "\n")
}

// settle lets the go command finish a go.mod and go.sum on copies, so that a
// failure leaves the real ones alone, and then writes them to the tool's directory.
func settle(ctx context.Context, tool usermodel.Tool, m *modfile.File, sums []byte) (err error) {
	draft, err := os.MkdirTemp("", "mcheck")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	contents := []usermodel.File{{Path: "go.sum", Data: sums}, {Path: "go.mod", Data: modfile.Format(m.Syntax)}}
	if err := create(draft, contents); err != nil {
		return err
	}
	var made trail
	defer func() {
		if err != nil {
			made.undo()
		}
	}()
	// Even with -modfile, a go.mod must mark the module's directory.
	if err := made.file(filepath.Join(tool.Dir, "go.mod"), contents[1].Data); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if _, err := tool.Run(ctx, "list", "-modfile="+filepath.Join(draft, "go.mod"), "-mod=mod", "-deps", "mcheck/..."); err != nil {
		return err
	}
	for _, f := range contents {
		data, err := os.ReadFile(filepath.Join(draft, f.Path))
		if err == nil {
			err = files.Write(filepath.Join(tool.Dir, f.Path), func(w io.Writer) error {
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

// InModule reports whether dir lies in a module, and whether that has the library.
func InModule(dir string) (inside, hasLibrary bool) {
	dir, _ = filepath.Abs(dir)
	m, err := usermodel.Enclosing(dir)
	return !errors.Is(err, fs.ErrNotExist), err == nil && replacement(m) != ""
}

// Unlisted reports whether the module in dir lies in a workspace that does not use it.
func Unlisted(dir string) bool {
	dir, _ = filepath.Abs(dir)
	work := usermodel.Workspace(dir)
	return work != nil && !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		return usermodel.Absolute(filepath.Dir(work.Syntax.Name), use.Path) == dir
	})
}
