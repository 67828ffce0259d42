package network

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// factored implements model.Factored on the tables of an expander.
//
// Each process is a variable, and so is any other part once a step can change
// it, but for the down part. Every process's value has a copy of that, so that
// a handler depends on its input's source and owner alone.
type factored struct {
	*expander
	out model.Out

	parts     []int       // by variable
	variables map[int]int // by part

	locals  []tables.Numbering[local] // by process
	causes  tables.Numbering[cause]
	effects tables.Numbering[effect]
	groups  []*model.Group
	grouped map[groupKey]uint32
}

// local is a process's value.
type local struct{ state, down uint32 }

// cause is what an input stands for.
type cause struct {
	// slot is as for a reaction. For a loss or a duplication it is the channel's part.
	slot    int
	message uint32
	budget  int // or -1
	outer   *outerAction
	process int // or -1
}

// effect is a list of batches to push, or else a process that crashes or recovers.
type effect struct {
	batches string
	toggled int
}

type groupKey struct {
	input, post    uint32
	action, failed int32
}

// unfactored says what keeps a system from being factored, if anything does.
func (d *Definition) unfactored() error {
	switch {
	case len(d.observers) > 0:
		return fmt.Errorf("its %s sees every step", d.observers[0].What)
	case len(d.Globals) > 0:
		return fmt.Errorf("its global step %q may change every process", d.Globals[0].Name)
	case len(d.Stops) > 0:
		return errors.New("its StopWhen condition may disable every step")
	case d.prog.Renaming != "":
		return fmt.Errorf("it replaces whole states by representatives (%s)", d.prog.Renaming)
	}
	return nil
}

func (d *Definition) newFactored(cursor *guard.Cursor) (model.Factored, error) {
	if err := d.unfactored(); err != nil {
		return nil, err
	}
	const wide = 3 // words, so that the tables make no masks
	f := &factored{
		expander: d.newExpander(tables.NewSpace(), cursor, wide).(*expander), out: model.Out{Fired: make([]bool, len(d.prog.Actions))},
		variables: map[int]int{}, locals: make([]tables.Numbering[local], len(d.Processes)), grouped: map[groupKey]uint32{},
	}
	f.predicateTrees = nil // so that a trail has what a predicate reads
	for process := range d.Processes {
		f.variableOf(process)
	}
	if slices.ContainsFunc(d.Budgets, func(b Budget) bool { return b.Limit != 0 }) {
		f.variableOf(d.budgetPart())
	}
	return f, nil
}

func (f *factored) variableOf(part int) int {
	variable, ok := f.variables[part]
	if !ok {
		variable = len(f.parts)
		f.variables[part], f.parts = variable, append(f.parts, part)
	}
	return variable
}

func (f *factored) Variables() int { return len(f.parts) }

func (f *factored) Values(s model.State) []uint32 {
	ids := make([]uint64, len(s))
	for part, bytes := range s {
		if part < f.channels || bytes != "" {
			ids[part] = uint64(f.Tables[part].Intern(bytes))
		}
		if ids[part] != 0 && part > f.downPart() {
			f.variableOf(part)
		}
	}
	values := make([]uint32, len(f.parts))
	for variable, part := range f.parts {
		values[variable] = uint32(ids[part])
		if part < len(f.Processes) {
			values[variable] = f.locals[part].Number(local{uint32(ids[part]), uint32(ids[f.downPart()])})
		}
	}
	return values
}

func (f *factored) flags(l local) string { return f.Tables[f.downPart()].Value(l.down) }

func (f *factored) Offers(variable int, value uint32) (offers []model.Offer) {
	offer := func(c cause, rest uint32) {
		offers = append(offers, model.Offer{Input: f.causes.Number(c), Rest: rest})
	}
	switch part := f.parts[variable]; {
	case part < len(f.Processes):
		offer(cause{slot: part, budget: -1, process: part}, value)
		for i := range f.outer.actions {
			if a := &f.outer.actions[i]; a.process == part && a.Budget == 0 {
				offer(cause{slot: f.prog.Parts + a.number, budget: -1, outer: a, process: part}, value)
			}
		}
	case part == f.budgetPart():
		bytes := f.Tables[part].Value(value)
		for _, c := range f.afforded(value) {
			offer(c, f.Tables[part].Intern(f.spendOne(bytes, c.budget)))
		}
	case part >= f.channels:
		_, to := f.ends(part)
		for _, p := range f.deliveries(part, uint64(value)) {
			offer(cause{slot: part, message: p.message, budget: -1, process: to}, p.rest)
		}
	}
	return offers
}

// afforded lists the causes that one value of the budget part has room for.
func (f *factored) afforded(value uint32) (causes []cause) {
	f.Fields[f.budgetPart()] = uint64(value)
	left := f.allowance()
	for _, a := range left.actions {
		if a.Budget != 0 {
			causes = append(causes, cause{slot: f.prog.Parts + a.number, budget: a.Budget, outer: a, process: a.process})
		}
	}
	for fault, allowed := range left.faults {
		for _, part := range f.parts {
			switch {
			case !allowed:
			case part < len(f.Processes) && fault == Crashes:
				causes = append(causes, cause{slot: f.prog.Parts + f.Processes[part].crash, budget: fault, process: part})
			case part < len(f.Processes) && fault == Recoveries:
				causes = append(causes, cause{slot: f.prog.Parts + f.Processes[part].recovery, budget: fault, process: part})
			case part >= f.channels && (fault == Losses || fault == Duplicates):
				causes = append(causes, cause{slot: part, budget: fault, process: -1})
			}
		}
	}
	return causes
}

func (f *factored) Input(input uint32) model.Input {
	c := f.causes.Values[input]
	in := model.Input{Source: c.process, Owner: c.process}
	if c.process < 0 {
		in.Owner = f.variables[c.slot]
	}
	if c.budget >= 0 {
		in.Source = f.variables[f.budgetPart()]
	} else if c.slot >= f.channels && c.slot < f.prog.Parts {
		in.Source, in.Arrival = f.variables[c.slot], true
	}
	if c.outer != nil {
		in.Waits, in.Guarded = c.outer.waits, c.outer.needs != nil
	}
	return in
}

func (f *factored) Outcomes(input, value uint32) (outcomes []model.Outcome) {
	c := f.causes.Values[input]
	if c.process < 0 {
		return f.channelFaults(input, c, value)
	}
	l := f.locals[c.process].Values[value]
	isDown := f.flags(l)[c.process] != 0
	if (c.outer != nil || c.budget == Crashes) && isDown || c.budget == Recoveries && !isDown {
		return nil
	}
	if c.toggles() {
		l = f.toggled(l, c.process)
	}
	m := f.reaction(uint64(l.state)<<32|uint64(c.message), uint64(l.down)<<32|uint64(c.slot), &f.out)
	for ; m != nil && m.action >= 0; m = m.next {
		outcomes = append(outcomes, model.Outcome{Group: f.groupOf(input, m), Next: f.locals[c.process].Number(local{m.local, l.down})})
	}
	return outcomes
}

func (c cause) toggles() bool { return c.budget == Crashes || c.budget == Recoveries }

func (f *factored) toggled(l local, process int) local {
	return local{l.state, f.Tables[f.downPart()].Intern(toggle(f.flags(l), process))}
}

func (f *factored) channelFaults(input uint32, c cause, value uint32) (outcomes []model.Outcome) {
	for _, p := range f.victims(c.slot, uint64(value)) {
		m, next := &move{action: int32(f.loss)}, p.rest
		if c.budget == Duplicates {
			m, next = &move{action: int32(f.loss + 1)}, f.push(p.twin.sends[0], uint64(value)).result
		}
		group := f.groupOf(input, m)
		if c.budget == Duplicates {
			f.groups[group].Sent = int(p.twin.sent())
		}
		outcomes = append(outcomes, model.Outcome{Group: group, Next: next})
	}
	return outcomes
}

func (f *factored) groupOf(input uint32, m *move) uint32 {
	key := groupKey{input, m.post.id(), m.action, m.failed}
	if known, ok := f.grouped[key]; ok {
		return known
	}
	g := &model.Group{Input: input, Action: int(m.action), Sent: int(m.post.sent()), Failed: f.Space.Failed(m.failed)}
	if m.post != nil {
		g.Effects = f.pushesOf(slices.Concat(m.post.sends, m.post.logged))
	}
	if c := f.causes.Values[input]; c.toggles() {
		for other := range f.Processes {
			if other != c.process {
				g.Effects = append(g.Effects, model.Effect{Variable: other, Number: f.effects.Number(effect{toggled: c.process})})
			}
		}
	}
	f.grouped[key], f.groups = uint32(len(f.groups)), append(f.groups, g)
	return f.grouped[key]
}

// pushesOf makes one effect of all that goes to one part.
func (f *factored) pushesOf(sends []send) (effects []model.Effect) {
	for i, first := range sends {
		if slices.ContainsFunc(sends[:i], func(s send) bool { return s.part == first.part }) {
			continue
		}
		var batches []byte
		for _, s := range sends[i:] {
			if s.part == first.part {
				batches = binary.AppendUvarint(batches, uint64(s.batch))
			}
		}
		effects = append(effects, model.Effect{Variable: f.variableOf(int(first.part)), Number: f.effects.Number(effect{batches: string(batches)})})
	}
	return effects
}

func (f *factored) Group(group uint32) *model.Group { return f.groups[group] }

func (f *factored) Apply(e model.Effect, value uint32) uint32 {
	part, what := f.parts[e.Variable], f.effects.Values[e.Number]
	if part < len(f.Processes) {
		return f.locals[part].Number(f.toggled(f.locals[part].Values[value], what.toggled))
	}
	for r := (codec.Reader{Rest: what.batches}); r.Rest != ""; {
		value = f.push(send{part: uint32(part), batch: uint32(r.Uint())}, uint64(value)).result
	}
	return value
}
