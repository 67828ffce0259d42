package purity

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

const aStep = "a guard, step or property"

// refuse notes a refusal at the nearest place that the user wrote.
func (a *analysis) refuse(at point, message string) {
	refusals, pos := at.frame.build.refusals, at.Pos()
	for at.frame.caller.frame != nil && (!pos.IsValid() || at.frame.function.Syntax() == nil) {
		at = at.frame.caller
		pos = at.Pos()
	}
	if !pos.IsValid() {
		pos = at.frame.function.Pos()
	}
	if _, known := refusals[pos]; pos.IsValid() && !known {
		refusals[pos] = message
	}
}

func sharedWrite(name string) string {
	if name == "" {
		name = "memory from Build"
	}
	return fmt.Sprintf("%s changes %s, which every state shares; keep it in the state, "+
		"or change a copy made with maps.Clone or slices.Clone", aStep, name)
}

// impurity is what a function reads besides its arguments.
type impurity int

const (
	none impurity = iota
	clock
	chance
	environment
)

// refusedIn allows Build its inputs, and allows everything to tests and to the start of other packages.
func (i impurity) refusedIn(f *frame) bool {
	if f.phase == starting {
		for f.caller.frame != nil {
			f = f.caller.frame
		}
		if f.function.Pkg.Pkg.Name() != "main" || !among(f.function.Name(), "main init") {
			return false
		}
	}
	return i != none && (i != environment || f.phase == stepping)
}

func (i impurity) message(e external, in phase) string {
	if in != stepping {
		return fmt.Sprintf("the model is built with %s, so each check would be of another model; use a setting, or a fixed seed", e)
	}
	advice := map[impurity]string{
		clock:       "keep a clock in the state, and let a step move it",
		chance:      "use Choose, so that every outcome is explored",
		environment: "read it once in Build, or use a setting",
	}
	return fmt.Sprintf("%s calls %s, so it is not a function of its state; %s", aStep, e, advice[i])
}

// inspect refuses an instruction of a step that can tell a state from its copy, or that chooses by itself.
func (a *analysis) inspect(at point) {
	copied := func(v ssa.Value) bool {
		return slices.ContainsFunc(a.of(at.frame, v).refs, func(r ref) bool { return r.to.copied })
	}
	switch i := at.Instruction.(type) {
	case *ssa.Select:
		if len(i.States) > 1 {
			a.refuse(at, aStep+" has a select, which picks a case at random; use Choose, so that every outcome is explored")
		}
	case *ssa.BinOp:
		_, pointers := i.X.Type().Underlying().(*types.Pointer)
		if pointers && (a.neverMeet(at.frame, i.X, i.Y) || a.neverMeet(at.frame, i.Y, i.X)) && !isError(i.X.Type()) {
			a.refuse(at, aStep+" compares a pointer from the state with another, but each step gets new copies, "+
				"so they are never equal; compare what they point to, or keep an index")
		}
	case *ssa.Call:
		builtin, _ := i.Call.Value.(*ssa.Builtin)
		switch {
		case builtin == nil:
		case builtin.Name() == "cap" && copied(i.Call.Args[0]):
			if _, ok := i.Call.Args[0].Type().Underlying().(*types.Slice); ok {
				a.refuse(at, aStep+" reads the cap of a slice in the state, which a copy does not keep; keep the limit in a field or a setting")
			}
		case builtin.Name() == "recover" && at.frame.caller.frame != nil && at.frame.caller.frame.callsLibrary:
			a.refuse(at, aStep+" recovers from panics around a call of mcheck, which would hide the mistakes that it reports; "+
				"recover in a function that calls only your own code")
		}
	}
}

// neverMeet reports whether x is a pointer that copying renews, and y one that outlasts a step but is not the same.
func (a *analysis) neverMeet(f *frame, x, y ssa.Value) bool {
	xs, ys := a.of(f, x).refs, a.of(f, y).refs
	same := func(r ref) bool {
		return slices.ContainsFunc(ys, func(s ref) bool { return r.to.object == s.to.object })
	}
	lasting := func(r ref) bool { return r.to.sharedIn(f) || r.to.region == f.state }
	return slices.ContainsFunc(xs, func(r ref) bool { return r.to.copied && r.to.path == "" }) &&
		slices.ContainsFunc(ys, lasting) && !slices.ContainsFunc(xs, same)
}

func isError(t types.Type) bool {
	return types.AssignableTo(t, types.Universe.Lookup("error").Type())
}

// noteLibraryCall marks the frames in which a recover would catch the library's own panic.
func (a *analysis) noteLibraryCall(at point, e external) {
	for f := at.frame; f != nil && e.mayPanicOnPurpose(); f = f.caller.frame {
		f.callsLibrary = true
	}
}

// refuseNamedTimes refuses "type Stamp checker.Time", whose values would not be renamed with the others.
func (a *analysis) refuseNamedTimes(b *build) {
	for _, file := range a.files {
		for n := range ast.Preorder(file) {
			spec, ok := n.(*ast.TypeSpec)
			if ok && spec.Assign == token.NoPos && types.Unalias(a.info.TypeOf(spec.Type)).String() == "mcheck/checker.Time" {
				b.refusals[spec.Pos()] = fmt.Sprintf("%s is not a Time, so it would stay as it is while times are renamed; "+
					"write \"type %[1]s = checker.Time\", or make it an int if it is a length of time", spec.Name.Name)
			}
		}
	}
}
