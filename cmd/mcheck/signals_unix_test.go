//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mcheck/internal/tooltest"
)

// interrupt runs the counter, signals it once a step hangs, and returns its standard output.
func interrupt(t *testing.T, signal syscall.Signal, dir string, args ...string) string {
	t.Helper()
	var stdout strings.Builder
	cmd := exec.CommandContext(t.Context(), "counter", args...)
	cmd.Dir, cmd.Stdout, cmd.Env = dir, &stdout, []string{}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(stderr).ReadString('\n'); line != "hanging\n" {
		t.Fatalf("standard error starts %q, %v", line, err)
	}
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, stderr)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v, want status 130", err)
	}
	return stdout.String()
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestInterruptedCheckPrintsWhatItKnows(t *testing.T) {
	t.Parallel()
	contains(t, interrupt(t, syscall.SIGINT, "", "check", "--set", "flaw=hang", "--set", "limit=9"),
		"small        violated", "natural      unknown   the search was interrupted", "had not returned")
}

func TestInterruptedComparisonPrintsItsRows(t *testing.T) {
	t.Parallel()
	contains(t, interrupt(t, syscall.SIGINT, "", "compare", "--vary", "flaw=none,hang,print"), "counter  none  holds", "counter  hang  unknown")
}

func gateDir(t *testing.T, settings string) string {
	t.Helper()
	dir := t.TempDir()
	text := "[[check]]\nmodel = 'counter'\nproperties = 'small'\nexpect = 'no-violation'\nset = { " + settings + " }"
	if err := os.WriteFile(filepath.Join(dir, "mcheck.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTerminatedGateLeavesValidReports(t *testing.T) {
	t.Parallel()
	dir := gateDir(t, "flaw = ['none', 'hang', 'print']")
	var got struct {
		Passed bool
		Counts map[string]int
	}
	if err := json.Unmarshal([]byte(interrupt(t, syscall.SIGTERM, dir, "gate", "--json", "--junit", "r.xml")), &got); err != nil {
		t.Fatal(err)
	}
	if got.Passed || got.Counts["passed"] != 1 || got.Counts["unknown"] != 2 {
		t.Errorf("got %+v", got)
	}
	contains(t, readJUnit(t, dir, "r.xml"), "tests=3 failures=2 errors=0", "counter flaw=print|Failure|not run, since the gate was interrupted")
}

func TestLostOutputIsNeverSuccess(t *testing.T) {
	t.Parallel()
	reader, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	outputs := map[*os.File]string{closedPipe: ""}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		outputs[full] = "mcheck: cannot write to standard output: no space left on device\n"
	}
	for stdout, message := range outputs {
		defer stdout.Close()
		dir := gateDir(t, "limit = [1, 2]")
		for _, line := range []string{"check", "check --json", "compare", "describe", "list", "version", "help", "gate --junit r.xml"} {
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), "counter", strings.Fields(line)...)
			cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, stdout, &stderr, []string{}
			if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 || stderr.String() != message {
				t.Errorf("%s > %s: %v, %q", line, stdout.Name(), err, &stderr)
			}
		}
		if _, err := os.Stat(filepath.Join(dir, "r.xml")); err != nil {
			t.Error(err)
		}
	}
}

func TestATerminalGetsColourAndLiveProgress(t *testing.T) {
	t.Parallel()
	inTerminal := func(noColor string, args ...string) string {
		stdout, _ := tooltest.Run(t, "", "python3", append([]string{"-c", "import pty, sys; pty.spawn(sys.argv[1:])",
			"env", "TERM=xterm", "NO_COLOR=" + noColor, "counter", "check"}, args...)...)
		return stdout
	}
	contains(t, inTerminal("", "--set", "flaw=hang", "--timeout", "0.5"), "\x1b[33munknown\x1b[0m", "\rcounter: ", "\r\x1b[K")
	if plain := inTerminal("1"); strings.Contains(plain, "\x1b") || !strings.Contains(plain, "holds") {
		t.Errorf("with NO_COLOR: %q", plain)
	}
}
