package ranks

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// Phase is a stretch in which all ranks make the same exchanges, until each leaves it.
type Phase struct {
	*Group
	apply func(entry []byte) // or nil
	gone  atomic.Bool        // this rank has left

	pendingMu sync.Mutex
	pending   []byte // entries to publish, each after its length

	// The rest is under the group's lock.
	inbox, received [][]byte // the messages of the current exchange, and of the one before
	labels          []label
	arrived, done   int // messages of the current exchange, and exchanges
	halt            byte
	astray          bool // the ranks have come for different exchanges
	reports         [][]byte
}

// label goes with each message of an exchange.
type label struct{ topic, halt byte }

// The errors of an exchange.
var (
	ErrLeft   = errors.New("a rank has left the search")
	ErrAstray = errors.New("the ranks have taken different ways through the search; see that the model is the same on every machine")
)

// Begin starts a phase, once this rank has left the last. apply is given the
// entries that any rank publishes, in an order that is the same on all. It must not publish.
func (g *Group) Begin(apply func(entry []byte)) *Phase {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.phase = &Phase{Group: g, apply: apply, inbox: make([][]byte, g.Size), received: make([][]byte, g.Size), labels: make([]label, g.Size)}
	return g.phase
}

// Publish returns once an entry has been applied here, and so on every rank before
// its next message. Any goroutine may call it. After Leave it does nothing.
func (p *Phase) Publish(entry []byte) {
	if p.gone.Load() {
		return
	}
	p.pendingMu.Lock()
	p.pending = append(binary.AppendUvarint(p.pending, uint64(len(entry))), entry...)
	p.pendingMu.Unlock()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.pendingMu.Lock()
	taken := len(p.pending) == 0 // by the step that has just ended
	p.pendingMu.Unlock()
	if !taken && !p.gone.Load() {
		p.step(waiting, label{}, nil)
	}
}

func (p *Phase) takePending() (entries []byte) {
	p.pendingMu.Lock()
	defer p.pendingMu.Unlock()
	entries, p.pending = p.pending, nil
	return entries
}

func (p *Phase) adopt(entries []byte) {
	for len(entries) > 0 && p.apply != nil {
		size, n := binary.Uvarint(entries)
		p.apply(entries[n:][:size])
		entries = entries[n:][size:]
	}
}

// Exchange sends out[r] to each rank r, and returns what each has sent on the
// same topic. That is good until the next Exchange, and this rank's own is not
// copied. halted is the halt of the lowest rank that gave one other than 0.
func (p *Phase) Exchange(topic, halt byte, out [][]byte) (in [][]byte, halted byte, err error) {
	message := func(to int) []byte {
		if to == p.Rank {
			return nil
		}
		return out[to]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for why, done := exchanging, p.done; p.done == done; why, message = waiting, nil {
		p.mu.Unlock() // so that Leave can come between two steps
		p.mu.Lock()
		if p.gone.Load() {
			return nil, 0, ErrLeft
		}
		if p.done != done {
			break
		}
		if slices.ContainsFunc(p.left, isSet) || slices.ContainsFunc(p.closed, isSet) {
			return nil, 0, ErrLeft
		}
		p.step(why, label{topic, halt}, message)
	}
	if p.astray {
		return nil, 0, ErrAstray
	}
	in = slices.Clone(p.received)
	in[p.Rank] = out[p.Rank]
	return in, p.halt, nil
}

func isSet(report []byte) bool { return report != nil }

func (p *Phase) arrive(from int, l label, message []byte) {
	p.inbox[from], p.labels[from] = append(p.inbox[from][:0], message...), l
	p.arrived++
}

// complete ends the current exchange, if all its messages are there.
func (p *Phase) complete() {
	if p.arrived < p.Size {
		return
	}
	p.inbox, p.received, p.arrived, p.halt = p.received, p.inbox, 0, 0
	p.done++
	for _, l := range slices.Backward(p.labels) {
		p.astray = p.astray || l.topic != p.labels[0].topic
		if l.halt != 0 {
			p.halt = l.halt
		}
	}
}

// Leave ends this rank's part in a phase, whatever its other goroutines are doing,
// and waits for all ranks. It returns their reports, with nil for one that has closed the group.
func Leave[T any](p *Phase, report T) []*T {
	p.gone.Store(true)
	data := encode(report)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step(leaving, label{}, func(int) []byte { return data })
	for p.reports == nil {
		p.step(waiting, label{}, nil)
	}
	p.apply, p.inbox, p.received = nil, nil, nil // whoever could publish still refers to the phase
	reports := make([]*T, p.Size)
	for r, data := range p.reports {
		if data != nil {
			reports[r] = new(decode[T](data))
		}
	}
	return reports
}

// Gather is a phase with nothing but its reports.
func Gather[T any](g *Group, report T) []*T { return Leave(g.Begin(nil), report) }

// Exchanger is Phase.Exchange for a caller that is broken off, with a panic, if that fails.
type Exchanger func(topic byte, out [][]byte) (in [][]byte)

// All gives every rank the value of each, of so many.
func All[T any](exchange Exchanger, size int, topic byte, own T) []T {
	all := make([]T, size)
	for r, data := range exchange(topic, slices.Repeat([][]byte{encode(own)}, size)) {
		all[r] = decode[T](data)
	}
	return all
}
