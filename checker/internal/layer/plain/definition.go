// Package plain runs transition systems over a user's own state type.
package plain

import (
	"reflect"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// Definition is a system as the user gave it.
type Definition[S any] struct {
	Initial       []Initial[S]
	Actions       []*Action[S]
	Names         codec.Names
	Times         layer.Times
	Represent     func(*S)
	RepresentSite guard.Site
	Symmetry      model.Symmetry

	Type *codec.Type // set by Fill
}

// Initial makes initial states. It has either States or Build.
type Initial[S any] struct {
	guard.Site
	States []S
	Build  func(*layer.Chooser) S
}

// Action is one action. It has either Do or Branch.
type Action[S any] struct {
	model.Action
	When   func(*S) bool
	Do     func(*S)
	Branch func(*S, *layer.Chooser)
}

// Fill completes a program whose Actions are those of the definition.
func (def *Definition[S]) Fill(prog *model.Program) {
	if len(def.Initial) == 0 {
		guard.Failf("has no initial state; pass one to checker.New, or call Initial")
	}
	var err error
	def.Type, err = new(codec.Scope).Of(reflect.TypeFor[S]())
	if err != nil {
		def.Initial[0].Failf("cannot be stored: %v", err)
	}
	for i, a := range def.Actions {
		a.When = guard.Steady("the guard of "+prog.Actions[i].What, a.When)
	}
	prog.Renaming = def.Times.String()
	if def.Represent != nil {
		prog.Renaming, prog.NoLiveness = "the model's own renaming", layer.Opaque
	}
	prog.Assumes = def.Times.Assumes(def.Represent != nil)
	prog.Symmetry, prog.Scope = def.symmetry(), def.Type.Scope()
	prog.Symmetry.NewMachine = func(cursor *guard.Cursor) model.Machine { return def.newMirrored(prog, cursor) }
	prog.NewMachine = func(cursor *guard.Cursor) model.Machine { return def.newMachine(prog, cursor) }
	prog.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		m := def.newMachine(prog, cursor)
		keys := m.keysOf(space)
		if keys.whole {
			return layer.NewInterned(prog, space, cursor, words)
		}
		return newExpander(m, keys, words, nil)
	}
	def.Times.Audit(prog, auditedStates, func(s model.State, renaming codec.Renaming) model.State {
		return model.State{renaming.Apply(def.Type, s[0])}
	})
}

// auditedStates is how many of a search's first states are compared with copies that have other times.
const auditedStates = 4096
