//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// prepare runs a step of building a peer's checker, which is not timed.
func (b *bench) prepare(command string) {
	mustRun(b.scratch, strings.Fields(command)...)
}

// copyPeer puts a peer's model in the scratch directory, with some text replaced.
func (b *bench) copyPeer(name string, replacements ...string) {
	text, err := os.ReadFile(filepath.Join("bench", "peers", name))
	if err == nil {
		err = os.WriteFile(filepath.Join(b.scratch, name), []byte(strings.NewReplacer(replacements...).Replace(string(text))), 0o666)
	}
	if err != nil {
		failf("%v", err)
	}
}

// counted finds the number of states in a peer's output, and makes sure that it found no error.
func counted(s sample, states, clean string) sample {
	found := regexp.MustCompile(`(\d+) ` + states).FindStringSubmatch(s.output)
	if found == nil || !strings.Contains(s.output, clean) {
		failf("a peer did not finish cleanly:\n%s", s.output)
	}
	s.states, _ = strconv.Atoi(found[1])
	return s
}

// rumur builds, and returns the measuring of, Rumur on all cores, with a table of so many bytes. Without the
// inlining flags it would run at half the speed.
func (b *bench) rumur(model string, n, rounds, capacity int) func() sample {
	b.copyPeer(model, "const N: 3;", fmt.Sprintf("const N: %d;", n), "const ROUNDS: 1;", fmt.Sprintf("const ROUNDS: %d;", rounds))
	b.prepare(fmt.Sprintf("rumur -q --threads %d --deadlock-detection off --counterexample-trace off --symmetry-reduction off "+
		"--pack-state on --set-capacity %d -o v.c %s", runtime.NumCPU(), capacity, model))
	native := "-march=native"
	if runtime.GOARCH == "amd64" {
		native += " -mcx16"
	}
	b.prepare("cc -std=c11 -O3 " + native + " -fwhole-program --param max-inline-insns-auto=400 --param inline-unit-growth=1000 " +
		"--param large-function-growth=1000 --param large-function-insns=100000 -o v v.c -lpthread")
	return func() sample { return counted(timed(b.scratch, "./v"), `states, \d+ rules fired`, "No error found") }
}

// spinStarvation is the same for SPIN on one process's starvation in Attempt 3. That search
// counts states of a product, so the model's own count comes from a run without the formula.
func (b *bench) spinStarvation(n int) func() sample {
	b.copyPeer("attempt3.pml")
	b.prepare(fmt.Sprintf("spin -DN=%d -a attempt3.pml", n))
	b.prepare("cc -O2 -DNOCLAIM -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DMEMLIM=14000 -o pan pan.c")
	states := counted(timed(b.scratch, "./pan", "-m20000000", "-w24"), "states, stored", "errors: 0").states
	b.prepare("cc -O2 -DNOREDUCE -DNFAIR=6 -DNOBOUNDCHECK -DMEMLIM=14000 -o pan pan.c")
	return func() sample {
		s := counted(timed(b.scratch, "./pan", "-a", "-f", "-m20000000", "-w24"), "states, stored", "errors: 0")
		s.states = states
		return s
	}
}
