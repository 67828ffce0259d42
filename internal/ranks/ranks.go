// Package ranks keeps the processes of one search in step. It needs a single
// collective operation of the transport, so tests can run ranks as goroutines.
//
// Every step is an all-to-all, in which each rank says what it has come for: to
// publish entries, to exchange messages, to leave a phase or to close the group. So
// ranks that take different ways, at a fault or a limit, still never wait for each other in vain.
package ranks

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

// Transport joins some processes. If one of them dies, it must end the others.
type Transport interface {
	Rank() int
	Size() int
	// AllToAll sends out[r] to each rank r, and returns what each has sent, which
	// is good until the next call. It waits for all ranks. Calls never overlap.
	AllToAll(out [][]byte) (in [][]byte)
}

// Group is one rank's end of a transport. It goes through one Phase at a time, and is then closed.
type Group struct {
	Rank, Size int
	// Version identifies the build of mcheck, which all ranks must share.
	Version string

	mu        sync.Mutex // held for a step
	transport Transport
	frames    [][]byte
	phase     *Phase
	left      [][]byte // by rank: its report on the current phase, once it has left that
	closed    [][]byte // by rank: its last word
	traffic   Traffic
	ended     error
}

// Traffic is what the ranks have sent each other.
type Traffic struct {
	Ranks int `json:"count"`
	// Bytes is the sum over all ranks, and Steps counts their collective operations.
	Bytes  int64 `json:"bytes"`
	Steps  int   `json:"collectives"`
	Rounds int   `json:"rounds"`
	// Seconds is how long a rank spent in those operations on average, waiting included.
	Seconds float64 `json:"collective-seconds"`
}

// NewGroup returns this rank's end of a transport.
func NewGroup(t Transport, version string) *Group {
	n := t.Size()
	return &Group{Rank: t.Rank(), Size: n, Version: version, transport: t, frames: make([][]byte, n), left: make([][]byte, n), closed: make([][]byte, n)}
}

type key struct{}

// With returns a context in which a check is one rank's part of a search.
func With(ctx context.Context, g *Group) context.Context { return context.WithValue(ctx, key{}, g) }

// Of returns the group given to With, or nil.
func Of(ctx context.Context) *Group {
	g, _ := ctx.Value(key{}).(*Group)
	return g
}

// purpose is what a rank has come to a step for.
type purpose byte

const (
	waiting purpose = iota // or publishing
	exchanging
	leaving
	closing
)

// step does one all-to-all. The caller holds the lock. message may be nil.
func (g *Group) step(why purpose, label label, message func(to int) []byte) {
	p := g.phase
	entries := p.takePending()
	for to, frame := range g.frames {
		frame = append(frame[:0], byte(why), label.topic, label.halt)
		frame = append(binary.AppendUvarint(frame, uint64(len(entries))), entries...)
		if message != nil {
			frame = append(frame, message(to)...)
		}
		g.frames[to] = frame
		if to != g.Rank {
			g.traffic.Bytes += int64(len(frame))
		}
	}
	began := time.Now()
	frames := g.transport.AllToAll(g.frames)
	g.traffic.Steps++
	g.traffic.Seconds += time.Since(began).Seconds()
	for from, frame := range frames {
		g.take(from, frame)
	}
	p.complete()
	for r := range g.left {
		if g.left[r] == nil && g.closed[r] == nil {
			return
		}
	}
	p.reports, g.left = g.left, make([][]byte, g.Size)
}

// take acts on one rank's frame. All ranks take the same entries in the same order.
func (g *Group) take(from int, frame []byte) {
	size, n := binary.Uvarint(frame[3:])
	entries, message := frame[3+n:][:size], frame[3+n:][size:]
	g.phase.adopt(entries)
	switch purpose(frame[0]) {
	case exchanging:
		g.phase.arrive(from, label{frame[1], frame[2]}, message)
	case leaving:
		g.left[from] = append([]byte{}, message...)
	case closing:
		g.closed[from] = append([]byte{}, message...)
	}
}

// CountRound counts a round of the search in the traffic.
func (g *Group) CountRound() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.traffic.Rounds++
}

// NoteEnded notes that another rank's context has ended with an error.
func (g *Group) NoteEnded(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ended == nil {
		g.ended = err
	}
}

// Ended returns the first error given to NoteEnded. A nil group has none.
func (g *Group) Ended() error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.ended
}

// Close waits until every rank has called it, each with its own error or nil. It
// returns this rank's error or else the first of another's: no result stands beside one.
func (g *Group) Close(own error) (Traffic, error) {
	type lastWord struct {
		Traffic
		Failed bool
		Error  string
	}
	g.Begin(nil).gone.Store(true)
	g.mu.Lock()
	defer g.mu.Unlock()
	word := encode(lastWord{g.traffic, own != nil, fmt.Sprint(own)})
	g.step(closing, label{}, func(int) []byte { return word })
	total := Traffic{Ranks: g.Size, Steps: g.traffic.Steps, Rounds: g.traffic.Rounds}
	for r := range g.closed {
		for g.closed[r] == nil {
			g.step(waiting, label{}, nil)
		}
		theirs := decode[lastWord](g.closed[r])
		total.Bytes, total.Seconds = total.Bytes+theirs.Bytes, total.Seconds+theirs.Seconds/float64(g.Size)
		if own == nil && theirs.Failed {
			own = fmt.Errorf("on rank %d: %s", r, theirs.Error)
		}
	}
	return total, own
}

// encode and decode are for plain data that a rank of the same version has written.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func decode[T any](data []byte) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		panic(err)
	}
	return value
}
