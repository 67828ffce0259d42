//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"mcheck/internal/base/words"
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

// timed runs a program, which may exit with 0, with 1 for a violation, or with 3 at a limit.
func timed(dir string, args ...string) sample {
	var out, errs bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	began := time.Now()
	err := cmd.Run()
	seconds := time.Since(began).Seconds()
	if err != nil && !slices.Contains([]int{1, 3}, cmd.ProcessState.ExitCode()) {
		failf("%s: %v\n%s%s", cmd, err, &out, &errs)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // narrower on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{seconds: seconds, bytes: peak, output: out.String()}
}

var once = flag.Bool("once", false, "measure each row only once")

// medians measures some things in turn, so that a slow spell of the machine
// hits them alike: a few times, fewer the longer they take. It gives each one's
// median time and highest peak.
func medians(measures ...func() sample) []sample {
	taken := make([][]sample, len(measures))
	for round, rounds := 0, 1; round < rounds; round++ {
		seconds := 0.0
		for i, measure := range measures {
			taken[i] = append(taken[i], measure())
			seconds += taken[i][round].seconds
		}
		switch {
		case round > 0, *once:
		case seconds < 4:
			rounds = 7
		case seconds < 45:
			rounds = 3
		}
	}
	middles := make([]sample, len(measures))
	for i, samples := range taken {
		slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
		middles[i] = samples[len(samples)/2]
		for _, s := range samples {
			middles[i].bytes = max(middles[i].bytes, s.bytes)
		}
	}
	return middles
}

// mcheck returns the measuring of a check of a catalogue model, by breadth-first search unless it names another.
func (b *bench) mcheck(args string) func() sample { return b.check("bin/mcheck", breadthFirst(args)) }

// own returns the measuring of such a check of one of the models in bench/models.
func (b *bench) own(args string) func() sample {
	return b.check("bin/bench-models", breadthFirst(args))
}

func breadthFirst(args string) string {
	if strings.Contains(args, "--search") {
		return args
	}
	return args + " --search bfs"
}

func (b *bench) check(program, args string) func() sample {
	checkpoint := filepath.Join(b.scratch, "checkpoint")
	command := strings.Fields(program + " check --json " + args)
	if i := slices.Index(command, "DIR"); i >= 0 {
		command[i] = checkpoint
	}
	return func() sample {
		defer os.RemoveAll(checkpoint)
		s := timed("", command...)
		var report struct{ States int }
		if err := json.Unmarshal([]byte(s.output), &report); err != nil {
			failf("%s: %v", args, err)
		}
		s.states = report.States
		return s
	}
}
