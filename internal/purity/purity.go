// Package purity reads a model's source for what keeps its functions from being
// functions of their state.
//
// It follows the program from main through Build into every function that is
// handed to the library, and works out which memory each pointer may reach. A
// function that writes memory which outlives it, or reads the clock, is refused.
// A loop over a map is never refused. Unless its form shows that order cannot
// matter, it is rewritten so that package orders can run it in any order.
//
// Only the user's own packages are read. The standard library is known by
// name, and downloaded modules are taken to be pure.
package purity

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"mcheck/internal/purity/findings"
)

// ListFlags make "go list" print what Analyse reads.
func ListFlags() []string {
	return []string{"-deps", "-export", "-compiled", "-json=ImportPath,Dir,Standard,Module,Export,GoFiles,CompiledGoFiles,ImportMap"}
}

// ignoreComment on a line keeps it from being refused.
const ignoreComment = "//mcheck:ignore"

// Analyse analyses the last package of what "go list" printed: from main or, for
// a test's program, from each test. overlay has the files that are not to be read from the disk.
func Analyse(listing []byte, overlay map[string][]byte) (report *findings.Report, err error) {
	defer func() {
		if r := recover(); r != nil { // package ssa panics at a language that it does not know
			report, err = nil, fmt.Errorf("%v", r)
		}
	}()
	p, err := load(listing, overlay)
	if err != nil {
		return nil, err
	}
	a := newAnalysis(p)
	a.follow()
	r := newRewriter(a)
	r.rewrite()
	report = new(findings.Report)
	for _, b := range a.builds {
		at := p.fset.Position(b.function.Pos())
		found := findings.Build{File: at.Filename, Line: at.Line, Rewritten: r.reaches(b), UnderSymmetry: r.refuseNamedIDs(b)}
		_, found.Hazard = p.hazardOf(b)
		for pos, message := range b.refusals {
			if at := p.fset.Position(pos); !p.ignores(pos) {
				found.Refusals = append(found.Refusals, findings.Refusal{File: at.Filename, Line: at.Line, Message: message})
			}
		}
		slices.SortFunc(found.Refusals, func(a, b findings.Refusal) int {
			return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
		})
		report.Builds = append(report.Builds, found)
	}
	report.Rewritten = r.edited()
	return report, nil
}

func (p *program) ignores(pos token.Pos) bool {
	file := p.fset.File(pos)
	text := p.texts[file.Name()]
	if file.Offset(pos) > len(text) {
		return false
	}
	line, _, _ := strings.Cut(string(text[file.Offset(pos):]), "\n")
	return strings.Contains(line, ignoreComment)
}
