//go:build unix

package main

import (
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// limit compares the search with the least that any exact one must do: for each
// state, one access to a table of that size, overlapped with others. It comes
// last, since a child's peak memory is never reported as less than this process's.
func (b *bench) limit() {
	t := &table{b, []string{"Limit", "One access a state", "mcheck", "Ratio"}}
	t.row("ricart-agrawala n=4 rounds=2", func() []string {
		ours := b.mcheck(largeAgrawala)().expect(largeStates)
		least := sample{seconds: scatter(ours.states, int(ours.bytes))}
		each := func(s sample) string { return fmt.Sprintf("%s, %.0f ns a state", s.time(), 1e9*s.seconds/largeStates) }
		return []string{each(least), each(ours), times(ours.seconds / least.seconds)}
	})
}

// scatter times so many independent writes, on all cores, to random places in fresh memory.
func scatter(writes, bytes int) float64 {
	began, cores := time.Now(), runtime.NumCPU()
	var all sync.WaitGroup
	for range cores {
		all.Go(func() {
			table := hugePages(bytes / cores)
			for i := range uint64(writes / cores) {
				place, _ := bits.Mul64(i*i*0x9e3779b97f4a7c15, uint64(len(table)))
				table[place]++
			}
		})
	}
	all.Wait()
	return time.Since(began).Seconds()
}

// hugePages maps memory as the search does. It stays mapped until the program ends.
func hugePages(size int) []byte {
	const linuxHugePages = 14
	block, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		failf("%v", err)
	}
	if runtime.GOOS == "linux" {
		_ = unix.Madvise(block, linuxHugePages)
	}
	return block
}
