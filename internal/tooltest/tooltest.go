// Package tooltest finds the outside tools that some tests need.
package tooltest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Missing skips a test that cannot run here, or fails it if MCHECK_REQUIRE_TOOLS is 1.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("MCHECK_REQUIRE_TOOLS") == "1" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("skipped: this test needs %s", what)
}

// Path returns the first of the named programs that is on PATH, or calls Missing.
func Path(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or ")+" on PATH")
	return ""
}

// Run runs a program in a directory, and returns what it prints on standard
// output and on standard error. The test fails if the program does.
func Run(t testing.TB, dir, name string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Path(t, name), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, &out, &errs)
	}
	return out.String(), errs.String()
}
