// Package usermodel compiles a user's model against the library that mcheck
// carries, and watches over the program while it runs.
//
// A model that imports only the standard library and mcheck is compiled on its
// own, whatever module it lies in. Any other is compiled in a workspace that
// joins its module to the library. Programs are kept under a hash of all that
// went into them.
package usermodel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/files"
	"mcheck/internal/mpi"
)

const libraryPath = "mcheck"

// Program is a compiled model.
type Program struct {
	Path string
	// Fingerprint identifies the model's own code, without the library's.
	Fingerprint string

	target, library string
	mpi             bool
	env             []string // on top of this process's environment
}

// Builder compiles models.
type Builder struct {
	// Source is the mcheck module.
	Source fs.FS
	// Tags are build tags, besides the user's.
	Tags []string
	// Slow, if set, is called before a compilation that includes the library, which takes a while.
	Slow func()
	// MPI has the program built against the one that is installed.
	MPI bool
	// NoTraces says that the command writes no trace, so that the program may do without most formats.
	NoTraces bool

	analysed bool // the model is known to be a function of its state
}

// job is the compilation of one model.
type job struct {
	Builder
	source
	tool         Tool
	config       config
	cgo          []string // the go command's environment for MPI
	cache        string
	scratch      string
	library      []File
	libraryDir   string
	overlay      map[string][]byte // what the go command reads in place of these files
	flags, named []string          // for "go build" and "go list": the flags, and the package or its files
}

// Build returns the program of a Go file or a package's directory.
func (b Builder) Build(ctx context.Context, target string) (*Program, error) {
	j := &job{Builder: b, source: source{target: target}, overlay: map[string][]byte{}}
	var err error
	j.library, err = Library(b.Source)
	if err != nil {
		return nil, err
	}
	if b.MPI {
		if err := j.findMPI(ctx); err != nil {
			return nil, err
		}
	}
	j.tool, err = FindTool(GoVersion(j.library))
	if err != nil {
		return nil, err
	}
	j.cache, err = cacheDir()
	if err != nil {
		return nil, err
	}
	j.libraryDir = filepath.Join(j.cache, "library", digest(j.library))
	if err := j.configure(ctx); err != nil {
		return nil, err
	}
	if err := j.read(j.config); err != nil {
		return nil, err
	}
	if j.withoutExports() {
		j.Tags = append(slices.Clone(j.Tags), noExportsTag)
	}
	// Only a model that needs nothing but its own Go files is ever kept under this name.
	if p := j.program(nil); use(p.Path) {
		return p, nil
	}
	if b.MPI {
		return j.buildOnce(ctx)
	}
	return j.build(ctx)
}

// program names the program that comes of the model's files and these other inputs.
func (j *job) program(inputs []File) *Program {
	all := slices.Concat(j.files, inputs)
	if j.config.linksItsOwnWay() {
		all = append(all, File{"GOFLAGS", []byte(j.config.GOFLAGS)})
	}
	name := digest(all, slices.Concat(j.tool.identity(), j.Tags, j.cgo, []string{j.libraryDir, j.dir, strconv.FormatBool(j.mixed)})...)
	if hostOS == "windows" {
		name += ".exe"
	}
	code := slices.DeleteFunc(all, func(f File) bool { return f.Path == buildFacts })
	p := &Program{Path: filepath.Join(j.cache, "programs", name), Fingerprint: Fingerprint(code...), target: j.target, library: j.libraryDir, mpi: j.MPI}
	if j.MPI {
		p.env = []string{mpi.LibraryVariable + "=" + filepath.Base(j.libraryDir)}
	}
	return p
}

func (j *job) unpackLibrary() error {
	library, _ := Trim(j.library)
	if err := unpack(j.libraryDir, library); err != nil {
		return j.unwritable(err)
	}
	return nil
}

func (j *job) unwritable(err error) error {
	return fmt.Errorf("cannot write to %s: %w; set MCHECK_CACHE to another directory", j.cache, files.Cause(err))
}

func (j *job) build(ctx context.Context) (*Program, error) {
	compiled := filepath.Join(j.libraryDir, ".compiled")
	j.scratch = filepath.Join(j.cache, "programs", randomName())
	defer os.RemoveAll(j.scratch)
	if err := os.MkdirAll(j.scratch, 0o700); err != nil {
		return nil, j.unwritable(err)
	}
	if err := j.unpackLibrary(); err != nil {
		return nil, err
	}
	use(j.libraryDir)
	listed, err := j.plan(ctx)
	if err != nil {
		return nil, err
	}
	if !use(compiled) && j.Slow != nil {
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
	asRead := maps.Clone(j.overlay)
	if err := j.analyse(ctx, p); err != nil {
		return nil, err
	}
	built := filepath.Join(j.scratch, filepath.Base(p.Path))
	if _, err := j.tool.Run(ctx, slices.Concat([]string{"build", "-o", built}, j.flags, j.named)...); err != nil {
		return nil, j.explain(err)
	}
	j.overlay = asRead // a rewritten file imports more, which reorders the list
	if err := j.writeOverlay(); err != nil {
		return nil, err
	}
	if after, err := list(); err != nil || after.Path != p.Path {
		return nil, fmt.Errorf("a file of %s changed while it was being compiled; try again", j.target)
	}
	if err := os.Rename(built, p.Path); err != nil && !use(p.Path) {
		return nil, err
	}
	_ = place(compiled, []byte("yes"))
	prune(filepath.Dir(p.Path), 20)
	prune(filepath.Dir(j.libraryDir), 3)
	return p, nil
}

// plan sets the tool and its arguments. It reports whether the model has inputs
// besides its own files, which the go command must then list.
func (j *job) plan(ctx context.Context) (listed bool, err error) {
	j.tool.Env = slices.Concat(j.config.environment(), compilerEnvironment(), j.cgo)
	foreign := slices.IndexFunc(j.imports, j.isForeign)
	switch {
	case foreign >= 0:
		err = j.join(ctx, fmt.Sprintf("imports %q, which is in neither the standard library nor mcheck", j.imports[foreign]))
	case !slices.Contains(j.imports, libraryPath):
		err = errNoMain(j.target)
	case j.mixed:
		err = j.join(ctx, "has files of C or assembly")
	default:
		j.tool.Dir, j.tool.Env = j.libraryDir, append(j.tool.Env, "GOWORK=off")
	}
	if err != nil {
		return false, err
	}
	// The go command compiles the text that was read and hashed, whatever the
	// encoding of its files and whatever happens to them meanwhile.
	for _, f := range j.files {
		path := filepath.Join(j.dir, f.Path)
		j.overlay[path], j.named = f.Data, append(j.named, path)
	}
	if j.mixed {
		j.named = []string{"."}
	}
	j.flags = slices.Concat(j.config.flags(j.Tags), j.compilerFlags(ctx), []string{"-overlay", filepath.Join(j.scratch, "overlay.json")})
	return foreign >= 0 || j.mixed || slices.Contains(j.imports, "embed") || slices.Contains(j.imports, "C"), j.writeOverlay()
}

// isForeign reports whether a package is in neither the standard library nor mcheck.
func (j *job) isForeign(path string) bool {
	_, err := os.Stat(filepath.Join(j.config.GOROOT, "src", path))
	return err != nil && !inLibrary(path) && path != "C"
}

func (j *job) writeOverlay() error {
	var copies []File
	replace := map[string]string{}
	j.tool.originals = map[string]string{}
	for original, data := range j.overlay {
		name := digest(nil, original) + "/" + filepath.Base(original)
		copied := filepath.Join(j.scratch, filepath.FromSlash(name))
		replace[original], j.tool.originals[copied], copies = copied, original, append(copies, File{name, data})
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return err
	}
	return unpack(j.scratch, append(copies, File{"overlay.json", data}))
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
	case slices.Contains(j.imports, "C") && !j.config.CgoEnabled && !j.MPI:
		advice = "\nA file imports \"C\", and cgo is off. It needs a C compiler, and CGO_ENABLED=1."
	case !j.whole && len(siblings) > 1 && strings.Contains(text, "undefined: "):
		advice = "\nIf the model is spread over several files, give their directory."
	}
	return fmt.Errorf("%s does not compile:\n%w%s", j.target, err, advice)
}
