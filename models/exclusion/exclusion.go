// Package exclusion holds the algorithms for mutual exclusion.
package exclusion

import (
	"mcheck/checker"
	"mcheck/checker/process"
)

// phase is how far a process is on its way to the critical section.
type phase string

const (
	idle     phase = "idle"
	waiting  phase = "waiting"
	critical phase = "critical"
)

const (
	intending phase = "intending"  // it wants the section, and has told nobody yet
	backedOff phase = "backed-off" // it was turned down, and will ask again
)

// kind is a message that carries nothing, or the name of one that does.
type kind string

// stamped is a message with a logical time, or with 0 if its kind has none.
type stamped struct {
	Kind  kind
	Stamp process.Time
}

// older orders requests: by time, and between equal times by process.
func older(a process.Time, i process.ID, b process.Time, j process.ID) bool {
	return a < b || a == b && i < j
}

// size declares how many processes there are, and the ID below which they request.
func size(s *checker.Settings, most int) (n int, requesters process.ID) {
	n = s.Int("n", 2, 1, most, "how many processes share the section")
	return n, process.ID(s.Int("requesters", n, 0, n, "how many of them ever request it, from p0 up (all, unless set)"))
}

// fromSlides ends the description of each model that had to be pieced together.
const fromSlides = `

The rules are a reconstruction. The four attempts and the two retry protocols
appear only as sketches in R. K. Joshi's lecture slides (CS 451, IIT Bombay,
2003), whose numbering skips Attempt 2.`
