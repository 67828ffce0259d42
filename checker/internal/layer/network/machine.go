package network

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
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

	chooser   *layer.Chooser
	encoder   codec.Encoder
	auditor   guard.Auditor
	lesser    guard.Auditor // for all but handlers, which alone are remembered
	context   Context
	inputMaps bool // whether the context's input has a map whose order could matter

	shared *memo // nil if reactions are not remembered
	wasted int   // how far misses in shared have outrun hits
	near   map[input][]outcome
	cache  cache
	views  [2]World

	times      []int
	knownTimes map[cacheKey][]int
}

func (d *Definition) newMachine(cursor *guard.Cursor) *machine {
	m := &machine{
		Definition: d, cursor: cursor, tracing: cursor.Care == guard.Tracing, chooser: layer.NewChooser(d.prog, cursor),
		anyDown: d.Budgets[Crashes].Limit > 0 || slices.ContainsFunc(d.Processes, func(p Process) bool { return p.StartsDown }),
		cache:   cache{byBytes: map[cacheKey]any{}, byID: make([][]numbered, d.prog.Parts)},
	}
	m.auditor, m.lesser = guard.Auditor{Cursor: cursor, Strict: true}, guard.Auditor{Cursor: cursor}
	if !m.tracing {
		m.shared, m.near = newMemo(), map[input][]outcome{}
	}
	return m
}

// Initial runs each Start handler in turn, and makes one step of all that they do.
func (m *machine) Initial() (steps []model.Step) {
	blank, down := make(model.State, m.prog.Parts), make([]byte, len(m.Processes))
	for i, p := range m.Processes {
		if blank[i] = p.Initial; p.StartsDown {
			down[i] = 1
		}
	}
	blank[m.downPart()], blank[m.budgetPart()] = string(down), sealSpent(make([]int, len(m.Budgets)))
	for _, r := range m.Records {
		blank[r.part] = r.Initial
	}
	drafts := []*draft{m.draft(blank, -1, traces.Action)}
	for i := range m.Processes {
		if p := &m.Processes[i]; p.Start.Do != nil && !p.StartsDown {
			drafts = m.start(drafts, i)
		}
	}
	for _, d := range drafts {
		steps = append(steps, m.rename(d))
	}
	return steps
}

func (m *machine) start(drafts []*draft, process int) (started []*draft) {
	for _, before := range drafts {
		for _, o := range m.react(m.input(before.To, process, &m.Processes[process].Start)) {
			d := before.clone()
			d.before = before.To
			d.apply(process, o)
			m.observe(d, process, "start", len(before.Sent))
			started = append(started, d)
		}
	}
	return started
}

func (m *machine) input(s model.State, process int, h *Handler) input {
	return localInput(h, process, s[process], s[m.downPart()])
}

func localInput(h *Handler, process int, local, down string) input {
	return input{handler: h, process: process, from: -1, local: local, down: down}
}

func (m *machine) stopped(w *World) bool {
	return slices.ContainsFunc(m.Stops, func(stop *Global) bool { return m.allows(&stop.Site, w, stop.When) })
}

func (m *machine) Steps(s model.State) (steps []model.Step) {
	if m.Stops != nil && m.stopped(&World{machine: m, parts: s}) {
		return nil
	}
	for p := range m.Processes {
		for i, a := range m.Processes[p].Actions {
			if a.local() {
				steps = m.act(steps, s, p, i)
			}
		}
		for from := range m.Processes {
			steps = m.deliver(steps, s, from, p)
		}
	}
	return m.globalSteps(steps, s)
}

func (m *machine) act(steps []model.Step, s model.State, process, action int) []model.Step {
	if s[m.downPart()][process] != 0 {
		return steps
	}
	p := &m.Processes[process]
	a, number := p.Actions[action], p.firstAction+action
	for _, o := range m.react(m.input(s, process, &a.Handler)) {
		d := m.draft(s, number, m.prog.Actions[number].Kind)
		if d.apply(process, o); a.Budget != 0 {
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
		kind, outcomes := m.receive(s[to], s[m.downPart()], from, to, l.message, m.react)
		for _, o := range outcomes {
			d := m.draft(s, m.Processes[to].firstDelivery+from, kind)
			d.Class = m.class(l.message)
			d.take(part, i)
			d.apply(to, o)
			steps = append(steps, m.finish(d, to))
		}
	}
	return steps
}

// receive returns what can come of a message's arrival.
func (m *machine) receive(local, down string, from, to int, message string, react func(input) []outcome) (traces.StepKind, []outcome) {
	if down[to] != 0 {
		return traces.Drop, []outcome{{local: local}}
	}
	return traces.Delivery, react(input{&m.Processes[to].Receive, to, from, local, message, down})
}

func inFlight(channels []string) bool {
	return slices.ContainsFunc(channels, func(c string) bool { return c != "" })
}

// ready reports whether the network and the budgets allow an action that is not local.
func (m *machine) ready(a *Action, spent []int, inFlight bool) bool {
	waits := a.Timeout && (a.Accurate || !m.Premature) && inFlight
	return !a.local() && !waits && (a.Budget == 0 || spent[a.Budget] < m.Budgets[a.Budget].Limit)
}

// mayStepGlobally is false if globalSteps is sure to find nothing.
func (m *machine) mayStepGlobally(spent []int, inFlight bool) bool {
	for fault := range Faults {
		if spent[fault] < m.Budgets[fault].Limit {
			return true
		}
	}
	return len(m.Globals) > 0 || slices.ContainsFunc(m.Processes, func(p Process) bool {
		return slices.ContainsFunc(p.Actions, func(a *Action) bool { return m.ready(a, spent, inFlight) })
	})
}

// globalSteps appends the steps that depend on more than one process and its channels.
func (m *machine) globalSteps(steps []model.Step, s model.State) []model.Step {
	spent, busy, world := m.spent(s[m.budgetPart()]), inFlight(s[m.channels:]), &World{machine: m, parts: s}
	for p := range m.Processes {
		for i, a := range m.Processes[p].Actions {
			if m.ready(a, spent, busy) && m.allows(&a.Site, world, a.Needs...) {
				steps = m.act(steps, s, p, i)
			}
		}
	}
	for _, g := range m.Globals {
		m.cursor.Attempt(func() {
			if g.When == nil || m.allows(&g.Site, world, g.When) {
				steps = m.global(steps, s, g)
			}
		})
	}
	return m.faults(steps, s, spent)
}

func (m *machine) allows(site *guard.Site, world *World, guards ...func(*World) bool) bool {
	if len(guards) == 0 {
		return true
	}
	judge := func(w *World) bool {
		m.cursor.At = site
		return !slices.ContainsFunc(guards, func(guard func(*World) bool) bool { return !guard(w) })
	}
	allowed := judge(world)
	if m.tracing {
		m.verifyWorld(world)
	}
	for shuffle, runs := 1, m.lesser.Runs(site, false); shuffle < runs; shuffle++ {
		if shuffle > 1 { // fresh copies cost more, and most inputs get just one rerun
			world = m.shuffled(world.state(), shuffle)
		}
		if judge(world) != allowed {
			site.Differs(m.Show(world.state()).Value.String(), nil, []string{"enabled"})
		}
	}
	return allowed
}

func (m *machine) global(steps []model.Step, s model.State, g *Global) []model.Step {
	hasMaps := false
	run := func(shuffle int) (made []model.Step) {
		var drafts []*draft
		for m.chooser.Begin(); m.chooser.Next(); {
			world := m.shuffled(s, shuffle)
			m.cursor.At = &g.Site
			g.Do(world, m.chooser)
			d, step := m.draft(s, g.number, traces.Action), m.chooser.Step()
			d.Choices, d.Failed, d.Note = step.Choices, step.Failed, step.Note
			d.absorb(world)
			drafts, hasMaps = append(drafts, d), hasMaps || world.reader.Maps > 0
		}
		for _, d := range drafts {
			made = append(made, m.finish(d, -1))
		}
		return made
	}
	first := run(0)
	for shuffle := range guard.Affordable(m.lesser.Runs(&g.Site, hasMaps), len(first)) - 1 {
		m.compare(&g.Site, s, first, run(shuffle+1))
	}
	return append(steps, first...)
}

func (m *machine) compare(site *guard.Site, s model.State, first, second []model.Step) {
	show := func(steps []model.Step) (shown []string) {
		for i := range steps {
			shown = append(shown, m.Show(steps[i].To).Value.String())
		}
		return shown
	}
	if !slices.EqualFunc(first, second, func(a, b model.Step) bool { return slices.Equal(a.To, b.To) && slices.Equal(a.Failed, b.Failed) }) {
		site.Differs(m.Show(s).Value.String(), show(first), show(second))
	}
}
