package process

import (
	"mcheck/checker"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer/network"
)

// Self is a process during one of its steps. A guard may only look at it.
type Self[L, M any] struct {
	ID    ID
	State *L
	*checker.Step

	context *network.Context
}

func selfOf[L, M any](c *network.Context) *Self[L, M] {
	return &Self[L, M]{ID(c.ID), c.State.(*L), (*checker.Step)(c.Chooser), c}
}

// Send sends a copy of a message.
func (p *Self[L, M]) Send(to ID, m M) { p.context.Send(codec.Pointer(&m), int(to)) }

// Multicast sends a copy of a message to each process in a set.
func (p *Self[L, M]) Multicast(to Set, m M) {
	for id := range to.All() {
		p.Send(id, m)
	}
}

// Broadcast sends a copy of a message to every other process, of every role.
func (p *Self[L, M]) Broadcast(m M) {
	for id := range ID(p.N()) {
		if id != p.ID {
			p.Send(id, m)
		}
	}
}

// N returns the number of processes, of every role.
func (p *Self[L, M]) N() int { return p.context.N() }

// Others returns the IDs of all other processes.
func (p *Self[L, M]) Others() Set { return checker.Below(p.N()) &^ checker.SetOf(p.ID) }

// IsUp reports whether a process is up at this moment: a perfect failure detector.
func (p *Self[L, M]) IsUp(id ID) bool { return p.context.IsUp(int(id)) }

func (p *Self[L, M]) inner() *network.Context { return p.context }
