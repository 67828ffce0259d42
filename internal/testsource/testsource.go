// Package testsource gives a Go test the analysis of source that "mcheck check"
// makes as it compiles a model.
//
// The analysis runs as a tool, once for a test program. If it rewrites a loop,
// the test is compiled and run a second time that way, and only a mistake in
// the model is taken from that run.
package testsource

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"mcheck/checker"
	_ "mcheck/checker/maporder" // so that "go mod vendor" keeps what rewritten files import
	"mcheck/internal/hazard"
	"mcheck/internal/purity/findings"
	"mcheck/internal/runner"
)

// Tool is the package of the analysis.
const Tool = "mcheck/tools/purity"

// outcomesVariable names the directory to which the second run writes the outcome of each check.
const outcomesVariable = "MCHECK_OUTCOMES"

// packageDir is where the test began, before it could move.
var packageDir, _ = os.Getwd()

// Check is a check that a test makes.
type Check struct {
	Test    string
	Model   checker.Model
	Request runner.Request
}

// Run makes the check.
func (c Check) Run(ctx context.Context) *runner.Report {
	local := runner.Local{Model: c.Model, Fingerprint: c.Request.Options.Fingerprint}
	if dir := os.Getenv(outcomesVariable); dir != "" {
		r := local.Run(ctx, c.Request)
		c.record(dir, r.Fault())
		return r
	}
	builds, rewritten, err := c.analysed()
	if err == nil {
		err = c.vet(ctx, builds, rewritten)
	}
	if err != nil && ctx.Err() == nil {
		return &runner.Report{Request: c.Request, Err: err}
	}
	if i := slices.IndexFunc(builds, func(b findings.Build) bool { return b.Hazard != "" }); i >= 0 {
		ctx = hazard.With(ctx, builds[i].Hazard)
	}
	return local.Run(ctx, c.Request)
}

// analysed returns what was found of the model's source, and the files that were rewritten.
func (c Check) analysed() ([]findings.Build, map[string][]byte, error) {
	origin := runner.OriginOf(c.Model)
	if origin.File == "" || origin.InLibrary() {
		return nil, nil, nil
	}
	report, err := analysis()
	builds := slices.DeleteFunc(slices.Clone(report.Builds), func(b findings.Build) bool {
		return b.Line != origin.Line || filepath.Base(b.File) != filepath.Base(origin.File)
	})
	if len(builds) == 0 { // such as a method's value, which has no line
		builds = report.Builds
	}
	return builds, report.Rewritten, err
}

// vet returns the mistake that the model's source shows, if any.
func (c Check) vet(ctx context.Context, builds []findings.Build, files map[string][]byte) error {
	var refusals []findings.Refusal
	rewritten := false
	for _, b := range builds {
		refusals, rewritten = append(refusals, b.Refusals...), rewritten || b.Rewritten
		if c.Request.Options.Symmetry {
			refusals = append(refusals, b.UnderSymmetry...)
		}
	}
	if len(refusals) > 0 || !rewritten || !strings.HasPrefix(c.Test, "Test") {
		return findings.Refuse(refusals)
	}
	return c.underOtherOrders(ctx, files)
}

var analysis = sync.OnceValues(func() (report findings.Report, err error) {
	entries, _ := os.ReadDir(packageDir)
	hasSource := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), "_test.go") })
	if _, err := exec.LookPath("go"); err != nil || !hasSource {
		fmt.Fprintln(os.Stderr, "mcheck: this test runs without its source or the go command, so its models' source is not analysed")
		return report, nil
	}
	ctx := context.Background()
	out, err := run(ctx, nil, "go", slices.Concat([]string{"run", Tool, packageDir}, buildFlags())...)
	if err != nil {
		// The module may not require what the tool does, but the library's own go.mod does.
		out, err = runInLibrary(ctx, err)
	}
	if err != nil {
		return report, fmt.Errorf("cannot analyse the model's source: %w", err)
	}
	err = json.Unmarshal(out, &report)
	return report, err
})

func runInLibrary(ctx context.Context, cause error) ([]byte, error) {
	library, err := run(ctx, nil, "go", "list", "-m", "-f", "{{or .Dir .Replace.Dir}}", "mcheck")
	if err != nil {
		return nil, cause
	}
	dir, err := os.MkdirTemp("", "mcheck")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	tool := filepath.Join(dir, "purity.exe")
	if _, err := run(ctx, []string{"GOWORK=off"}, "go", "build", "-C", strings.TrimSpace(string(library)), "-mod=readonly", "-buildvcs=false", "-o", tool, Tool); err != nil {
		return nil, cause
	}
	return run(ctx, nil, tool, append([]string{packageDir}, buildFlags()...)...)
}

// buildFlags returns those flags of this program's build that can change the model.
func buildFlags() (flags []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if s.Key == "-tags" || s.Key == "-ldflags" {
				flags = append(flags, s.Key+"="+s.Value)
			}
		}
	}
	return flags
}

// run returns a command's standard output. The error is all that it printed.
func run(ctx context.Context, env []string, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = packageDir, &stderr, time.Second
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w\n%s%s", err, out, &stderr)
	}
	return out, err
}
