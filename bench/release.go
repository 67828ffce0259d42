//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mcheck/internal/base/words"
)

// release is the commit of the first release, which the benchmark builds from the repository's history.
const release = "5819e18"

const raftSafety = "--property election-safety --property log-matching --property leader-completeness --property state-machine-safety"

// releaseRow is a check with the least speed that it should have, as a ratio to the release's.
type releaseRow struct {
	name string
	// command is mcheck or a folder of bench/workloads, and then the arguments of its check.
	command string
	speed   float64
	// against, if set, is the release's command, for a model that it does not have.
	against string
	// megabytes, if set, is the most memory that it should take.
	megabytes int
}

var releaseRows = []releaseRow{
	{name: "raft.go, safety", command: "raft " + raftSafety, speed: 2},
	{name: "raft.go, crashes=1", command: "raft --set crashes=1 " + raftSafety, speed: 5},
	{name: "raft.go, losses=1", command: "raft --set losses=1 --max-states 5M " + raftSafety, speed: 5},
	{name: "raft.go, --symmetry", command: "raft --symmetry " + raftSafety, speed: 20},
	{name: "raft.go, history=yes, never-lost", command: "raft --set history=yes --property never-lost --max-states 1M", speed: 20},
	{name: "abd.go, how=observer", command: "abd --set how=observer", speed: 25},
	{name: "abd.go, how=log", command: "abd --set how=log", speed: 15},
	{name: "chandy-lamport n=3, consistent-cut", command: "mcheck chandy-lamport --set n=3 --property consistent-cut --max-states 1M", speed: 15},
	{name: "ricart-agrawala n=4 chats=1, request-order", command: "mcheck ricart-agrawala --set n=4 --set chats=1 --property request-order --max-states 500k", speed: 15},
	{name: "ricart-agrawala n=4 rounds=0", command: "mcheck ricart-agrawala --set n=4 --set rounds=0 --property mutual-exclusion --max-states 1M", speed: 10},
	{name: "two_phase_map.go n=7", command: "twophase --set n=7", speed: 8},
	{name: "the same with a set", command: "bench-models set --set n=7", against: "twophase --set n=7", speed: 20},
	{name: "paxos_commit.go n=1 ballots=3", command: "paxoscommit --set n=1 --set ballots=3", speed: 8},
	{name: "paxos-commit, consistent, against paxos_commit.go", command: "mcheck paxos-commit --property consistent", against: "paxoscommit", speed: 30},
	{name: "servers.go, a slice of logs and maps", command: "servers --set terms=3", speed: 5},
	{name: "the same in a map of pointers", command: "servers --set terms=3 --set pointers=yes", speed: 5},
	{name: "bakery.go, inductive=yes", command: "bakery-listed --set inductive=yes", against: "bakery --set inductive=yes", speed: 5, megabytes: 100},
	{name: "the same by Initial and Reject", command: "bakery --set inductive=yes", speed: 5, megabytes: 100},
	{name: "two-phase-locking transactions=6, serializable", command: "mcheck two-phase-locking --set transactions=6 --property serializable --max-states 500k", speed: 3},
	{name: "two-phase-commit n=20 --symmetry", command: "mcheck two-phase-commit --set n=20 --symmetry", speed: 3},
	{name: "tuned before: ricart-agrawala n=4 rounds=2", command: "mcheck " + largeAgrawala, speed: 1},
	{name: "tuned before: two-phase-commit n=9", command: "mcheck " + twoPhase(9), speed: 1},
	{name: "tuned before: attempt3 n=4, no-starvation", command: "mcheck " + starvation, speed: 1},
}

// buildRelease builds the release's mcheck, and the workloads against its library. It returns their folder.
func (b *bench) buildRelease() string {
	source, programs := filepath.Join(b.scratch, "release"), filepath.Join(b.scratch, "release-bin")
	if err := os.CopyFS(filepath.Join(source, "workloads"), os.DirFS("bench/workloads")); err != nil {
		failf("%v", err)
	}
	mustRun("", "sh", "-c", `git archive "$0" | tar -x -C "$1"`, release, source)
	mustRun(source, "env", "CGO_ENABLED=0", "go", "build", "-tags", "listed", "-o", programs+"/", "./cmd/mcheck", "./workloads/...")
	return programs
}

// againstRelease compares breadth-first searches, which must count the same states in about the same memory.
func (b *bench) againstRelease() {
	t := &table{b, []string{"Check", "States", "Release", "Now", "Speed", "Target", ""}}
	measuring := func(folder, command string) func() sample {
		program, args, _ := strings.Cut(command, " ")
		return b.check(filepath.Join(folder, program), args+" --search bfs")
	}
	for _, r := range releaseRows {
		t.row(r.name, func() []string {
			both := medians(measuring(b.released(), cmp.Or(r.against, r.command)), measuring("bin", r.command))
			then, now := both[0], both[1].expect(both[0].states)
			ratio, target, small := then.seconds/now.seconds, fmt.Sprintf("%g×", r.speed), 4*now.bytes <= 5*then.bytes
			if r.megabytes > 0 {
				target, small = fmt.Sprintf("%s, %d MB", target, r.megabytes), float64(now.bytes) <= 1e6*float64(r.megabytes)
			}
			return append([]string{words.Number(now.states), then.time() + ", " + then.memory(), now.time() + ", " + now.memory()},
				against(times(ratio), target, ratio >= r.speed && small)...)
		})
	}
}

// mustRun runs a command that has to succeed.
func mustRun(dir string, args ...string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		failf("%s: %v\n%s", cmd, err, out)
	}
}
