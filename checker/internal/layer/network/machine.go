package network

import (
	"iter"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/contents"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// machine implements model.Machine.
//
// Its order of steps is: for each process, its local actions and then its
// deliveries by sender; then everything that looks beyond one process.
type machine struct {
	*Definition
	cursor  *guard.Cursor
	tracing bool
	anyDown bool // whether a process can be down
	// speculating says that its inputs may never arise.
	speculating bool

	chooser   *layer.Chooser
	encoder   codec.Encoder
	auditor   guard.Auditor
	lesser    guard.Auditor // for functions of the whole world, which have far more inputs than handlers
	context   Context
	inputMaps bool // whether the context's input has a map whose order could matter
	asksUp    bool // whether the handler has asked who is up
	event     Event
	updates   int            // the inputs of monitors that have been run since an expander last counted them
	histories []spareHistory // by observer
	contents  contents.Reader
	probes

	memo   *memo // nil if reactions are not remembered
	wasted int   // how far misses in memo have outrun hits
	cache  cache
	views  [2]World

	// These are for worlds of numbers.
	passes         [][]tables.Row[uint32] // by test and process
	predicateTrees []predicateTree        // by predicate and process
	space          *tables.Space
	readChannels   bool // some function has looked at the channels
	readDown       bool // or at who is down
}

func (d *Definition) newMachine(cursor *guard.Cursor) *machine {
	m := &machine{
		Definition: d, cursor: cursor, tracing: cursor.Care == guard.Tracing, chooser: layer.NewChooser(d.prog, cursor),
		anyDown:   d.Budgets[Crashes].Limit > 0 || slices.ContainsFunc(d.Processes, func(p Process) bool { return p.StartsDown }),
		histories: make([]spareHistory, len(d.observers)),
		cache:     cache{byBytes: map[cacheKey]any{}},
	}
	m.copies, m.mayBeEmpty = layer.NewCopies(cursor), make([]bool, d.prog.Parts)
	m.encoder.Copies = m.copies
	m.auditor, m.lesser = guard.Auditor{Cursor: cursor, Strict: true}, guard.Auditor{Cursor: cursor}
	if !m.tracing {
		m.memo = newMemo()
	}
	return m
}

// Initial runs each Start handler in turn, and makes one step of all that they do.
func (m *machine) Initial() iter.Seq[model.Step] {
	return func(yield func(model.Step) bool) {
		some := false
		m.start(m.blank(), 0, func(d *draft) bool {
			some = true
			return yield(m.rename(d))
		})
		if !some {
			m.cursor.At.Failf("rejects every choice, so the system has no state")
		}
	}
}

// blank returns the draft of an initial step before any Start handler.
func (m *machine) blank() *draft {
	blank, down := make(model.State, m.prog.Parts), make([]byte, len(m.Processes))
	for i, p := range m.Processes {
		blank[i] = p.Initial
		if p.StartsDown {
			down[i] = 1
		}
	}
	blank[m.downPart()], blank[m.budgetPart()] = string(down), sealSpent(make([]int, len(m.Budgets)))
	for _, r := range m.Records {
		blank[r.part] = r.Initial
	}
	return m.draft(blank, -1, traces.Action)
}

// start yields what the Start handlers from a process on can make of a draft, and reports whether to go on.
func (m *machine) start(before *draft, process int, yield func(*draft) bool) bool {
	for process < len(m.Processes) && (m.Processes[process].Start.Do == nil || m.Processes[process].StartsDown) {
		process++
	}
	m.cursor.Check()
	if process == len(m.Processes) {
		return yield(before)
	}
	start := &m.Processes[process].Start
	m.cursor.At = &start.Site
	for _, o := range m.react(m.input(before.To, process, start)).outcomes {
		d := before.clone()
		d.before = before.To
		d.apply(process, o)
		m.observe(d, process, "start", len(before.Sent))
		if !m.start(d, process+1, yield) {
			return false
		}
	}
	return true
}

func (m *machine) input(s model.State, process int, h *Handler) input {
	return localInput(h, process, s[process], s[m.downPart()])
}

func localInput(h *Handler, process int, local, down string) input {
	return input{handler: h, process: process, from: -1, local: local, down: down}
}

func (m *machine) Steps(s model.State) (steps []model.Step) {
	world := m.world(s)
	if slices.ContainsFunc(m.Stops, func(stop *Global) bool { return judge(world, &stop.Site, stop.When) }) {
		return nil
	}
	busy := false // a message can arrive
	for p := range m.Processes {
		for i, a := range m.Processes[p].Actions {
			if a.local() {
				steps = m.act(steps, s, p, i)
			}
		}
		made := len(steps)
		for from := range m.Processes {
			steps = m.deliver(steps, s, from, p)
		}
		busy = busy || len(steps) > made
	}
	return m.outerSteps(steps, world, busy)
}

func (m *machine) act(steps []model.Step, s model.State, process, action int) []model.Step {
	if s[m.downPart()][process] != 0 {
		return steps
	}
	p := &m.Processes[process]
	a, number := p.Actions[action], p.firstAction+action
	for _, o := range m.react(m.input(s, process, &a.Handler)).outcomes {
		d := m.draft(s, number, m.prog.Actions[number].Kind)
		d.apply(process, o)
		if a.Budget != 0 {
			d.spend(a.Budget)
		}
		steps = append(steps, m.finish(d, process))
	}
	return steps
}

func (m *machine) deliver(steps []model.Step, s model.State, from, to int) []model.Step {
	part := m.channelPart(from, to)
	letters := lettersOf(s[part])
	for i, l := range letters {
		if !m.deliverable(letters, i) {
			continue
		}
		kind, r := m.receive(s[to], s[m.downPart()], from, to, l.message)
		for _, stays := range m.stays() {
			for _, o := range r.outcomes {
				d := m.draft(s, m.deliveryOn(part, stays), kind)
				d.Class = m.class(l.message)
				taken := d.take(part, i)
				if stays {
					*d.channel(part) = insert(*d.channel(part), i, taken)
				}
				d.apply(to, o)
				steps = append(steps, m.finish(d, to))
			}
		}
	}
	return steps
}

// receive returns what can come of a message's arrival.
func (m *machine) receive(local, down string, from, to int, message string) (traces.StepKind, reaction) {
	if down[to] != 0 {
		return traces.Drop, reaction{outcomes: []outcome{{local: local}}}
	}
	return traces.Delivery, m.react(input{&m.Processes[to].Receive, to, from, local, message, down})
}

// outerSteps appends the steps that depend on more than one process and its channels.
func (m *machine) outerSteps(steps []model.Step, world *World, busy bool) []model.Step {
	s := world.parts
	spent := m.spent(s[m.budgetPart()])
	for p := range m.Processes {
		for i, a := range m.Processes[p].Actions {
			if !a.local() && m.affords(a, spent) && (!busy || !m.waits(a)) && (a.Needs == nil || judge(world, &a.Site, allOf(a.Needs...))) {
				steps = m.act(steps, s, p, i)
			}
		}
	}
	for _, g := range m.Globals {
		m.cursor.Attempt(func() { steps = m.global(steps, world, g) })
	}
	return m.faults(steps, s, spent)
}

func (m *machine) global(steps []model.Step, world *World, g *Global) []model.Step {
	if g.When != nil && !judge(world, &g.Site, g.When) {
		return steps
	}
	for _, o := range m.rewrite(g, world) {
		d := m.draft(world.parts, g.number, traces.Action)
		d.Choices, d.Failed, d.Note = o.Choices, o.Failed, o.Note
		d.edit(o.edits)
		steps = append(steps, m.finish(d, -1))
	}
	return steps
}
