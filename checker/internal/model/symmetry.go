package model

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/tables"
)

// Symmetry says which IDs a model declares interchangeable, and how its states are renamed.
type Symmetry struct {
	guard.Site         // of the first declaration
	Groups     [][]int // disjoint, and each in order
	Names      codec.Names
	// Problem, if set, says why the declaration cannot be used.
	Problem string

	// HandlersOnly says that every step is one process's handler, and depends on
	// nothing but that process, its message, a budget and who is down. Outcomes
	// that differ also lead to states that differ.
	HandlersOnly bool

	NewRenamer func() Renamer
	// NewMachine, if set, makes a quicker machine for the search of classes. It takes
	// shortcuts and keeps no notes, and the list that Steps returns is good only until the next.
	NewMachine func(*tables.Space, *guard.Cursor) Machine
}

// Renamer knows where the IDs in a whole state are. It is for one goroutine.
type Renamer interface {
	Rename(State, codec.Renaming) State
	Sketch(State, *codec.Sketch)
}

// PartRenamer is the Renamer of states whose parts recur, and so are worth renaming one by one.
type PartRenamer interface {
	Renamer
	// Landmarks returns the one part that the others' sketches depend on, and the
	// first of the last parts, which need no renaming or sketch while they are empty.
	Landmarks() (context, sparse int)
	RenamePart(part int, value string, r codec.Renaming) (to int, renamed string)
	SketchPart(part int, value, context string, k *codec.Sketch)
}

// Declare adds a group.
func (y *Symmetry) Declare(ids []int) {
	if y.File == "" {
		y.Site = guard.Here("the symmetry")
	}
	if len(ids) == 0 {
		return
	}
	taken := map[int]bool{}
	for _, group := range y.Groups {
		for _, id := range group {
			taken[id] = true
		}
	}
	for _, id := range ids {
		if taken[id] {
			guard.Failf("declares ID %d symmetric twice; the groups must not overlap", id)
		}
		if id >= 64 {
			y.Problem = "only the IDs 0 to 63 can be interchangeable"
		}
	}
	y.Groups = append(y.Groups, ids)
}
