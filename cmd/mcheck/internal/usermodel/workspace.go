package usermodel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type goEnv struct{ GOROOT, GOMOD, GOWORK, GOVERSION string }

type moduleVersion struct{ Path, Version string }

// workFile is the part of "go work edit -json" that matters here.
type workFile struct {
	Use     []struct{ DiskPath string }
	Replace []struct{ Old, New moduleVersion }
}

// join sets the tool to work in the model's module, with the library beside
// it. The user's go.mod, go.sum and go.work are only read.
func (j *job) join(ctx context.Context, scratch, foreign string) error {
	j.tool.Dir, j.tool.Env = j.dir, nil
	env, err := query[goEnv](ctx, j.tool, "env", "-json", "GOMOD", "GOWORK", "GOVERSION")
	if err != nil {
		return j.explain(err)
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return fmt.Errorf("%s imports %q, which is in neither the standard library nor mcheck; "+
			"to use other packages, put the model in a module (\"mcheck new DIR\" makes one)", j.target, foreign)
	}
	root, inWorkspace := filepath.Dir(env.GOMOD), env.GOWORK != "" && env.GOWORK != "off"
	if vendored, _ := os.ReadFile(filepath.Join(root, "vendor", "modules.txt")); !inWorkspace && bytes.Contains(vendored, []byte("\n"+libraryPath+"\n")) {
		j.args = append(j.args, "-mod=vendor") // it has all that it needs, and may have no other way to get it
		return nil
	}
	var theirs workFile
	if inWorkspace {
		if theirs, err = query[workFile](ctx, j.tool, "work", "edit", "-json", env.GOWORK); err != nil {
			return j.explain(err)
		}
	}
	goVersion := "go" + GoVersion(j.library)
	if installed, _, _ := strings.Cut(strings.ReplaceAll(env.GOVERSION, "-", " "), " "); version.Compare(installed, goVersion) > 0 {
		goVersion = installed
	}
	text := fmt.Sprintf("go %s\nuse %q\nreplace %s v0.0.0 => %[2]q\n%[4]s",
		goVersion[len("go"):], j.libraryDir, libraryPath, theirs.directives(filepath.Dir(env.GOWORK), root))
	work := []File{{"go.work", []byte(text)}}
	if sums, err := os.ReadFile(env.GOWORK + ".sum"); inWorkspace && err == nil {
		work = append(work, File{"go.work.sum", sums})
	}
	j.tool.Env = []string{"GOWORK=" + filepath.Join(scratch, "go.work")}
	return unpack(scratch, work)
}

// directives writes the workspace in dir again, with absolute paths, the module
// at root, and no copy of mcheck.
func (w workFile) directives(dir, root string) string {
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(dir, path)
	}
	text := fmt.Sprintf("use %q\n", root)
	for _, use := range w.Use {
		path := absolute(use.DiskPath)
		if goMod, _ := os.ReadFile(filepath.Join(path, "go.mod")); path != root && directive(goMod, "module") != libraryPath {
			text += fmt.Sprintf("use %q\n", path)
		}
	}
	for _, r := range w.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(r.New.Path)
		}
		if r.Old.Path != libraryPath {
			text += fmt.Sprintf("replace %q %s => %q %s\n", r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
	}
	return text
}

// listedPackage is the part of "go list -json" that matters here.
type listedPackage struct {
	ImportPath, Dir, DefaultGODEBUG string
	Standard                        bool
	Imports                         []string
	Module                          *struct{ GoVersion string }

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

// buildFacts is the name of the input that decides the program but is not the model's code.
const buildFacts = "\x00facts"

// inputs returns what the model is compiled from, but for the standard library and mcheck.
func (j *job) inputs(ctx context.Context) (inputs []File, err error) {
	const fields = "ImportPath,Dir,DefaultGODEBUG,Standard,Module,Imports," +
		"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedFiles"
	out, err := j.tool.Run(ctx, slices.Concat([]string{"list", "-deps", "-json=" + fields}, j.args)...)
	if err != nil {
		return nil, err
	}
	var packages []listedPackage
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listedPackage
		if err := d.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	own, facts := ownPackages(packages), ""
	for _, p := range packages {
		if p.Standard || strings.HasPrefix(p.Dir, j.libraryDir) {
			continue
		}
		code, err := j.read(p)
		if err != nil {
			return nil, err
		}
		if facts += fmt.Sprintln(p.Dir, p.Module, p.DefaultGODEBUG); own[p.ImportPath] {
			inputs = append(inputs, code...)
		} else {
			facts += digest(code)
		}
	}
	return append(inputs, File{buildFacts, []byte(facts)}), nil
}

// ownPackages returns those that the model reaches without going through mcheck.
// A package is listed after all that it imports, and the model's is the last.
func ownPackages(packages []listedPackage) map[string]bool {
	own := map[string]bool{}
	for i, p := range slices.Backward(packages) {
		if i == len(packages)-1 || own[p.ImportPath] {
			own[p.ImportPath] = true
			for _, path := range p.Imports {
				own[path] = !inLibrary(path)
			}
		}
	}
	return own
}

// read returns a package's files, but for the model's own, which have been read already.
func (j *job) read(p listedPackage) (code []File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
		if p.Dir == j.dir && Content(j.files, name) != nil {
			continue
		}
		path := filepath.Join(p.Dir, name)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		code = append(code, File{path, data})
	}
	return code, nil
}
