package mutex

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// mostObserved is the number of IDs that a Set has room for.
const mostObserved = 64

// Chats declares the setting chats: how many times in a run one of the role's
// processes may send another a message that is no part of the algorithm. It
// stands for the application's own traffic, through which one request can happen
// before another. With chats above 0, the model also gets [Section.RequestOrder].
//
// chat makes the message from its sender's state, so that it can carry a clock.
// The role's Receive handler gets it like any other.
func (s *Section[L, M]) Chats(settings *checker.Settings, chat func(sender *L) M) *Section[L, M] {
	chats := settings.Int("chats", 0, 0, 1_000_000, "how many application messages may be sent; above 0, request-order is judged")
	if chats == 0 {
		return s
	}
	if s.role.Len() > 0 && s.role.ID(s.role.Len()-1) >= mostObserved {
		settings.Refuse("chats", fmt.Sprintf("causality is followed among at most %d processes", mostObserved))
	}
	everyone := s.role.IDs()
	s.role.Action("chat", process.Optional,
		func(*process.Self[L, M]) bool { return everyone.Len() > 1 },
		func(p *process.Self[L, M]) { p.Send(p.OneOf(everyone&^checker.SetOf(p.ID)), chat(p.State)) },
	).AtMost(chats)
	return s.RequestOrder()
}

// RequestOrder adds the fifth property, request-order: nobody enters ahead of a
// waiting request that happened before its own. Happened-before follows the
// messages of the run, through processes of any role, and no clock of the
// algorithm's. That takes an observer, and so more states and more time.
func (s *Section[L, M]) RequestOrder() *Section[L, M] {
	if s.ordered {
		return s
	}
	s.ordered = true
	sys := s.role.System()
	observer := process.Observe(sys, "causality", history{}, s.watch)
	sys.Require(properties.Invariant("request-order", func(w *process.World) bool { return len(observer.State(w).Overtook) == 0 }).
		Meaning("Nobody enters ahead of a waiting request that happened before its own.").
		Annotate(func(run []*process.World, t *traces.Trace) { s.explainOrder(observer.State(run[len(run)-1]), run, t) }))
	return s
}

// history knows a request by its process, and only while it waits, which keeps
// it finite. A message's tag is what its sender had heard of and its receiver
// has not.
type history struct {
	HeardOf  sets // the waiting requests in each process's past, its own too
	Behind   sets // those in the past of each waiting request
	Overtook sets // those that a process passed by entering, in the latest step
}

// sets has no entry for an empty set, so that equal histories are equal states.
type sets map[process.ID]process.Set

func (m sets) put(id process.ID, set process.Set) {
	m[id] = set
	if set == 0 {
		delete(m, id)
	}
}

func (s *Section[L, M]) watch(h *history, e *process.Event[M, process.Set]) {
	waitedBefore, heldBefore := s.survey(e.Before)
	waiting, holding := s.survey(e.After)
	entering := holding &^ heldBefore

	h.request(waitedBefore) // a request in the initial state has no step of its own
	news := e.Kind == traces.Delivery && *e.Message.Tag != 0
	if news {
		h.HeardOf.put(e.Process, h.HeardOf[e.Process]|*e.Message.Tag)
	}
	h.request(waiting | entering)
	if e.Process != process.Nobody {
		for _, sent := range e.Sent {
			*sent.Tag = h.HeardOf[e.Process] &^ h.HeardOf[sent.To]
		}
	}

	clear(h.Overtook)
	for id := range entering.All() {
		h.Overtook.put(id, h.Behind[id]&waiting)
	}
	over := (waitedBefore | entering) &^ waiting
	if over != 0 {
		h.forget(over)
	}
	for to := process.ID(0); (over != 0 || news) && int(to) < e.After.N(); to++ {
		if known := over | h.HeardOf[to]; known != 0 {
			s.untell(e, to, known)
		}
	}
}

// forget drops the requests of processes that no longer wait.
func (h *history) forget(ids process.Set) {
	for id := range ids.All() {
		delete(h.Behind, id)
	}
	for _, m := range []sets{h.HeardOf, h.Behind} {
		for id, set := range m {
			m.put(id, set&^ids)
		}
	}
}

// request records the requests of those processes that have none on record.
func (h *history) request(ids process.Set) {
	for id := range ids.All() {
		if past := h.HeardOf[id]; !past.Has(id) {
			h.Behind.put(id, past)
			h.HeardOf.put(id, past|checker.SetOf(id))
		}
	}
}

func (s *Section[L, M]) survey(w *process.World) (waiting, holding process.Set) {
	holding = s.inside.IDs(w)
	return s.waiting.IDs(w) &^ holding, holding
}

// explainOrder names the two requests, and marks the messages that lead from one to the other.
func (s *Section[L, M]) explainOrder(h *history, run []*process.World, t *traces.Trace) {
	late := process.Nobody
	for id := range h.Overtook {
		late = max(late, id)
	}
	early := h.Overtook[late].Max()
	asked := func(id process.ID) int {
		position := len(run) - 1
		for position > 0 && s.at(id, s.wants)(run[position-1]) {
			position--
		}
		return position
	}
	t.Marked = chain(t, int(early), asked(early), int(late), asked(late))
	t.Reason = fmt.Sprintf("%[1]s enters while %[2]s is still waiting, although %[2]s's request (step %[3]d) happened before %[1]s's (step %[4]d).",
		t.Processes[late], t.Processes[early], asked(early), asked(late))
}

// chain returns messages that lead from one process at a position to another at a later one.
func chain(t *traces.Trace, from, start, to, end int) []int {
	type route struct {
		since    int
		messages []int
	}
	reached := map[int]route{from: {since: start}}
	sent := map[int]int{} // a duplicate was sent when its original was
	for i, step := range t.Steps[:end] {
		if step.Message < 0 {
			continue
		}
		m := t.Messages[step.Message]
		if _, copied := sent[step.Message]; !copied {
			sent[step.Message] = m.Sent
		}
		if step.Kind == traces.Duplication {
			sent[step.Sent[0]] = sent[step.Message]
		}
		sender, informed := reached[m.From]
		if _, known := reached[m.To]; step.Kind == traces.Delivery && informed && !known && sender.since <= sent[step.Message] {
			reached[m.To] = route{i + 1, append(slices.Clone(sender.messages), step.Message)}
		}
	}
	return reached[to].messages
}
