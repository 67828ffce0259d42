package clocks

import (
	"fmt"
	"iter"
	"math/bits"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// logicalClock is the rules of a kind of clock with stamps of type S.
type logicalClock[S any] struct {
	zero func(n int) S
	// tick is for a local event or a send, and receive for a receipt.
	tick    func(clock *S, self process.ID)
	receive func(clock *S, self process.ID, stamp S)
}

type clockNode[S any] struct {
	Clock S
	Left  int // how many actions it may still take
}

type stampedMessage[S any] struct{ Stamp S }

// event is something that a process did, as an observer who knows the truth saw it.
type event[S any] struct {
	Process process.ID
	Index   int // among its process's events, from 0
	Stamp   S
	// Past is the set of events that happened before it: for each process, a bit
	// per index. It comes from the real messages, and owes nothing to the clocks.
	Past checker.PerID[uint64]
}

func (e *event[S]) String() string {
	return fmt.Sprintf("event %d of p%d (stamp %v)", e.Index+1, e.Process, e.Stamp)
}

func (e *event[S]) before(other *event[S]) bool { return other.Past[e.Process]>>e.Index&1 == 1 }

// follow adds an earlier event, and that event's past, to the past of e.
func (e *event[S]) follow(earlier *event[S]) {
	for id := range e.Past {
		e.Past[id] |= earlier.Past[id]
	}
	e.Past[earlier.Process] |= 1 << earlier.Index
}

// count is the number of a process's events among e and its past.
func (e *event[S]) count(id process.ID) int {
	if id == e.Process {
		return bits.OnesCount64(e.Past[id]) + 1
	}
	return bits.OnesCount64(e.Past[id])
}

// execution is a system of processes that do nothing but stamp their events.
type execution[S any] struct {
	*process.System[stampedMessage[S]]
	events *process.Observer[checker.PerID[[]event[S]]]
}

func newExecution[S any](s *checker.Settings, rules func() logicalClock[S]) execution[S] {
	type self = process.Self[clockNode[S], stampedMessage[S]]
	n := s.Int("n", 3, 1, 64, "the number of processes")
	// A process can have n*actions events, and each needs a bit of Past.
	actions := s.Int("actions", 1, 0, 64/n, "how many local events and sends each process may perform")
	clock := rules()

	sys := process.New[stampedMessage[S]](s, process.Without("faults add nothing to the question of what stamps mean"))
	nodes := process.NewRole(sys, "p", n, clockNode[S]{clock.zero(n), actions})
	act := func(p *self) {
		p.State.Left--
		clock.tick(&p.State.Clock, p.ID)
	}
	nodes.Action("local", process.Optional, func(p *self) bool { return p.State.Left > 0 }, act)
	nodes.Action("send", process.Optional,
		func(p *self) bool { return p.State.Left > 0 && n > 1 },
		func(p *self) {
			act(p)
			p.Send(p.OneOf(p.Others()), stampedMessage[S]{p.State.Clock})
		})
	nodes.Receive(func(p *self, _ process.ID, m stampedMessage[S]) { clock.receive(&p.State.Clock, p.ID, m.Stamp) })

	// The observer tags each message with the index of the event that sent it.
	watch := func(events *checker.PerID[[]event[S]], step *process.Event[stampedMessage[S], int]) {
		own := &(*events)[step.Process]
		e := event[S]{step.Process, len(*own), nodes.State(step.After, step.Process).Clock, make([]uint64, n)}
		if e.Index > 0 {
			e.follow(&(*own)[e.Index-1])
		}
		if m := step.Message; m != nil {
			e.follow(&(*events)[m.From][*m.Tag])
		}
		for _, m := range step.Sent {
			*m.Tag = e.Index
		}
		*own = append(*own, e)
	}
	return execution[S]{sys, process.Observe(sys, "events", make(checker.PerID[[]event[S]], n), watch).Hide()}
}

// all yields every event so far.
func (x execution[S]) all(w *process.World) iter.Seq[*event[S]] {
	return func(yield func(*event[S]) bool) {
		for _, own := range *x.events.State(w) {
			for i := range own {
				if !yield(&own[i]) {
					return
				}
			}
		}
	}
}

// find returns two different events that meet a condition, or nils.
func (x execution[S]) find(w *process.World, meets func(a, b *event[S]) bool) (_, _ *event[S]) {
	for a := range x.all(w) {
		for b := range x.all(w) {
			if a != b && meets(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// never is the invariant that no two events meet a condition. The format
// describes two that do.
func (x execution[S]) never(name string, meets func(a, b *event[S]) bool, format string) properties.Property[process.World] {
	return properties.Invariant(name, func(w *process.World) bool {
		a, _ := x.find(w, meets)
		return a == nil
	}).Explain(func(w *process.World) string {
		a, b := x.find(w, meets)
		return fmt.Sprintf(format, a, b)
	})
}
