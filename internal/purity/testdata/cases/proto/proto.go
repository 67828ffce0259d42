// Package proto stands for the real code of a protocol, which a model imports.
package proto

import "time"

var Started = time.Now()

var sent int

func Count() { sent++ } // refused: changes sent

func Unused() { sent++ }

func Leader(votes map[int]int) (leader int) {
	for id, n := range votes { // filtered order
		if n > 0 {
			leader = id
		}
	}
	return leader
}
