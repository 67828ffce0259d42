package layer

import (
	"fmt"
	"path/filepath"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/tables"
)

// NewCopies returns the codec.Copies for the functions that run under a cursor.
func NewCopies(cursor *guard.Cursor) *codec.Copies {
	return &codec.Copies{Running: func() string {
		if cursor.At == nil {
			return "the model"
		}
		return fmt.Sprintf("%s (%s:%d)", cursor.At.What, filepath.Base(cursor.At.File), cursor.At.Line)
	}}
}

// factsTable is the table of a space that holds a scope's facts.
const factsTable = -100

// KeepFacts keeps a scope's facts in a space, and so in its checkpoint.
func KeepFacts(scope *codec.Scope, space *tables.Space) { scope.Attach(space.Table(factsTable)) }

// TakeUpFacts is KeepFacts for a space that other processes add to. It takes up the facts after so many, and returns their number.
func TakeUpFacts(scope *codec.Scope, space *tables.Space, known int) int {
	KeepFacts(scope, space)
	scope.Reread(space.Table(factsTable), known)
	return space.Table(factsTable).Len()
}

// Runs is Auditor.Runs, or many more for a function that codec.Run has just seen give two results.
func Runs(a *guard.Auditor, copies *codec.Copies, site *guard.Site, hasMaps bool) int {
	const confirmingRuns = 128
	runs := a.Runs(site, hasMaps)
	if copies.Unsteady {
		return confirmingRuns
	}
	return runs
}
