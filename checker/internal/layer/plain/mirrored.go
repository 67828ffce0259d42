package plain

import (
	"math/bits"
	"slices"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// mirrored is a machine that runs steps in place, for a search that needs their
// results as bytes.
type mirrored struct {
	*machine
	expander *expander // in a space of its own
	key      []uint64
	steps    []model.Step
	out      model.Out
}

// mirroredStates is after how many states the space starts afresh, so that its tables stay small.
const mirroredStates = 1 << 15

func (def *Definition) newMirrored(prog *model.Program, space *tables.Space, cursor *guard.Cursor) model.Machine {
	m := def.newMachine(prog, cursor)
	if prog.Renaming != "" || bits.UintSize != 64 {
		return m
	}
	m.share(space)
	return &mirrored{machine: m, out: model.Out{All: true, Fired: make([]bool, len(def.Actions))}}
}

func (m *mirrored) load(s model.State) *expander {
	if e := m.expander; e == nil || e.stepping || e.expanded%mirroredStates == mirroredStates-1 {
		keys := &keys{state: m.State, t: m.Type, space: tables.NewSpace(), base: s[0]}
		surveyed := newMirror(keys, 1, nil)
		m.key = make([]uint64, len(surveyed.words)+1) // wide enough for every bit
		m.expander = newExpander(m.machine, keys, len(m.key), nil)
		m.expander.results = new(results)
		if e != nil {
			m.expander.actions, m.expander.audit = e.actions, e.audit
			m.expander.expanded++
		}
	}
	m.expander.Pack(s, m.key)
	m.expander.load(m.key)
	return m.expander
}

// Steps fills in only what a search reads, and its result is good until the next call.
func (m *mirrored) Steps(s model.State) []model.Step {
	e, out := m.load(s), &m.out
	out.Records, out.Edges = out.Records[:0], out.Edges[:0]
	e.results.from = s
	e.Expand(0, out)
	m.steps = slices.Grow(m.steps[:0], len(out.Edges))[:len(out.Edges)]
	for i, edge := range out.Edges {
		step := &m.steps[i]
		step.Action, step.Kind, step.To, step.Failed = int(edge.Action), traces.Action, e.results.to[i], nil
		if edge.Failed != 0 {
			step.Failed = e.space.Failed(edge.Failed)
		}
	}
	return m.steps
}

// results keeps the state that each of an expander's steps leads to.
type results struct {
	from model.State
	to   []model.State
	made arena
}

// keep notes the result of the i-th step, which is in a mirror. first is as from untouched.
func (r *results) keep(i int, m *mirror, first int) {
	to := r.from
	if first < len(m.words) || m.touched {
		to = r.made.state(m.encode())
	}
	r.to = append(r.to[:i], to)
}
