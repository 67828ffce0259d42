//go:build !race

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// unconnected is a log of hosts that never talk, so that every cut is consistent.
func unconnected(hosts, events int) string {
	var log strings.Builder
	for i := range hosts * events {
		fmt.Fprintf(&log, "h%d {\"h%[1]d\":%d}\nevent\n", i%hosts, 1+i/hosts)
	}
	return log.String()
}

func TestCutsKeepsToItsMemory(t *testing.T) {
	const limit = 150 << 20
	for phase, log := range map[string]string{
		"counting": unconnected(1000, 1),
		"reading":  strings.Repeat(unconnected(1, 1), 1_500_000),
	} {
		cmd := exec.Command("mcheck", "cuts", "-", "--max-memory", fmt.Sprint(limit>>20, "MiB"), "--timeout", "1m")
		cmd.Stdin = strings.NewReader(log)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), phase) || !strings.Contains(string(out), "--max-memory") {
			t.Fatalf("%s: %v\n%s", phase, cmd.ProcessState, out)
		}
		var own syscall.Rusage // a child's peak starts at its parent's
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil {
			t.Fatal(err)
		}
		if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > max(limit/10*11>>10, own.Maxrss) {
			t.Errorf("%s took %d KiB, with a limit of %d", phase, peak, limit>>10)
		}
	}
}

func TestCutsKeepsToItsTime(t *testing.T) {
	for _, phase := range []string{"counting", "reading"} {
		cmd := exec.Command("mcheck", "cuts", "-", "--timeout", "300ms")
		if phase == "counting" {
			cmd.Stdin = strings.NewReader(unconnected(4, 1000))
		} else if _, err := cmd.StdinPipe(); err != nil { // which stays open
			t.Fatal(err)
		}
		started := time.Now()
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), phase) || !strings.Contains(string(out), "--timeout") {
			t.Fatalf("%s: %v\n%s", phase, cmd.ProcessState, out)
		}
		// The clock's bound is loose, since the machine may be busy.
		if used := cmd.ProcessState.UserTime(); used > 1300*time.Millisecond || time.Since(started) > 10*time.Second {
			t.Errorf("%s ran for %v, and computed for %v", phase, time.Since(started), used)
		}
	}
}
