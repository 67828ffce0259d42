package purity

import (
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// noteExit notes a call that ends the program, or the test. Every logger has a Fatal that does.
func (call invocation) noteExit(e external) {
	if e.is("os syscall", "Exit") || among(e.name, "Fatal*") {
		call.noteHazard("calls " + e.String())
	}
}

// noteRecursion notes a call of a function that is running, since nothing can recover from a full stack.
func (call invocation) noteRecursion(function *ssa.Function) {
	for above := call.frame; above != nil && !call.again; above = above.caller.frame {
		if above.function == function {
			call.noteHazard("is recursive")
		}
	}
}

// noteHazard leaves out a function of the whole world, which is only ever given real states.
func (call invocation) noteHazard(what string) {
	if f := call.frame; f.phase == stepping && !f.seesWorld && call.Pos().IsValid() {
		f.build.hazards[call.Pos()] = what
	}
}

// hazardOf returns the first of a build's hazards that is not ignored, with its description.
func (p *program) hazardOf(b *build) (token.Pos, string) {
	for _, pos := range slices.Sorted(maps.Keys(b.hazards)) {
		if at := p.fset.Position(pos); !p.ignores(pos) {
			return pos, fmt.Sprintf("%s:%d %s", filepath.Base(at.Filename), at.Line, b.hazards[pos])
		}
	}
	return token.NoPos, ""
}

// declareHazards has the compiled program know of its hazards.
func (r *rewriter) declareHazards() {
	for _, b := range r.builds {
		pos, description := r.hazardOf(b)
		for _, file := range r.files {
			if pos.IsValid() && contains(file, pos) && r.texts[r.fset.File(pos).Name()] != nil {
				r.edit(file, file.FileEnd, file.FileEnd, "\nvar _ = mcheckorder.Hazard(%q)\n", description)
			}
		}
	}
}
