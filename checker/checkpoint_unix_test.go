//go:build unix

package checker_test

import (
	"strings"
	"syscall"
	"testing"

	"mcheck/checker"
)

// limitFileSize makes writes fail as they do on a full disk.
func limitFileSize(bytes uint64) {
	if bytes > 0 {
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: bytes})
	}
}

func TestAFullDiskLeavesTheLastCheckpoint(t *testing.T) {
	c := child{Dir: t.TempDir(), Properties: []string{"true", "done"}, FileLimit: 300_000}
	o := checker.Options{Properties: c.Properties}
	unbroken := check(t, relay, o, "n=5", "top=11")
	o.MaxStates = 20_000
	check(t, relay, keptIn(c.Dir, o), "n=5", "top=11")

	out, err := c.command(t).Output()
	if err == nil || !strings.Contains(string(out), "cannot keep the checkpoint") {
		t.Errorf("got %v and %s", err, out)
	}
	want(t, savedCount(c.Dir) >= 20_000, true)
	c.FileLimit = 0
	out, err = c.command(t).Output()
	want(t, err, nil)
	want(t, string(out), summary(t, unbroken))
}
