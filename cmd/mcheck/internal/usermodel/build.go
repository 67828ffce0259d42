// Package usermodel compiles a user's model against the library that mcheck
// carries, and watches over the program while it runs.
//
// A model that imports only the standard library and mcheck is compiled on its
// own, whatever module it lies in. Any other is compiled in a workspace that
// joins its module to the library. Programs are kept under a hash of all that
// went into them.
package usermodel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/internal/base/files"
)

const libraryPath = "mcheck"

// Program is a compiled model.
type Program struct {
	Path string
	// Fingerprint identifies the model's own code, without the library's.
	Fingerprint string

	target, library string
}

// Builder compiles models.
type Builder struct {
	// Source is the mcheck module.
	Source fs.FS
	// Slow, if set, is called before a compilation that includes the library, which takes a while.
	Slow func()
}

// job is the compilation of one model.
type job struct {
	Builder
	*source
	tool       Tool
	cache      string
	library    []File
	libraryDir string
	args       []string // the flags and the package for "go build" and "go list"
}

// Build returns the program of a Go file or a package's directory.
func (b Builder) Build(ctx context.Context, target string) (*Program, error) {
	j := &job{Builder: b}
	var err error
	if j.source, err = readSource(target); err != nil {
		return nil, err
	}
	if j.library, err = Library(b.Source); err != nil {
		return nil, err
	}
	if j.tool, err = FindTool(GoVersion(j.library)); err != nil {
		return nil, err
	}
	if j.cache, err = cacheDir(); err != nil {
		return nil, err
	}
	j.libraryDir = filepath.Join(j.cache, "library", digest(j.library))
	// Only a model that needs nothing but its own Go files is ever kept under this name.
	if p := j.program(nil); use(p.Path) {
		return p, nil
	}
	return j.build(ctx)
}

// program names the program that comes of the model's files and these other inputs.
func (j *job) program(inputs []File) *Program {
	all := slices.Concat(j.files, inputs)
	name := digest(all, append(j.tool.identity(), j.libraryDir, j.dir)...)
	if hostOS == "windows" {
		name += ".exe"
	}
	code := slices.DeleteFunc(all, func(f File) bool { return f.Path == buildFacts })
	return &Program{Path: filepath.Join(j.cache, "programs", name), Fingerprint: Fingerprint(code...), target: j.target, library: j.libraryDir}
}

func (j *job) build(ctx context.Context) (*Program, error) {
	first := !use(j.libraryDir)
	scratch := filepath.Join(j.cache, "programs", randomName())
	defer os.RemoveAll(scratch)
	if err := cmp.Or(os.MkdirAll(scratch, 0o700), unpack(j.libraryDir, j.library)); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w; set MCHECK_CACHE to another directory", j.cache, files.Cause(err))
	}
	listed, err := j.plan(ctx, scratch)
	if err != nil {
		return nil, err
	}
	if first && j.Slow != nil {
		j.Slow()
	}
	list := func() (*Program, error) {
		if !listed {
			return j.program(nil), nil
		}
		inputs, err := j.inputs(ctx)
		return j.program(inputs), err
	}
	p, err := list()
	if err != nil || use(p.Path) {
		return p, j.explain(err)
	}
	built := filepath.Join(scratch, filepath.Base(p.Path))
	if _, err := j.tool.Run(ctx, slices.Concat([]string{"build", "-o", built, "-buildmode=default", "-ldflags=-s -w"}, j.args)...); err != nil {
		return nil, j.explain(err)
	}
	if after, err := list(); err != nil || after.Path != p.Path {
		return nil, fmt.Errorf("a file of %s changed while it was being compiled; try again", j.target)
	}
	if err := os.Rename(built, p.Path); err != nil && !use(p.Path) {
		return nil, err
	}
	prune(filepath.Dir(p.Path), 20)
	prune(filepath.Dir(j.libraryDir), 3)
	return p, nil
}

// plan sets the tool and its arguments. It reports whether the model has inputs
// besides its own files, which the go command must then list.
func (j *job) plan(ctx context.Context, scratch string) (listed bool, err error) {
	j.tool.Dir, j.tool.Env = j.libraryDir, []string{"GOWORK=off"}
	env, err := query[goEnv](ctx, j.tool, "env", "-json", "GOROOT")
	if err != nil {
		return false, j.explain(err)
	}
	overlay, err := j.overlay(scratch)
	if err != nil {
		return false, err
	}
	// Flags given here win over those in GOFLAGS.
	j.args = []string{"-overlay", overlay, "-mod=readonly", "-modfile=", "-buildvcs=false", "-trimpath=false"}
	foreign := slices.IndexFunc(j.imports, func(path string) bool {
		_, err := os.Stat(filepath.Join(env.GOROOT, "src", path))
		return err != nil && !inLibrary(path)
	})
	switch {
	case foreign >= 0:
		err = j.join(ctx, scratch, j.imports[foreign])
	case !slices.Contains(j.imports, libraryPath):
		err = errNoMain(j.target)
	}
	if foreign >= 0 && j.whole {
		j.args = append(j.args, ".")
		return true, err
	}
	for _, f := range j.files {
		j.args = append(j.args, filepath.Join(j.dir, f.Path))
	}
	return foreign >= 0 || slices.Contains(j.imports, "embed"), err
}

// overlay makes the go command compile the text that was read and hashed,
// whatever the encoding of its files and whatever happens to them meanwhile.
func (j *job) overlay(scratch string) (path string, err error) {
	replace := map[string]string{}
	j.tool.originals = map[string]string{}
	for _, f := range j.files {
		original, copied := filepath.Join(j.dir, f.Path), filepath.Join(scratch, f.Path)
		replace[original], j.tool.originals[copied] = copied, original
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return "", err
	}
	return filepath.Join(scratch, "overlay.json"), unpack(scratch, append([]File{{"overlay.json", data}}, j.files...))
}

func errNoMain(target string) error {
	return fmt.Errorf("%s never calls mcheck.Main, so nothing was checked; import \"mcheck\" and write: func main() { mcheck.Main(model) }", target)
}

// explain adds advice to what the go command said.
func (j *job) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	text, advice := err.Error(), ""
	siblings, _ := filepath.Glob(filepath.Join(j.dir, "*.go"))
	switch {
	case strings.Contains(text, "function main is undeclared"):
		return errNoMain(j.target)
	case strings.Contains(text, "requires go >=") || strings.Contains(text, "invalid go version"):
		return fmt.Errorf("the Go toolchain is too old for %s; mcheck needs %s or later, from https://go.dev/dl\n%w", j.target, GoVersion(j.library), err)
	case strings.Contains(text, "GOPROXY=off") || strings.Contains(text, "dial tcp"):
		return fmt.Errorf("cannot download the modules that %s needs; go online once, and from then on it works offline\n%w", j.target, err)
	case !j.whole && len(siblings) > 1 && strings.Contains(text, "undefined: "):
		advice = "\nIf the model is spread over several files, give their directory."
	}
	return fmt.Errorf("%s does not compile:\n%w%s", j.target, err, advice)
}
