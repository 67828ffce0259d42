package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcheck/cmd/mcheck/internal/commands"
	"mcheck/internal/cli"
	"mcheck/internal/gate"
	"mcheck/internal/tooltest"
	"mcheck/models"
)

// readJUnit returns what Python's junitparser finds in a report.
func readJUnit(t *testing.T, dir, file string) string {
	t.Helper()
	const script = `
import sys, junitparser
for suite in junitparser.JUnitXml.fromfile(sys.argv[1]):
    claimed = (suite.tests, suite.failures, suite.errors)
    suite.update_statistics()
    assert claimed == (suite.tests, suite.failures, suite.errors), claimed
    print("tests=%d failures=%d errors=%d" % claimed)
    for case in suite:
        print(case.name, *[x for r in case.result for x in (type(r).__name__, r.message, r.text)], sep="|")
`
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(t.Context(), python, "-c", "import junitparser").Run() == nil {
			stdout, _ := tooltest.Run(t, dir, python, "-X", "utf8", "-c", script, file)
			return stdout
		}
	}
	tooltest.Missing(t, "Python with junitparser")
	return ""
}

func TestAJUnitReaderReadsTheReport(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const checks = `check = [
{ model = "ricart-agrawala", name = "a&b <\"é\"> ]]> \u001b" },
{ model = "attempt3" },
{ model = "ricart-agrawala", max-states = 5, properties = "no-deadlock" },
{ model = "nothing.dot" },
]`
	if err := os.WriteFile(filepath.Join(dir, "mcheck.toml"), []byte(checks), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	env := cli.Env{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
	if status := cli.Run(t.Context(), commands.Program(), env, []string{"gate", dir, "--junit", filepath.Join(dir, "r.xml")}); status != 2 {
		t.Fatalf("status %d:\n%s", status, &out)
	}
	got := readJUnit(t, dir, "r.xml")
	for _, want := range []string{
		"tests=4 failures=2 errors=1\na&b <\"é\"> ]]> \ufffd\n",
		"attempt3|Failure|mutual-exclusion is violated after 8 steps|",
		"\n  Repeat with: mcheck check attempt3 --property mutual-exclusion\n",
		"ricart-agrawala|Failure|no-deadlock is unknown",
		"nothing.dot|Error|cannot read",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTheProjectGatesEveryModel(t *testing.T) {
	checks, err := gate.Read("../../mcheck.toml")
	if err != nil {
		t.Fatal(err)
	}
	gated := map[string]bool{}
	for _, c := range checks {
		gated[c.Model] = true
	}
	for _, m := range models.All() {
		if !gated[m.Name] {
			t.Errorf("mcheck.toml has no check of %s", m.Name)
		}
	}
}

func TestTheExampleWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	tooltest.Run(t, "../../examples/ci", "actionlint", "github.yml")
}
