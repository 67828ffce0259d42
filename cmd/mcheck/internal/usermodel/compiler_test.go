package usermodel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
)

func TestOnlyAStandardLibraryThatIsNotCachedGetsOtherFlags(t *testing.T) {
	tooltest.Path(t, "sh")
	for _, c := range []struct {
		usualStale, ownStale string
		own                  bool
	}{{"true", "true", true}, {"false", "true", false}, {"false", "false", true}} {
		dir := t.TempDir()
		script := "case $* in *-gcflags*) echo " + c.ownStale + ";; *) echo " + c.usualStale + ";; esac\n"
		if err := os.WriteFile(filepath.Join(dir, "list"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		j := &job{tool: Tool{path: "sh"}, cache: dir, libraryDir: dir} // so "go list" runs the script
		for _, when := range []string{"asked", "remembered"} {
			others := slices.ContainsFunc(j.compilerFlags(t.Context()), func(flag string) bool {
				return !strings.HasPrefix(flag, "-gcflags=mcheck") && !strings.HasPrefix(flag, "-gcflags=command-line-arguments=")
			})
			if others != c.own {
				t.Errorf("%+v, %s: flags for other packages are %v", c, when, others)
			}
			_ = os.Remove(filepath.Join(dir, "list"))
		}
	}
}
