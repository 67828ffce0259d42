package purity

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"mcheck/internal/purity/findings"
)

const (
	aStep           = "a guard, step or property"
	startsGoroutine = aStep + " starts a goroutine, whose timing is no part of the state; call the function, or make its work an action"
)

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
	switch i := at.Instruction.(type) {
	case *ssa.Select:
		if len(i.States) > 1 {
			a.refuse(at, aStep+" has a select, which picks a case at random; use Choose, so that every outcome is explored")
		}
	case *ssa.Go:
		a.refuse(at, startsGoroutine)
	case *ssa.BinOp:
		a.inspectComparison(at, a.of(at.frame, i.X), a.of(at.frame, i.Y), i.X.Type())
	case *ssa.Call:
		a.inspectCall(at, &i.Call)
	}
}

func (a *analysis) inspectCall(at point, call *ssa.CallCommon) {
	if builtin, ok := call.Value.(*ssa.Builtin); ok && builtin.Name() == "cap" {
		_, isSlice := call.Args[0].Type().Underlying().(*types.Slice)
		if isSlice && slices.ContainsFunc(a.of(at.frame, call.Args[0]).refs, func(r ref) bool { return r.to.copied }) {
			a.refuse(at, aStep+" reads the cap of a slice in the state, which a copy does not keep; keep the limit in a field or a setting")
		}
	}
	callee := call.StaticCallee()
	if callee == nil {
		return
	}
	switch e := externalOf(callee); {
	case e.name == "Go" && among(e.pkg, "sync golang.org/x/sync/errgroup"):
		a.refuse(at, startsGoroutine)
	case e == external{"sync", "Map", "Range", true}:
		a.refuse(at, aStep+" ranges over a sync.Map, in an order that cannot be varied; use a plain map")
	case e.is("slices", "Contains Index"):
		elements := &value{}
		a.load(at, elements, "", a.of(at.frame, call.Args[0]), "[]", call.Args[1].Type())
		a.inspectComparison(at, elements, a.of(at.frame, call.Args[1]), call.Args[1].Type())
	}
}

// inspectComparison looks at the pointers in two values of a type.
func (a *analysis) inspectComparison(at point, x, y *value, t types.Type) {
	for _, l := range a.leaves(t) {
		if _, isPointer := l.typ.Underlying().(*types.Pointer); !isPointer || keepsIdentity(l.typ) {
			continue
		}
		xs, ys := &value{}, &value{}
		a.move(xs, "", x, l.path)
		a.move(ys, "", y, l.path)
		if at.frame.neverMeet(xs.refs, ys.refs) || at.frame.neverMeet(ys.refs, xs.refs) {
			a.refuse(at, aStep+" compares a pointer from the state with another, but each step gets new copies, "+
				"so they are never equal; compare an ID, or what they point to")
		}
	}
}

// neverMeet reports whether one pointer is renewed by copying, and another outlasts a step but comes from elsewhere.
// Within the state of one process or a plain system, a pointer may be compared with itself, as in a walk of a tree.
func (f *frame) neverMeet(xs, ys []ref) bool {
	same := func(r ref) bool {
		return slices.ContainsFunc(ys, func(s ref) bool { return r.to.object == s.to.object })
	}
	copiesState := f.seesWorld || !f.build.objects // the parts of a real object may well be one
	lasting := func(r ref) bool { return r.to.sharedIn(f) || r.to.region == f.state && copiesState }
	return slices.ContainsFunc(xs, func(r ref) bool { return r.to.copied && r.to.path == "" }) &&
		slices.ContainsFunc(ys, lasting) && (f.seesWorld || !slices.ContainsFunc(xs, same))
}

// keepsIdentity reports whether a copy of a pointer of this type equals the original.
func keepsIdentity(t types.Type) bool {
	target := strings.TrimPrefix(types.Unalias(t).String(), "*")
	return types.AssignableTo(t, types.Universe.Lookup("error").Type()) || fromLibrary(t) || among(target, "time.* net/netip.*")
}

// definedFrom yields each type that is defined from one of these of package checker, with that one's name.
// Its values are not renamed with the others, since only the source shows where it comes from.
func (a *analysis) definedFrom(names string) iter.Seq2[*ast.TypeSpec, string] {
	return func(yield func(*ast.TypeSpec, string) bool) {
		for _, file := range a.files {
			for n := range ast.Preorder(file) {
				spec, ok := n.(*ast.TypeSpec)
				if !ok || spec.Assign != token.NoPos {
					continue
				}
				name, inChecker := strings.CutPrefix(types.Unalias(a.info.TypeOf(spec.Type)).String(), "mcheck/checker.")
				name, _, _ = strings.Cut(name, "[")
				if inChecker && among(name, names) && !yield(spec, name) {
					return
				}
			}
		}
	}
}

// refuseNamedTimes refuses "type Stamp checker.Time".
func (a *analysis) refuseNamedTimes(b *build) {
	for spec := range a.definedFrom("Time") {
		b.refusals[spec.Pos()] = fmt.Sprintf("%s is not a Time, so it would stay as it is while times are renamed; "+
			"write \"type %[1]s = checker.Time\", or make it an int if it is a length of time", spec.Name.Name)
	}
}

// refuseNamedIDs has a check with symmetry refuse "type Owner checker.ID" and its like.
func (r *rewriter) refuseNamedIDs(b *build) []findings.Refusal {
	for spec, name := range r.definedFrom("ID Set PerID") {
		if !b.symmetric || r.ignores(spec.Pos()) {
			continue
		}
		at := r.fset.Position(spec.Pos())
		message := fmt.Sprintf("%s is no checker.%s, so it would stay as it is while IDs are renamed; "+
			"write \"type %[1]s = %[3]s\", or check without --symmetry", spec.Name.Name, name, types.ExprString(spec.Type))
		for _, file := range r.files {
			if contains(file, spec.Pos()) && r.texts[r.fset.File(file.Pos()).Name()] != nil {
				r.edit(file, file.FileEnd, file.FileEnd, "\nfunc init() { mcheckorder.RefuseSymmetry(%q, %d, %q) }\n", at.Filename, at.Line, message)
			}
		}
		return []findings.Refusal{{File: at.Filename, Line: at.Line, Message: message}}
	}
	return nil
}
