package usermodel

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Nothing reads a model's debugging tables, which cost an eighth of the compiler's time. Inlining costs a third.
const (
	noTables   = "-dwarf=false"
	noInlining = noTables + " -l"
)

// Inlining is left out only where no search runs.
var (
	libraryOffSearch = []string{
		"mcheck", "mcheck/internal/cli", "mcheck/internal/report", "mcheck/internal/runner", "mcheck/internal/stategraph", "mcheck/internal/testsource",
		"mcheck/traces/internal/...", "mcheck/traces/dot", "mcheck/traces/html", "mcheck/traces/itf", "mcheck/traces/mermaid", "mcheck/traces/shiviz", "mcheck/traces/tikz",
	}
	othersOffSearch = []string{"encoding/xml", "flag", "os/exec", "regexp/syntax", "golang.org/x/term", "golang.org/x/text/unicode/norm"}
)

// compilerFlags returns the go command's flags that save the compiler's time. Other flags mean
// another entry in Go's cache, so a package that the user may have there keeps the usual ones.
func (j *job) compilerFlags(ctx context.Context) []string {
	if strings.Contains(j.config.GOFLAGS, "-gcflags") {
		return nil
	}
	if j.ownStandardLibrary(ctx) {
		return slices.Concat(gcflags(noTables, "all"), gcflags(noInlining, libraryOffSearch...), gcflags(noInlining, othersOffSearch...))
	}
	return slices.Concat(gcflags(noTables, libraryPath+"/...", "command-line-arguments"), gcflags(noInlining, libraryOffSearch...))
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
	own := stale() == "true" || stale(gcflags(noTables, "all")...) == "false"
	if ctx.Err() == nil {
		_ = place(path, strconv.AppendBool(nil, own)) // it is only asked for again
	}
	return own
}
