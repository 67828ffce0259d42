// Package findings is what package purity finds, as plain data. A test reads it without linking the analysis.
package findings

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/files"
)

// Report is what the analysis found.
type Report struct {
	Builds []Build
	// Rewritten has the text to compile in place of some files, by their paths.
	Rewritten map[string][]byte
}

// Build is what was found of one Build function, and of the functions that it declares.
type Build struct {
	File string
	Line int
	// Refusals are in the order of the source.
	Refusals []Refusal
	// UnderSymmetry counts only for a check with symmetry. The rewritten program refuses that by itself.
	UnderSymmetry []Refusal
	// Rewritten says that it reaches a loop that has been rewritten.
	Rewritten bool
	// Hazard describes a call that may end the program, if a handler has one.
	Hazard string
}

// Refusal is a line that must change, with the reason and what to write instead.
type Refusal struct {
	File    string
	Line    int
	Message string
}

// Refuse returns some refusals as one mistake in the model, or nil if there is none.
func Refuse(refusals []Refusal) error {
	const most = 10
	var lines []string
	for i, r := range refusals {
		if i == 0 {
			lines = append(lines, r.Message)
		} else if !slices.Contains(refusals[:i], r) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", files.FromHere(r.File), r.Line, r.Message))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return &checker.ModelError{Message: strings.Join(lines, "\n"), File: refusals[0].File, Line: refusals[0].Line}
}
