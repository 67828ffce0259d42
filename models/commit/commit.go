// Package commit holds the protocols for atomic commitment.
package commit

import "slices"

type decision uint8

const (
	working decision = iota
	prepared
	committed
	aborted
)

func (d decision) String() string {
	return [...]string{"working", "prepared", "committed", "aborted"}[d]
}

const consistency = "No manager has committed while another has aborted."

func consistent(managers []decision) bool {
	return !slices.Contains(managers, committed) || !slices.Contains(managers, aborted)
}
