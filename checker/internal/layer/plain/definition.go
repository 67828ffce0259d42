// Package plain runs transition systems over a user's own state type.
package plain

import (
	"fmt"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"strings"
)

// Definition is a system as the user gave it.
type Definition struct {
	State         State
	Initial       []Initial
	Actions       []*Action
	Names         codec.Names
	Times         layer.Times
	Represent     func(codec.Pointer)
	RepresentSite guard.Site
	Symmetry      model.Symmetry

	Type *codec.Type // set by Compile
}

// Initial makes initial states, each at the address that it is given.
// It has either so many Listed states, which Copy makes, or Build.
type Initial struct {
	guard.Site
	Listed int
	Copy   func(to codec.Pointer, i int)
	Build  func(codec.Pointer, *layer.Chooser)
}

// Action is one action. It has either Do or Branch.
type Action struct {
	model.Action
	When   func(codec.Pointer) bool
	Do     func(codec.Pointer)
	Branch func(codec.Pointer, *layer.Chooser)
}

// Compile returns the system's program, without its properties.
func (def *Definition) Compile() *model.Program {
	prog := &model.Program{Parts: 1}
	def.addActions(prog)
	if len(def.Initial) == 0 {
		guard.Failf("has no initial state; pass one to checker.New, or call Initial")
	}
	var err error
	def.Type, err = new(codec.Scope).Of(def.State.typ)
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
	prog.Symmetry.NewMachine = func(space *tables.Space, cursor *guard.Cursor) model.Machine {
		return def.newMirrored(prog, space, cursor)
	}
	prog.NewMachine = func(cursor *guard.Cursor) model.Machine { return def.newMachine(prog, cursor) }
	prog.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		m := def.newMachine(prog, cursor)
		keys := m.keysOf(space)
		if keys.whole {
			return layer.NewInterned(prog, space, cursor, words)
		}
		m.share(space)
		return newExpander(m, keys, words, nil)
	}
	def.Times.Audit(prog, auditedStates, func(s model.State, renaming codec.Renaming) model.State {
		return model.State{renaming.Apply(def.Type, s[0])}
	})
	prog.Fields = []model.Field{{Type: def.Type, In: func(view any) any { return view }}}
	return prog
}

func (def *Definition) addActions(prog *model.Program) {
	classes := map[string]int{}
	for _, a := range def.Actions {
		action := a.Action
		action.What = fmt.Sprintf("action %q", a.Name)
		if a.Actor != "" {
			action.What += " of " + a.Actor
		}
		if action.Obligation == "" {
			action.Obligation = strings.TrimSpace(a.Actor + " " + a.Name)
		}
		prog.AddAction(action, classes)
	}
}

// auditedStates is how many of a search's first states are compared with copies that have other times.
const auditedStates = 4096
