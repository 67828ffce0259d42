package clocks

import (
	"fmt"
	"slices"
)

func processNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	return names
}

// spreadOf is the distance between the slowest clock and the fastest.
func spreadOf(clocks []int) int { return slices.Max(clocks) - slices.Min(clocks) }

// furthestApart compares the fastest of the processes' clocks with the slowest.
func furthestApart(clocks []int) string {
	fast, slow := slices.Index(clocks, slices.Max(clocks)), slices.Index(clocks, slices.Min(clocks))
	return fmt.Sprintf("p%d's clock is %d ahead of p%d's", fast, spreadOf(clocks), slow)
}

func aheadOrBehind(offset int) string {
	if offset < 0 {
		return fmt.Sprintf("%d behind", -offset)
	}
	return fmt.Sprintf("%d ahead of", offset)
}
