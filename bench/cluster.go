//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"

	"mcheck/internal/base/words"
	"mcheck/internal/ranks"
)

// The cluster of the estimate.
const (
	machines, coresEach = 64, 16
	memoryEach          = 64e9     // bytes
	bandwidth           = 10e9 / 8 // bytes a second, out of each machine
	collectiveTime      = 1e-3     // seconds
)

// onRanks returns the measuring of the large check on ranks of one worker. Its peak is that of the largest process.
func (b *bench) onRanks(size int) func() sample {
	return counting(largeStates, b.check(fmt.Sprintf("tools/mpirun-here -n %d bin/mcheck", size), largeAgrawala+" --search bfs --workers 1 --mpi"))
}

func (s sample) traffic() ranks.Traffic {
	var report struct{ Ranks ranks.Traffic }
	if err := json.Unmarshal([]byte(s.output), &report); err != nil {
		failf("%v", err)
	}
	return report.Ranks
}

func (b *bench) cluster() {
	measured := sync.OnceValue(func() []sample {
		if _, err := exec.LookPath("mpirun.openmpi"); err != nil {
			failf("mpirun.openmpi is not on PATH; on Debian: apt-get install libopenmpi-dev openmpi-bin")
		}
		timed("", strings.Fields("bin/mcheck check attempt3 --mpi")...) // which compiles the program
		return medians(counting(largeStates, b.mcheck(largeAgrawala+" --workers 2")), b.onRanks(2), b.onRanks(4))
	})
	t := &table{b, []string{"Ranks", "Measured", "Figure", "Target", ""}}
	row := func(name string, cells func(alone, two, four sample) []string) {
		t.row("MPI: "+name, func() []string { return cells(measured()[0], measured()[1], measured()[2]) })
	}
	percent := func(ratio float64) string { return fmt.Sprintf("%.0f%%", 100*ratio) }
	row("speed of 2 ranks of 1 worker, to 1 process of 2", func(alone, two, _ sample) []string {
		ratio := alone.seconds / two.seconds
		return append([]string{two.time() + " to " + alone.time()}, against(percent(ratio), "at least 70%", ratio >= 0.7)...)
	})
	row("peak memory of each of 4 ranks, to 1 process", func(alone, _, four sample) []string {
		ratio := float64(four.bytes) / float64(alone.bytes)
		return append([]string{four.memory() + " to " + alone.memory()}, against(percent(ratio), "at most 35%", ratio <= 0.35)...)
	})
	t = &table{b, []string{"Counts", ""}}
	row("bytes sent for each state", func(_, two, four sample) []string {
		return []string{fmt.Sprintf("%.1f with 2 ranks, %.1f with 4", bytesSent(two), bytesSent(four))}
	})
	row("a round of 2 ranks", func(_, two, _ sample) []string {
		traffic := two.traffic()
		rounds := float64(traffic.Rounds)
		return []string{fmt.Sprintf("%s states every %.1f ms, of which %.1f ms in %.1f collectives, waiting included",
			words.Number(two.states/traffic.Rounds), 1e3*two.seconds/rounds, 1e3*traffic.Seconds/rounds, float64(traffic.Steps)/rounds)}
	})
	row(fmt.Sprintf("estimate for %d machines, not measured", machines), estimate)
}

func bytesSent(s sample) float64 { return float64(s.traffic().Bytes) / float64(s.states) }

// estimate gives each core of the cluster the round that one has with two ranks, and adds the network's time to it.
func estimate(_, two, four sample) []string {
	traffic := two.traffic()
	rounds := float64(traffic.Rounds)
	states := coresEach * float64(two.states) / rounds / 2 // that a machine expands in a round
	bytes := bytesSent(four) / (1 - 1.0/4) * (1 - 1.0/machines)
	computing, sending, meeting := two.seconds/rounds, states*bytes/bandwidth, float64(traffic.Steps)/rounds*collectiveTime
	speed := machines * states / (computing + sending + meeting)
	room := machines * memoryEach / (4 * float64(four.bytes) / float64(four.states))
	return []string{fmt.Sprintf("about %.0f0 million states a second, and room for %.0f0 billion; a state sends %.0f bytes, "+
		"and a round takes %.1f ms to compute, %.1f ms to send and %.1f ms in latency",
		speed/1e7, room/1e10, bytes, 1e3*computing, 1e3*sending, 1e3*meeting)}
}
