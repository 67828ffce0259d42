package purity

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// invocation is a call with its arguments, of which a receiver is the first.
type invocation struct {
	point
	args   []*value
	types  []types.Type
	result *value
	maybe  bool // another function may be called in its place, or none
	again  bool // it is a callback, which may be called many times
}

func (a *analysis) dispatch(at point, common *ssa.CallCommon, result *value) {
	if _, met := a.effects[at.Pos()]; !met {
		a.effects[at.Pos()] = false
	}
	call := invocation{point: at, result: result, maybe: common.StaticCallee() == nil}
	for _, arg := range common.Args {
		call.args, call.types = append(call.args, a.of(at.frame, arg)), append(call.types, arg.Type())
	}
	if builtin, ok := common.Value.(*ssa.Builtin); ok {
		a.builtin(call, builtin.Name())
		return
	}
	targets := a.of(at.frame, common.Value)
	if len(targets.refs) == 0 && at.frame.settled {
		a.noteEffect(at)
	}
	for _, r := range targets.refs {
		switch o := r.to.object; {
		case o.function != nil:
			a.invoke(call, o.function, o.bindings)
		case o.boxed != nil && common.IsInvoke():
			a.invoke(call.on(o.content, o.boxed.X.Type()), a.method(o.boxed.X.Type(), common.Method), nil)
		case o.region != nil && common.IsInvoke():
			a.invokeAny(call, o, common)
		case o.region != nil:
			a.callUnknown(call, o.region, common.Signature())
		}
	}
}

// on puts a receiver before the arguments.
func (call invocation) on(receiver *value, t types.Type) invocation {
	call.args, call.types = append([]*value{receiver}, call.args...), append([]types.Type{t}, call.types...)
	return call
}

// method returns a type's method, or nil.
func (a *analysis) method(t types.Type, like *types.Func) *ssa.Function {
	if selection := a.ssa.MethodSets.MethodSet(t).Lookup(like.Pkg(), like.Name()); selection != nil {
		return a.ssa.MethodValue(selection)
	}
	return nil
}

// invokeAny calls a method of an interface whose type is not known, such as one in the state.
func (a *analysis) invokeAny(call invocation, box *object, common *ssa.CallCommon) {
	if a.boxable == nil {
		a.boxable = a.ssa.RuntimeTypes()
		slices.SortFunc(a.boxable, func(s, t types.Type) int { return strings.Compare(s.String(), t.String()) })
	}
	for _, t := range a.boxable {
		if !types.IsInterface(t) && types.AssignableTo(t, common.Value.Type()) {
			if method := a.method(t, common.Method); method != nil && len(method.Blocks) > 0 {
				receiver := &value{}
				a.quietly(func() { a.unbox(receiver, "", pointerTo(box), t) })
				a.invoke(call.on(receiver, t), method, nil)
			}
		}
	}
	a.callUnknown(call, box.region, common.Signature())
}

// quietly fills values that are thrown away after this pass, and so do not call for another.
func (a *analysis) quietly(fill func()) {
	changed := a.changed
	fill()
	a.changed = changed
}

func (a *analysis) invoke(call invocation, function *ssa.Function, bindings []*value) {
	switch {
	case function == nil || function.Synthetic == "package initializer":
		return
	case len(function.Blocks) == 0:
		a.callExternal(call, function)
		return
	}
	call.noteRecursion(function)
	f, reused := call.enter(function)
	f.maybe, f.repeats = f.maybe || call.maybe, f.repeats || call.again
	if reused {
		a.noteEffect(call.point)
	}
	for i, p := range function.Params[:min(len(function.Params), len(call.args))] {
		a.move(f.register(p), "", call.args[i], "")
	}
	a.run(f, bindings)
	a.give(call, func() { a.move(call.result, "", &f.result, "") })
}

// give fills a call's result, which lasts only if it is a register.
func (a *analysis) give(call invocation, fill func()) {
	if _, isCall := call.Instruction.(*ssa.Call); isCall && !call.again {
		fill()
	} else {
		a.quietly(fill)
	}
}

// noteEffect says that a call, and each that leads to it, may change anything.
func (a *analysis) noteEffect(at point) {
	for ; at.frame != nil; at = at.frame.caller {
		a.effects[at.Pos()] = true
	}
}

func (a *analysis) builtin(call invocation, name string) {
	elements := func(i int) *value {
		v := &value{}
		if s, ok := call.types[i].Underlying().(*types.Slice); ok {
			a.quietly(func() { a.load(call.point, v, "", call.args[i], "[]", s.Elem()) })
		}
		return v
	}
	switch name {
	case "delete", "clear", "close":
		a.store(call.point, call.args[0], "[]", &value{})
	case "copy":
		a.store(call.point, call.args[0], "[]", elements(1))
	case "append":
		grown := pointerTo(call.frame.object(call.Instruction.(ssa.Value)))
		a.store(call.point, grown, "[]", elements(0))
		for _, r := range call.args[0].refs {
			if !r.to.full {
				grown.refs = append(grown.refs, r)
			}
		}
		a.store(call.point, grown, "[]", elements(1))
		a.move(call.result, "", grown, "")
	case "ssa:wrapnilchk":
		a.move(call.result, "", call.args[0], "")
	}
}

// callExternal calls a function of the library, the standard library or a downloaded module.
func (a *analysis) callExternal(call invocation, function *ssa.Function) {
	e := externalOf(function)
	call.noteExit(e)
	f := call.frame
	if reason := e.impurity(); reason.refusedIn(f) {
		a.refuse(call.point, reason.message(e, f.phase))
	}
	switch {
	case e.changesFirst() && len(call.args) > 0:
		for _, p := range withContents(call.args[0]) {
			a.write(call.point, p.object)
		}
		a.noteEffect(call.point)
	case !e.pure():
		a.noteEffect(call.point)
	}
	if e.iteratesOverMap() {
		f.build.loops[f.phase][call.Pos()] = true
	}
	if e.library() {
		a.callLibrary(call, e, function.Signature)
		return
	}
	if e.runsOnce() { // it fills a table as Build might have
		return
	}
	a.passThrough(call, call.region(), function.Signature)
	for i := range e.returnsArguments(len(call.args)) {
		for _, r := range call.args[i].refs {
			r.to.full = e.name == "Clip"
			a.give(call, func() { a.add(call.result, r) })
		}
	}
}

func (a *analysis) callLibrary(call invocation, e external, s *types.Signature) {
	f := call.frame
	f.build.objects = f.build.objects || e.name == "NewObjects"
	f.build.renames = f.build.renames || e.name == "ShiftTimes" || e.name == "RankTimes"
	f.build.symmetric = f.build.symmetric || e.name == "Symmetric"
	if f.phase == stepping {
		a.callBack(call, f.state, direct(call.args))
		a.results(call, f.state, s)
		return
	}
	keepers := []*region{call.region()}
	if e.receiver != "" {
		for _, r := range call.args[0].refs {
			if r.to.region != nil {
				keepers = append(keepers, r.to.region)
			}
		}
	}
	if e.callsAtOnce() {
		a.callBack(call, call.region(), direct(call.args))
	} else {
		for _, function := range a.hand(call.args...) {
			for _, r := range keepers {
				a.add(&r.holds, ref{to: place{object: function}})
			}
		}
	}
	a.results(call, call.region(), s)
}

// callUnknown calls a function that came from a region, such as an iterator or its yield.
func (a *analysis) callUnknown(call invocation, from *region, s *types.Signature) {
	if from.state || from.frame == nil || from.frame.context != call.frame.context {
		here := call.frame.state
		if !from.state {
			here = call.region()
			a.move(&here.holds, "", &from.holds, "")
		}
		a.callBack(call, here, direct(call.args))
		a.results(call, here, s)
	} else {
		for i, arg := range call.args {
			a.keep(call.point, from, arg, call.types[i], true, map[place]bool{})
		}
		a.passThrough(call, from, s)
	}
	if s.Params().Len() != 1 || !isFunction(s.Params().At(0).Type()) { // an iterator changes nothing
		a.noteEffect(call.point)
	}
}

func isFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// passThrough stands for a function that may return, or pass to a callback, any part of what it is given.
func (a *analysis) passThrough(call invocation, r *region, s *types.Signature) {
	for i, arg := range call.args {
		a.keep(call.point, r, arg, call.types[i], false, map[place]bool{})
	}
	a.callBack(call, r, append(direct(call.args), direct([]*value{&r.holds})...))
	a.results(call, r, s)
}

// keep makes a region hold the pointers that a value's own lead to, each under
// its type, and those too if whole is set. So a clone is new, and its elements are not.
func (a *analysis) keep(at point, r *region, v *value, t types.Type, whole bool, seen map[place]bool) {
	for _, l := range a.leaves(t) {
		for _, pointer := range v.refs {
			if pointer.at != l.path {
				continue
			}
			if whole || l.path != "" {
				a.add(&r.holds, ref{l.typ.Underlying().String(), pointer.to})
			}
			if from := pointer.to.region; from != nil && isFunction(l.typ) {
				a.move(&r.holds, "", &from.holds, "")
			}
			var element types.Type
			switch u := l.typ.Underlying().(type) {
			case *types.Slice:
				element = u.Elem()
			case *types.Map:
				element = u.Elem()
			}
			if element != nil && !whole && !seen[pointer.to] {
				seen[pointer.to] = true
				elements := &value{}
				a.quietly(func() { a.load(at, elements, "", &value{refs: []ref{{to: pointer.to}}}, "[]", element) })
				a.keep(at, r, elements, element, true, seen)
			}
		}
	}
}

// direct lists what some values point to.
func direct(values []*value) (all []place) {
	for _, v := range values {
		for _, r := range v.refs {
			all = append(all, r.to)
		}
	}
	return all
}

// withContents is direct, with each interface's content in its place.
func withContents(v *value) (all []place) {
	for _, p := range direct([]*value{v}) {
		if p.content != nil {
			all = append(all, direct([]*value{p.content})...)
		} else {
			all = append(all, p)
		}
	}
	return all
}

// callBack calls the functions that a call was given, and the methods of its interfaces, with arguments from a region.
func (a *analysis) callBack(call invocation, r *region, given []place) {
	back := func(function *ssa.Function, bindings []*value, receiver *value) {
		if function == nil || len(function.Blocks) == 0 && receiver != nil {
			return
		}
		again := invocation{point: call.point, result: &value{}, maybe: true, again: true}
		if receiver != nil {
			again = again.on(receiver, function.Signature.Recv().Type())
		}
		for p := range function.Signature.Params().Variables() {
			arg := &value{}
			a.quietly(func() { a.supply(arg, "", r, p.Type(), "", false) })
			again.args, again.types = append(again.args, arg), append(again.types, p.Type())
		}
		if len(function.Blocks) > 0 || !call.again {
			a.invoke(again, function, bindings)
		}
	}
	for _, p := range given {
		if p.function != nil {
			back(p.function, p.bindings, nil)
		}
		if p.boxed == nil {
			continue
		}
		t, declared := p.boxed.X.Type(), p.boxed.Type().Underlying().(*types.Interface)
		for m := range a.ssa.MethodSets.MethodSet(t).Methods() {
			name := m.Obj().Name()
			wanted := slices.ContainsFunc(slices.Collect(declared.Methods()), func(d *types.Func) bool { return d.Name() == name })
			if wanted || name == "String" || name == "Error" {
				back(a.ssa.MethodValue(m), nil, p.content)
			}
		}
	}
}

// results fills a call's result from a region.
func (a *analysis) results(call invocation, r *region, s *types.Signature) {
	a.give(call, func() {
		for i := range s.Results().Len() {
			path := ""
			if s.Results().Len() > 1 {
				path = field(i)
			}
			a.supply(call.result, path, r, s.Results().At(i).Type(), "", false)
		}
	})
}
