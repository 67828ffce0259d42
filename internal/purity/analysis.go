package purity

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// analysis works out what each pointer may reach, by running the program on
// sets of pointers until they stop growing.
type analysis struct {
	*program
	globals  map[ssa.Value]*object // variables and functions
	cells    map[heldCell]bool
	leavesOf map[types.Type][]leaf
	boxable  []types.Type // all that an interface may hold
	changed  bool
	pass     int

	handed []*object // the functions that the running context has given to the library
	start  *build    // what is found before any Build runs, which counts for each
	builds []*build
	// effects has each call that was met, by its parenthesis, and whether it changes anything outside itself.
	effects map[token.Pos]bool
}

// build is what is found in a Build function and the functions that it declares.
type build struct {
	function *ssa.Function
	refusals map[token.Pos]string
	hazards  map[token.Pos]string // the calls that may end the program
	// The loops over maps that Build runs, and that those functions do.
	loops     [stepping + 1]map[token.Pos]bool
	steps     map[*ssa.Function]bool // all that those functions call, and themselves
	assigned  map[*object]bool       // the packages' variables that Build sets
	renames   bool                   // it renames times
	symmetric bool                   // it declares a symmetry
	objects   bool                   // it has real objects,
	held      []*object              // which may hold these functions
}

func newBuild(function *ssa.Function) *build {
	return &build{
		function: function, refusals: map[token.Pos]string{}, hazards: map[token.Pos]string{}, loops: [...]map[token.Pos]bool{{}, {}, {}},
		steps: map[*ssa.Function]bool{}, assigned: map[*object]bool{},
	}
}

func newAnalysis(p *program) *analysis {
	return &analysis{
		program: p, globals: map[ssa.Value]*object{}, cells: map[heldCell]bool{},
		leavesOf: map[types.Type][]leaf{}, start: newBuild(nil), effects: map[token.Pos]bool{},
	}
}

// follow runs the program's start, then each Build that the library is given, then what that declares.
func (a *analysis) follow() {
	var models []*object
	for _, entry := range a.entries() {
		models = append(models, a.call(&object{function: entry}, starting, a.start)...)
	}
	for i, model := range models {
		if !isBuild(model.function.Signature) || slices.Index(models, model) < i {
			continue
		}
		b := newBuild(model.function)
		a.builds = append(a.builds, b)
		for _, step := range a.call(model, building, b) {
			a.call(step, stepping, b)
		}
		for i := 0; i < len(b.held); i++ { //nolint:intrange // it grows
			a.call(b.held[i], stepping, b)
		}
		maps.Copy(b.refusals, a.start.refusals)
		if b.renames {
			a.refuseNamedTimes(b)
		}
	}
}

// entries lists the packages' initialisers, and then the tests or else main.
func (a *analysis) entries() (entries []*ssa.Function) {
	var tests, mains []*ssa.Function
	for _, pkg := range a.packages {
		entries = append(entries, pkg.Func("init"))
		for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
			f := pkg.Func(name)
			switch {
			case f == nil || f.TypeParams().Len() > 0:
			case strings.HasSuffix(a.fset.Position(f.Pos()).Filename, "_test.go"):
				if strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Benchmark") || strings.HasPrefix(name, "Fuzz") {
					tests = append(tests, f)
				}
			case name == "main" && pkg.Pkg.Name() == "main":
				mains = append(mains, f)
			}
		}
	}
	if len(tests) > 0 {
		return append(entries, tests...)
	}
	return append(entries, mains...)
}

func isBuild(s *types.Signature) bool {
	return s.Params().Len() == 1 && s.Params().At(0).Type().String() == "*mcheck/checker.Settings" &&
		s.Results().Len() == 1 && s.Results().At(0).Type().String() == "mcheck/checker.Checkable"
}

// call runs a function in a context of its own, and returns the functions that it hands to the library.
func (a *analysis) call(function *object, in phase, b *build) []*object {
	if len(function.function.Blocks) == 0 {
		return nil
	}
	c := &context{phase: in, build: b, merged: map[*ssa.Function]*frame{}}
	f := newFrame(c, function.function, point{})
	c.state = newRegion(f)
	c.state.state = in == stepping
	for i, p := range f.function.Params {
		c.seesWorld = c.seesWorld || strings.Contains(p.Type().String(), "process.World") || strings.Contains(p.Type().String(), "process.Event[")
		// What follows the state, such as a message, is as much a copy as its parts are.
		a.supply(f.register(p), "", c.state, p.Type(), "", i > 0 && !fromLibrary(p.Type()) && !types.Identical(p.Type(), f.function.Params[0].Type()))
	}
	a.handed = nil
	bindings := a.bindingsIn(c, function)
	for a.changed = true; a.changed; {
		a.changed = false
		a.pass++
		a.run(f, bindings)
	}
	c.settled = true
	a.pass++
	a.run(f, bindings)
	a.hand(&f.result)
	return a.handed
}

// hand notes the functions that some values lead to, and returns them.
func (a *analysis) hand(values ...*value) (functions []*object) {
	for _, p := range reachable(values...) {
		if p.function != nil {
			functions = append(functions, p.object)
			if !slices.Contains(a.handed, p.object) {
				a.handed = append(a.handed, p.object)
			}
		}
	}
	return functions
}

func (f *frame) register(v ssa.Value) *value {
	if f.registers[v] == nil {
		f.registers[v] = &value{}
	}
	return f.registers[v]
}

// of returns what an operand may point to.
func (a *analysis) of(f *frame, v ssa.Value) *value {
	switch v := v.(type) {
	case *ssa.Global:
		if a.globals[v] == nil {
			a.globals[v] = &object{name: v.Name()}
			if !slices.Contains(a.packages, v.Pkg) {
				a.globals[v].region, a.globals[v].pointer = newRegion(nil), v.Type()
			}
		}
	case *ssa.Function:
		if a.globals[v] == nil {
			a.globals[v] = &object{function: v}
		}
	default:
		return f.register(v)
	}
	return pointerTo(a.globals[v])
}

func pointerTo(o *object) *value { return &value{refs: []ref{{to: place{object: o}}}} }

// run runs a frame's instructions once in this pass.
func (a *analysis) run(f *frame, bindings []*value) {
	for i, binding := range bindings {
		a.move(f.register(f.function.FreeVars[i]), "", binding, "")
	}
	if f.pass == a.pass {
		return
	}
	f.pass = a.pass
	if f.phase == stepping {
		f.build.steps[f.function] = true
	}
	for _, block := range f.function.DomPreorder() {
		for _, instruction := range block.Instrs {
			at := point{f, instruction}
			a.execute(at)
			if f.phase == stepping && f.settled {
				a.inspect(at)
			}
		}
	}
}

// execute follows the pointers through one instruction.
func (a *analysis) execute(at point) {
	f := at.frame
	of := func(v ssa.Value) *value { return a.of(f, v) }
	var result *value
	if v, ok := at.Instruction.(ssa.Value); ok {
		result = f.register(v)
	}
	made := func() *object {
		o := f.object(at.Instruction.(ssa.Value))
		a.add(result, ref{to: place{object: o}})
		return o
	}
	offset := func(addresses ssa.Value, path string) {
		for _, r := range of(addresses).refs {
			a.add(result, ref{to: place{object: r.to.object, path: r.to.path + path}})
		}
	}
	switch i := at.Instruction.(type) {
	case *ssa.Alloc:
		o := made()
		if token.IsIdentifier(i.Comment) && !slices.Contains([]string{"complit", "slicelit", "new", "makeslice", "varargs"}, i.Comment) {
			o.name = i.Comment
		}
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		made()
	case *ssa.MakeClosure:
		if o := made(); o.function == nil {
			o.function = i.Fn.(*ssa.Function)
			for _, b := range i.Bindings {
				o.bindings = append(o.bindings, of(b))
			}
		}
	case *ssa.MakeInterface:
		o := made()
		o.boxed, o.content = i, of(i.X)
	case *ssa.FieldAddr:
		offset(i.X, field(i.Field))
	case *ssa.IndexAddr:
		offset(i.X, "[]")
	case *ssa.Slice:
		_, ofArray := i.X.Type().Underlying().(*types.Pointer)
		for _, r := range of(i.X).refs {
			r.to.full = i.High == nil && (ofArray || r.to.full) || i.Max != nil
			a.add(result, r)
		}
	case *ssa.Field:
		a.move(result, "", of(i.X), field(i.Field))
	case *ssa.Index:
		a.move(result, "", of(i.X), "[]")
	case *ssa.Extract:
		a.move(result, "", of(i.Tuple), field(i.Index))
	case *ssa.Phi, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.SliceToArrayPointer:
		for _, operand := range i.Operands(nil) {
			a.move(result, "", of(*operand), "")
		}
	case *ssa.Convert: // such as a string to bytes
		if _, ok := i.Type().Underlying().(*types.Slice); ok {
			made()
		}
	case *ssa.TypeAssert:
		a.unbox(result, firstIf(i.CommaOk), of(i.X), i.AssertedType)
	case *ssa.UnOp:
		switch i.Op {
		case token.MUL:
			a.load(at, result, "", of(i.X), "", i.Type())
		case token.ARROW:
			a.load(at, result, firstIf(i.CommaOk), of(i.X), "[]", i.X.Type().Underlying().(*types.Chan).Elem())
			a.store(at, of(i.X), "[]", &value{})
		default:
		}
	case *ssa.Lookup:
		if m, ok := i.X.Type().Underlying().(*types.Map); ok {
			a.load(at, result, firstIf(i.CommaOk), of(i.X), "[]", m.Elem())
		}
	case *ssa.Range:
		if m, ok := i.X.Type().Underlying().(*types.Map); ok {
			f.build.loops[f.phase][i.Pos()] = true
			a.load(at, result, field(1), of(i.X), "{}", m.Key())
			a.load(at, result, field(2), of(i.X), "[]", m.Elem())
		}
	case *ssa.Next:
		a.move(result, "", of(i.Iter), "")
	case *ssa.Store:
		a.store(at, of(i.Addr), "", of(i.Val))
	case *ssa.MapUpdate:
		a.store(at, of(i.Map), "{}", of(i.Key))
		a.store(at, of(i.Map), "[]", of(i.Value))
	case *ssa.Send:
		a.store(at, of(i.Chan), "[]", of(i.X))
	case *ssa.Return:
		for n, v := range i.Results {
			path := ""
			if len(i.Results) > 1 {
				path = field(n)
			}
			a.move(&f.result, path, of(v), "")
		}
	case ssa.CallInstruction:
		a.dispatch(at, i.Common(), cmp.Or(result, &value{}))
	}
}

// firstIf is the path of a result that may come with an "ok".
func firstIf(commaOk bool) string {
	if commaOk {
		return field(0)
	}
	return ""
}

// unbox adds to a value what some interfaces hold of a type.
func (a *analysis) unbox(to *value, toPath string, interfaces *value, t types.Type) {
	for _, r := range interfaces.refs {
		switch o := r.to.object; {
		case types.IsInterface(t):
			a.add(to, ref{toPath, r.to})
		case o.boxed != nil && types.Identical(o.boxed.X.Type(), t):
			a.move(to, toPath, o.content, "")
		case o.region != nil:
			a.supply(to, toPath, o.region, t, "boxed", o.copied)
		}
	}
}
