// Package causality answers questions about one execution of a distributed
// system: which events could have influenced which, which global states could
// have been observed, and in how many orders the events could have happened.
//
// Describe the execution with [New]. It need not come from a model: the
// package knows nothing of the checker.
package causality

import (
	"fmt"
	"slices"
	"sync"
)

// Event is the Number'th event of a process. Processes count from 0 and events
// from 1, so Number is also the event's own entry in its vector stamp.
type Event struct {
	Process, Number int
}

// String writes the second event of process 0 as "p0#2".
func (e Event) String() string { return fmt.Sprintf("p%d#%d", e.Process, e.Number) }

// Message links the event that sent it to the event that received it.
type Message struct {
	Send, Receive Event
}

// String writes a message as "p0#1 → p1#2".
func (m Message) String() string { return fmt.Sprintf("%v → %v", m.Send, m.Receive) }

// Execution is a finite set of events, ordered by happened-before. It is safe
// for concurrent use. Its methods panic if they are given an event or a cut
// that does not belong to it.
type Execution struct {
	length   []int     // events per process
	first    []int     // the index of each process's first event, in slices over all events
	messages []Message // ordered by receipt
	inbox    []int     // event i receives messages[inbox[i]:inbox[i+1]]
	order    []Event   // one linearization
	lamport  []int
	vectors  func() []int32 // a row per event; built on first use, since it can be large
}

// CycleError is the error for messages that make an event happen before itself.
type CycleError struct {
	// Messages go round the cycle: each is sent no earlier than the one before
	// it is received, and the first no earlier than the last is received.
	Messages []Message
}

func (e *CycleError) Error() string {
	return fmt.Sprintf("causal cycle: %v happens before itself, through %v", e.Messages[0].Send, e.Messages)
}

// New returns the execution in which process p performs events[p] events. One
// event may send and receive any number of messages; leave out those that were
// never received. If the messages form a cycle the error is a [*CycleError].
func New(events []int, messages []Message) (*Execution, error) {
	x := &Execution{length: slices.Clone(events), first: make([]int, len(events))}
	total := 0
	for p, n := range events {
		if n < 0 {
			return nil, fmt.Errorf("process %d cannot have %d events", p, n)
		}
		x.first[p] = total
		total += n
	}
	x.inbox = make([]int, total+1)
	for _, m := range messages {
		for _, e := range [...]Event{m.Send, m.Receive} {
			if !x.has(e) {
				return nil, fmt.Errorf("message %v: there is no event %v", m, e)
			}
		}
		x.inbox[x.index(m.Receive)+1]++
	}
	for i := range total {
		x.inbox[i+1] += x.inbox[i]
	}
	x.messages = slices.Clone(messages)
	slices.SortStableFunc(x.messages, func(a, b Message) int { return x.index(a.Receive) - x.index(b.Receive) })
	if err := x.linearize(); err != nil {
		return nil, err
	}
	x.vectors = sync.OnceValue(x.stampVectors)
	return x, nil
}

// Full returns the cut that holds every event: the number of events of each process.
func (x *Execution) Full() Cut { return slices.Clone(x.length) }

// Messages returns the messages, by receiving process and then in order of receipt.
func (x *Execution) Messages() []Message { return slices.Clone(x.messages) }

func (x *Execution) has(e Event) bool {
	return e.Process >= 0 && e.Process < len(x.length) && e.Number >= 1 && e.Number <= x.length[e.Process]
}

func (x *Execution) index(e Event) int {
	if !x.has(e) {
		panic(fmt.Sprintf("causality: the execution has no event %v", e))
	}
	return x.first[e.Process] + e.Number - 1
}

// received returns the messages that the event with index i receives.
func (x *Execution) received(i int) []Message { return x.messages[x.inbox[i]:x.inbox[i+1]] }

// linearize orders and Lamport-stamps the events. It runs each process until it
// needs a message that has not been sent, and wakes it when that happens.
func (x *Execution) linearize() error {
	total := len(x.inbox) - 1
	x.order, x.lamport = make([]Event, 0, total), make([]int, total)
	done := make(Cut, len(x.length))
	awaited := make([]int, len(x.length)) // each process's first message not known to be sent
	waiting := make([][]int, total)       // the processes that wait for each event
	ready := make([]int, len(x.length))
	for p := range ready {
		ready[p], awaited[p] = p, x.inbox[x.first[p]]
	}
	for len(ready) > 0 {
		p := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		for done[p] < x.length[p] {
			i := x.first[p] + done[p]
			for awaited[p] < x.inbox[i+1] && done.Contains(x.messages[awaited[p]].Send) {
				awaited[p]++
			}
			if awaited[p] < x.inbox[i+1] {
				send := x.index(x.messages[awaited[p]].Send)
				waiting[send] = append(waiting[send], p)
				break
			}
			done[p]++
			x.stampLamport(Event{p, done[p]})
			x.order = append(x.order, Event{p, done[p]})
			ready = append(ready, waiting[i]...)
		}
	}
	if len(x.order) < total {
		return x.cycle(done, awaited)
	}
	return nil
}

// cycle follows stuck processes to the senders they wait for, until one repeats.
func (x *Execution) cycle(done Cut, awaited []int) *CycleError {
	p := 0
	for done[p] == x.length[p] {
		p++
	}
	var path []Message
	seenAt := map[int]int{}
	for {
		if start, seen := seenAt[p]; seen {
			slices.Reverse(path[start:])
			return &CycleError{Messages: path[start:]}
		}
		seenAt[p] = len(path)
		m := x.messages[awaited[p]]
		path, p = append(path, m), m.Send.Process
	}
}
