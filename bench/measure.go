//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"mcheck/internal/words"
)

// sample is one whole process, from start to exit.
type sample struct {
	seconds float64
	bytes   int64 // at its peak
	states  int
	output  string
}

func (s sample) time() string {
	if s.seconds < 0.1 {
		return fmt.Sprintf("%.1f ms", 1000*s.seconds)
	}
	return fmt.Sprintf("%.3g s", s.seconds)
}

func (s sample) memory() string { return words.Number((s.bytes+5e5)/1e6) + " MB" }

func (s sample) perState() string {
	return fmt.Sprintf("%s, %.1f bytes a state", s.memory(), float64(s.bytes)/float64(s.states))
}

// expect fails unless the process counted so many states.
func (s sample) expect(states int) sample {
	if s.states != states {
		failf("counted %d states instead of %d:\n%s", s.states, states, s.output)
	}
	return s
}

// timed runs a program, which may exit with 0 or, for a violation, with 1.
func timed(dir string, args ...string) sample {
	var out, errs bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	began := time.Now()
	err := cmd.Run()
	seconds := time.Since(began).Seconds()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		failf("%s: %v\n%s%s", cmd, err, &out, &errs)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // narrower on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{seconds: seconds, bytes: peak, output: out.String()}
}

// median measures a few times, fewer the longer it takes. It gives the median time and the highest peak.
func median(measure func() sample) sample {
	samples := []sample{measure()}
	count := 1
	switch seconds := samples[0].seconds; {
	case seconds < 1:
		count = 7
	case seconds < 30:
		count = 3
	}
	for len(samples) < count {
		samples = append(samples, measure())
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
	middle := samples[len(samples)/2]
	for _, s := range samples {
		middle.bytes = max(middle.bytes, s.bytes)
	}
	return middle
}

// mcheck measures a check of a catalogue model.
func (b *bench) mcheck(args string) sample { return b.check("bin/mcheck", args) }

// own measures a check of one of the models in bench/models.
func (b *bench) own(args string) sample { return b.check("bin/bench-models", args) }

func (b *bench) check(program, args string) sample {
	if s, ok := b.taken[args]; ok {
		return s
	}
	checkpoint := filepath.Join(b.scratch, "checkpoint")
	command := append([]string{program, "check", "--json"}, strings.Fields(args)...)
	if i := slices.Index(command, "DIR"); i >= 0 {
		command[i] = checkpoint
	}
	s := median(func() sample {
		defer os.RemoveAll(checkpoint)
		return timed("", command...)
	})
	var report struct{ States int }
	if err := json.Unmarshal([]byte(s.output), &report); err != nil {
		failf("%s: %v", args, err)
	}
	s.states = report.States
	b.taken[args] = s
	return s
}
