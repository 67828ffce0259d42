package symmetry

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// provable is the most renamings that the audit tries one by one.
const provable = 120

// Proves reports whether a complete search of the classes also proves that the
// model and the judged properties are as symmetric as declared.
func (j *subject) Proves() bool { return j.HandlersOnly && len(j.moves) == 0 && j.all != nil }

// mirror audits a tabled expander's states, by comparing them with renamed copies
// on an expander of its own. Where it sees a difference, an auditor has the last word.
//
// Each distinct input of a handler is compared under every renaming, in the first
// state that has it. So are the conditions, for each distinct value of the parts
// that they read. In a group too large for that, and for steps that read the whole
// world, each class is compared under a sample of renamings.
type mirror struct {
	model.Expander
	*subject
	of      *tabled
	sampler sampler
	cursor  *guard.Cursor
	auditor *auditor // made on first use
	actors  []int    // by action: the process that takes it, or -1

	agreed *tables.Tree[struct{}] // the values of the parts that conditions have been compared on
	// wary is set once steps matched only as sets, which leaves their inputs unproved in other states.
	wary bool

	key         []uint64
	out         model.Out
	result      tables.Parts
	outlines    []*outline
	here, there []uint64
}

func (j *subject) newMirror(of *tabled, cursor *guard.Cursor) *mirror {
	space, words := of.current.Space, len(of.current.Key)
	m := &mirror{
		Expander: j.prog.NewExpander(space, cursor, words), subject: j, of: of, sampler: sampler{group: j.group}, cursor: cursor, key: make([]uint64, words),
		out: model.Out{All: true}, result: tables.NewParts(space, j.prog.Parts, words), outlines: make([]*outline, j.prog.Parts),
	}
	m.agreed = tables.NewTree[struct{}](space, j)
	for _, a := range j.prog.Actions {
		m.actors = append(m.actors, slices.Index(j.prog.Processes, a.Actor))
	}
	return m
}

// compare requires something of the current state to be the same under each
// renaming. It is worked out for the loaded state, with names still to apply.
func (m *mirror) compare(renamings []names, of func(into []uint64, n names) []uint64, refer func(*auditor, model.State, names)) {
	for _, n := range renamings {
		same := false
		_ = m.cursor.Catch(func() { // a fault is for the auditor to explain
			m.of.form.pack(m.key, m.of.current.Fields, m.of.outlines, n)
			m.Load(m.key)
			m.there = of(m.there[:0], m.identity)
			m.Load(m.of.current.Key)
			m.here = of(m.here[:0], n)
			same = slices.Equal(m.here, m.there)
		})
		if !same {
			if m.auditor == nil {
				m.auditor = m.newAuditor(m.cursor)
			}
			refer(m.auditor, m.of.current.Current(), n)
		}
	}
}

func (m *mirror) compareAnswers(conditions []int) {
	renamings := m.all
	if renamings == nil {
		renamings, _ = m.sampler.trialsBy(m.of.digest(), light)
	}
	m.compare(renamings, func(answers []uint64, _ names) []uint64 {
		for _, c := range conditions {
			answers = append(answers, uint64(answerOf(m.Holds(c))))
		}
		return answers
	}, func(a *auditor, s model.State, n names) { a.sameAnswers(conditions, s, n) })
}

func (m *mirror) auditConditions() {
	fields := m.of.current.Fields
	if len(m.conditions) == 0 || m.agreed.Find(0, fields, nil) != nil {
		return
	}
	trail := m.agreed.Begin()
	m.compareAnswers(m.conditions)
	if m.all == nil || m.auditor != nil {
		return // another state would get other renamings, or the auditor's reads are not known
	}
	for part, id := range fields[:m.Horizon()] {
		trail.Note(tables.Source(part), uint32(id))
	}
	m.agreed.Learn(0, fields, nil, struct{}{})
}

// auditSteps also marks as fired the actions of the renamed states, which may be enabled in no representative.
func (m *mirror) auditSteps(learned, obliged bool, fired []bool) {
	if !obliged && len(m.deadlocks) > 0 {
		m.compareAnswers(m.deadlocks)
	}
	var renamings []names
	switch {
	case m.all != nil && (learned || m.wary):
		renamings = m.all
	case learned:
		_, renamings = m.sampler.trialsBy(m.of.digest(), dense)
	case m.Proves():
		return
	default:
		_, renamings = m.sampler.trialsBy(m.of.digest(), light)
	}
	m.out.Fired = fired
	m.compare(renamings, m.marks, func(a *auditor, s model.State, n names) {
		a.sameSteps(s, a.machine.Steps(s), n)
		m.wary = true
	})
}

// marks hashes each step of the loaded state, renamed, and sorts the hashes.
func (m *mirror) marks(marks []uint64, n names) []uint64 {
	out, words := &m.out, len(m.key)
	out.Records, out.Edges = out.Records[:0], out.Edges[:0]
	m.Expand(0, out)
	for i, edge := range out.Edges {
		key, action := out.Records[i*(words+1):][:words], &m.prog.Actions[edge.Action]
		mark := codec.Digest(uint64(action.Fairness), string(action.Kind))
		if actor := m.actors[edge.Action]; actor >= 0 {
			mark = codec.Mix(mark, uint64(n.of(actor)))
		}
		for _, property := range m.result.Space.Failed(edge.Failed) {
			if slices.Contains(m.assertions, property) {
				mark += codec.Mix(0, uint64(property))
			}
		}
		for _, property := range m.moves {
			m.Select(i, edge, key)
			mark = codec.Mix(mark, uint64(answerOf(m.Allows(property))))
		}
		if n.changes() {
			m.result.Load(key)
			m.of.form.outlinesOf(m.result.Fields, m.outlines)
			m.of.form.pack(key, m.result.Fields, m.outlines, n)
		}
		for _, word := range key {
			mark = codec.Mix(mark, word)
		}
		marks = append(marks, mark)
	}
	slices.Sort(marks)
	return marks
}
