//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
)

// firstCheck compares the CPU time of checking the release's starter model when nothing has been compiled yet.
func (b *bench) firstCheck() {
	const most = 0.5
	t := &table{b, []string{"Check", "Release", "Now", "CPU time", "Target", ""}}
	t.row("a first check, with empty caches", func() []string {
		released, model := filepath.Join(b.released(), "mcheck"), filepath.Join(b.scratch, "first", "model.go")
		mustRun("", released, "new", model)
		both := medians(b.uncached(released, model), b.uncached("bin/mcheck", model))
		ratio := both[1].seconds / both[0].seconds
		return append([]string{both[0].time(), both[1].time()}, against(times(ratio), "at most "+times(most), ratio <= most)...)
	})
}

// uncached returns the measuring of a check with Go's build cache and mcheck's empty. Its time is that of the CPU, compilers included.
func (b *bench) uncached(mcheck, model string) func() sample {
	caches := filepath.Join(b.scratch, "caches")
	return func() sample {
		defer os.RemoveAll(caches)
		cmd := exec.Command(mcheck, "check", model)
		cmd.Env = append(os.Environ(), "GOCACHE="+filepath.Join(caches, "go"), "MCHECK_CACHE="+filepath.Join(caches, "mcheck"))
		if out, err := cmd.CombinedOutput(); err != nil {
			failf("%s: %v\n%s", cmd, err, out)
		}
		return sample{seconds: (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()}
	}
}
