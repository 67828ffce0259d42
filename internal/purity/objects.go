package purity

import (
	"go/types"
	"slices"
)

// A real object may hold functions, and interfaces whose methods only a downloaded module calls.
// Each that a step stores is analysed as a step of its own.

// noteStored notes the functions that a stored value leads to.
func (a *analysis) noteStored(f *frame, v *value) {
	if f.phase != stepping || !f.build.objects {
		return
	}
	for _, p := range direct([]*value{v}) {
		if p.function != nil {
			f.build.hold(p.object)
		}
		if p.boxed == nil {
			continue
		}
		for m := range p.boxed.Type().Underlying().(*types.Interface).Methods() {
			if method := a.method(p.boxed.X.Type(), m); method != nil {
				f.build.hold(&object{function: method})
			}
		}
	}
}

func (b *build) hold(function *object) {
	if !slices.ContainsFunc(b.held, func(o *object) bool { return o.function == function.function }) {
		b.held = append(b.held, function)
	}
}

// bindingsIn returns a function's variables as a context has them. Those that an earlier step made are part of the state.
func (a *analysis) bindingsIn(c *context, function *object) []*value {
	if function.frame == nil || function.frame.phase != stepping {
		return function.bindings
	}
	var bindings []*value
	for i, binding := range function.bindings {
		v, variable := &value{}, function.function.FreeVars[i]
		a.supply(v, "", c.state, variable.Type(), variable.Name(), false)
		for _, r := range binding.refs {
			if r.to.frame == nil || r.to.frame.phase != stepping {
				a.add(v, r)
			}
		}
		bindings = append(bindings, v)
	}
	return bindings
}
