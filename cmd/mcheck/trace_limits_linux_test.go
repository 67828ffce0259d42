package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestTraceFilesKeepToTheMemoryLimit(t *testing.T) {
	t.Parallel()
	const limit = 200 << 20
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "counter", "check", "--set", "limit=200000", "--ltl", "G !full", "--workers", "1",
		"--max-memory", "200MiB", "--trace", "x.html", "--trace", "x.svg", "--trace", "x.txt")
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != 1 {
		t.Errorf("exit status %d, want 1", status)
	}
	contains(t, string(output), "violated", "cannot write x.html", "cannot write x.svg", "(--max-memory)", "Wrote x.txt.")
	if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10; peak > limit+limit/10 {
		t.Errorf("it took %d MiB", peak>>20)
	}
	text, err := os.ReadFile(filepath.Join(dir, "x.txt"))
	if left, _ := os.ReadDir(dir); err != nil || len(left) != 1 || !strings.Contains(string(text), "N: 199999 → 200000") {
		t.Errorf("it left %v, and of the text %v", left, err)
	}
}
