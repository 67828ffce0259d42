//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"mcheck/internal/base/words"
)

// reachRow is a check with default flags, and the most time that it should take.
type reachRow struct {
	name string
	// command is as in a releaseRow.
	command string
	// most is in units of the release's time for largeAgrawala.
	most float64
	// states is the count that another program found, or 0. Reduced search does not count them.
	states int64
}

const exclusion = " --property mutual-exclusion"

var reachRows = []reachRow{
	{"ricart-agrawala n=4 rounds=2", "mcheck " + largeAgrawala, 1.0 / 5, largeStates},
	{"paxos acceptors=5", "mcheck paxos --set acceptors=5 --property agreement", 1.0 / 8, 69_124_759},
	{"raft.go commands=2", "raft --set commands=2 " + raftSafety, 1.0 / 3, 30_533_738},
	{"ricart-agrawala n=5", "mcheck ricart-agrawala --set n=5 --property no-deadlock" + exclusion, 1.0 / 2, 9_672_756_211},
	{"raft.go network=unordered", "raft --set network=unordered " + raftSafety, 1.0 / 2, 2_565_353_861},
	{"majority n=4", "mcheck majority --set n=4" + exclusion, 1, 734_382_093},
	{"token-ring n=50", "mcheck token-ring --set n=50" + exclusion, 1, 140_737_488_355_328_000},
	{"raft.go terms=3", "raft --set terms=3 " + raftSafety, 6, 441_098_766},
	{"paxos acceptors=5 proposers=3", "mcheck paxos --set acceptors=5 --set proposers=3 --property agreement", 6, 1_256_917_580_569},
	{"ricart-agrawala n=6", "mcheck ricart-agrawala --set n=6" + exclusion, 6, 0},
}

// reach times the default search on models that are too large for breadth-first search.
func (b *bench) reach() {
	const mostBytes = 4e9
	t := &table{b, []string{"Check", "Method", "States", "Time", "Peak memory", "In Y", "Target", ""}}
	unit := sync.OnceValue(func() float64 {
		return medians(b.check(filepath.Join(b.released(), "mcheck"), largeAgrawala))[0].expect(largeStates).seconds
	})
	for _, r := range reachRows {
		t.row("auto: "+r.name, func() []string {
			program, args, _ := strings.Cut(r.command, " ")
			s := medians(b.check(filepath.Join("bin", program), args+" --max-memory 4GB"))[0]
			var report struct {
				Method   string
				Complete bool
			}
			if err := json.Unmarshal([]byte(s.output), &report); err != nil || !report.Complete {
				failf("%s was not complete:\n%s", r.name, s.output)
			}
			if report.Method != "reduced" && r.states > 0 {
				s.expect(int(r.states))
			}
			ratio := s.seconds / unit()
			return append([]string{report.Method, words.Number(s.states), s.time(), s.memory()},
				against(fmt.Sprintf("%.2g", ratio), fmt.Sprintf("%.2g", r.most), ratio <= r.most && s.bytes <= mostBytes)...)
		})
	}
	t = &table{b, []string{"Where no other method helps", "auto", "bfs", "Ratio", "Target", ""}}
	t.row("auto: lamport n=3 rounds=2 requesters=2 crashes=1, to bfs", func() []string {
		const lamport = "lamport --set n=3 --set rounds=2 --set requesters=2 --set crashes=1" + exclusion
		both := medians(b.check("bin/mcheck", lamport), b.mcheck(lamport))
		auto, bfs := both[0], both[1]
		ratio := auto.seconds / bfs.seconds
		return append([]string{auto.time() + ", " + auto.memory(), bfs.time() + ", " + bfs.memory()},
			against(times(ratio), "at most 2×", ratio <= 2 && auto.bytes <= 2*bfs.bytes)...)
	})
}
