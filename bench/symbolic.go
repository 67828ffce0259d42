//go:build unix

package main

import (
	"path/filepath"
	"strings"

	"mcheck/internal/base/words"
)

// symbolicRows are checks as in a releaseRow, with the counts that another program found.
var symbolicRows = []struct {
	name, command string
	states        int64
}{
	{"paxos acceptors=5", "mcheck paxos --set acceptors=5 --property agreement", 69_124_759},
	{"raft.go commands=2", "raft --set commands=2 " + raftSafety, 30_533_738},
	{"majority n=4", "mcheck majority --set n=4 --property mutual-exclusion", 734_382_093},
	{"token-ring n=50", "mcheck token-ring --set n=50 --property mutual-exclusion", 140_737_488_355_328_000},
	{"raft.go terms=3", "raft --set terms=3 " + raftSafety, 441_098_766},
	{"paxos acceptors=5 proposers=3", "mcheck paxos --set acceptors=5 --set proposers=3 --property agreement", 1_256_917_580_569},
}

// symbolic times symbolic search by itself, and fails if it miscounts.
func (b *bench) symbolic() {
	t := &table{b, []string{"Check", "States", "Time", "Peak memory"}}
	for _, r := range symbolicRows {
		t.row("symbolic: "+r.name, func() []string {
			program, args, _ := strings.Cut(r.command, " ")
			s := medians(b.check(filepath.Join("bin", program), args+" --search symbolic --max-memory 4GB"))[0].expect(int(r.states))
			return []string{words.Number(s.states), s.time(), s.memory()}
		})
	}
}
