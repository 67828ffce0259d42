package usermodel

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcheck/internal/base/machine"
)

// The compiler's flags.
const (
	// noTables leaves out the debugging tables, which nothing reads and which cost an eighth of the time.
	noTables = "-dwarf=false"
	// oneThread is cheaper still, and as quick while other packages keep the other cores busy.
	oneThread = noTables + " -c=1"
	// noInlining saves a third of the rest.
	noInlining = oneThread + " -l"
)

var (
	// No search runs in these. They must also instantiate no generic function that a search or a model may
	// use, such as slices.Sort: the linker keeps one copy of each, and might keep the one without inlining.
	offSearch = []string{"github.com/google/go-cmp/...", "golang.org/x/sys/unix", "golang.org/x/term"}
	// All else waits for these, so they get every core.
	libraryAwaited = []string{"mcheck/checker/internal/layer/network", "command-line-arguments"}
)

// compilerFlags returns the go command's flags that save the compiler's time. Other flags mean
// another entry in Go's cache, so a package that the user may have there keeps the usual ones.
func (j *job) compilerFlags(ctx context.Context) []string {
	if strings.Contains(j.config.GOFLAGS, "-gcflags") {
		return nil
	}
	library := slices.Concat(gcflags(oneThread, libraryPath+"/..."), gcflags(noTables, libraryAwaited...))
	if j.ownStandardLibrary(ctx) {
		return append(othersFlags(), library...)
	}
	return library
}

// othersFlags is for the standard library and the dependencies.
func othersFlags() []string {
	return slices.Concat(gcflags(oneThread, "all"), gcflags(noInlining, offSearch...), gcflags(noTables, "runtime"))
}

// compilerEnvironment has the compiler collect garbage only in a large package, which saves time for a few hundred megabytes.
func compilerEnvironment() []string {
	limit := strconv.FormatInt(min(1<<30, machine.SpareMemory()/2), 10)
	return []string{"GOGC=" + cmp.Or(os.Getenv("GOGC"), "1200"), "GOMEMLIMIT=" + cmp.Or(os.Getenv("GOMEMLIMIT"), limit)}
}

// gcflags sets the compiler's flags for some patterns of packages. The last that matches a package wins.
func gcflags(value string, patterns ...string) (flags []string) {
	for _, pattern := range patterns {
		flags = append(flags, "-gcflags="+pattern+"="+value)
	}
	return flags
}

// ownStandardLibrary reports whether the standard library is to be compiled with mcheck's flags:
// if Go's cache lacks the usual one, or has mcheck's already.
func (j *job) ownStandardLibrary(ctx context.Context) bool {
	const trusted = 24 * time.Hour // Go's cache drops what five days have not used
	path := j.configPath() + ".std"
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < trusted {
		if text, err := os.ReadFile(path); err == nil {
			return string(text) == "true"
		}
	}
	tool := j.tool
	tool.Dir, tool.Env = j.libraryDir, append(slices.Clone(tool.Env), "GOWORK=off")
	stale := func(flags ...string) string {
		out, _ := tool.Run(ctx, slices.Concat([]string{"list", "-f", "{{.Stale}}"}, j.config.flags(j.Tags), flags, []string{"runtime"})...)
		return strings.TrimSpace(string(out)) // the build will say what is wrong
	}
	own := stale() == "true" || stale(othersFlags()...) == "false"
	if ctx.Err() == nil {
		_ = place(path, strconv.AppendBool(nil, own)) // it is only asked for again
	}
	return own
}

// noExportsTag leaves all formats but text and JSON out of package format.
const noExportsTag = "mcheck_noexports"

// withoutExports reports whether the program can do without those formats. Once a command
// has needed them, every program in the cache gets them, so that an edit is compiled only once.
func (j *job) withoutExports() bool {
	needed := filepath.Join(j.cache, "exports")
	if !j.NoTraces && !use(needed) {
		_ = place(needed, []byte("yes")) // or else there are two programs
	}
	mayWriteTraces := func(path string) bool { return path == libraryPath+"/traces/format" || j.isForeign(path) }
	return j.NoTraces && !use(needed) && !slices.ContainsFunc(j.imports, mayWriteTraces)
}
