package main

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"mcheck"
	"mcheck/checker/process"
	"mcheck/examples/lock-service/lock"
)

// harness is a real service on a network that delivers a message only when the model does.
type harness struct {
	service *lock.Service
	mu      sync.Mutex
	transit []lock.Message
}

func start(bug lock.Bug) func(process.Cursor) mcheck.Implementation[process.World] {
	return func(initial process.Cursor) mcheck.Implementation[process.World] {
		h := &harness{}
		quiet := func(string) *slog.Logger { return slog.New(slog.DiscardHandler) }
		h.service = lock.Start(lock.Config{Clients: initial.State().N() - 1, Log: quiet, Send: h.hold, Bug: bug})
		return h
	}
}

func (h *harness) hold(m lock.Message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.transit = append(h.transit, m)
}

// deliver delivers a message, which must be the next between its two ends.
func (h *harness) deliver(want lock.Message) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.IndexFunc(h.transit, func(m lock.Message) bool { return m.From == want.From && m.To == want.To })
	if i < 0 || h.transit[i] != want {
		return fmt.Errorf("the model delivers %v, but the service has sent %v", want, h.transit)
	}
	h.transit = slices.Delete(h.transit, i, i+1)
	h.service.Deliver(want)
	return nil
}

func (h *harness) Step(c process.Cursor) error {
	e := c.Event()
	if e.Action == "receive" {
		m, _ := process.Received[message](c)
		return h.deliver(lock.Message{From: e.From, To: e.Process, Kind: string(*m.Message)})
	}
	client := h.service.Clients[process.Sent[message](c)[0].From]
	if e.Action == "acquire" {
		client.Acquire()
	} else {
		client.Release() // which cancels, if the client is still waiting
	}
	return nil
}

// Compare asks each goroutine, which answers once it has dealt with the step.
func (h *harness) Compare(c process.Cursor) error {
	world := c.State()
	var queue []string
	for _, id := range process.StateAt[server](c, "server").Queue {
		queue = append(queue, world.Name(id))
	}
	if got := h.service.Server.Queue(); !slices.Equal(got, queue) {
		return fmt.Errorf("the server's queue is %v, and %v in the model", got, queue)
	}
	for i, real := range h.service.Clients {
		name := world.Name(process.ID(i))
		if got, want := real.Phase(), process.StateAt[client](c, name).Phase; got != want {
			return fmt.Errorf("%s is %s, and %s in the model", name, got, want)
		}
	}
	if got, want := len(h.transit), world.InFlight(); got != want {
		return fmt.Errorf("the service has %v in transit, and the model %d messages", h.transit, want)
	}
	return nil
}

func (h *harness) Close() { h.service.Stop() }

func TestTheServiceFollowsTheModel(t *testing.T) {
	mcheck.Drive(t, model, mcheck.RunCase{}, start(lock.NoBug))
}

// This bug needs a cancellation to cross its grant, which real timing seldom brings about.
func TestTheModelLeadsToACancellationThatKeepsTheLock(t *testing.T) {
	expectFailure(t, func(t mcheck.T) { mcheck.Drive(t, model, mcheck.RunCase{}, start(lock.LateCancel)) },
		"the implementation fails at step 4",
		"the server's queue is [p0], and [] in the model",
		"No shorter run shows it",
		"Repeat with: MCHECK_RUN=")
}
