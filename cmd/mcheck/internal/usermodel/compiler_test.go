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

func TestFormatsAreLeftOutOnlyUntilTheyMayBeNeeded(t *testing.T) {
	cache := t.TempDir()
	for _, c := range []struct {
		imported          string
		noTraces, without bool
	}{
		{"mcheck/checker", true, true},
		{"mcheck/traces/format", true, false},
		{"example.com/theirs", true, false},
		{"mcheck/checker", true, true},
		{"mcheck/checker", false, false},
		{"mcheck/checker", true, false},
	} {
		j := &job{Builder: Builder{NoTraces: c.noTraces}, source: source{imports: []string{"mcheck", c.imported}}, cache: cache}
		if got := j.withoutExports(); got != c.without {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
