package eager

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// facts are the messages that were seen ready for delivery, and what conditions were seen to read.
type facts struct {
	heard map[model.Event]bool
	reads map[model.Read]bool
}

func newFacts() facts { return facts{map[model.Event]bool{}, map[model.Read]bool{}} }

// Known sums up what has been learned. A pass that several processes share proves something only if this is the same on all.
func (r *Reduction) Known() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", r.known))) // which sorts the maps
}

// A fact's bytes are its kind and three numbers, and then any message.
const (
	heardFact = iota
	readFact
)

func (p *Pass) learn(message string, numbers ...int) {
	var bytes []byte
	for _, n := range numbers {
		bytes = binary.AppendUvarint(bytes, uint64(n+1))
	}
	p.learned.Intern(string(bytes) + message)
}

// Hear implements model.Guide.
func (p *Pass) Hear(e model.Event) {
	if !p.known.heard[e] {
		p.learn(e.Message, heardFact, e.Process, e.Action, 0)
	}
}

// Note implements model.Guide.
func (p *Pass) Note(r model.Read) {
	whole := model.Read{Condition: r.Condition, Process: r.Process, Test: model.Whole}
	if !p.known.reads[r] && !p.known.reads[whole] {
		p.learn("", readFact, r.Condition, r.Process, r.Test)
	}
}

// Finish adds what the pass has learned to the reduction, as far as it bears on some
// properties, and reports whether there was anything. If there was nothing, and the
// pass has expanded all its states, it has missed no run that decides one of them.
func (p *Pass) Finish(properties []int) (learned bool) {
	for id := range p.learned.Len() {
		r := codec.Reader{Rest: p.learned.Value(uint32(id))}
		next := func() int { return int(r.Uint()) - 1 }
		kind, a, b, c := next(), next(), next(), next()
		if kind == heardFact {
			p.addEvent(model.Event{Process: a, Action: b, Message: r.Rest})
			learned = true
		} else if slices.ContainsFunc(properties, func(i int) bool { return p.views(i, a) }) {
			p.addRead(model.Read{Condition: a, Process: b, Test: c})
			learned = true
		}
	}
	return learned
}

func (r *Reduction) views(property, condition int) bool {
	viewed, ok := r.viewed(property)
	return ok && viewed == condition
}

// addEvent also adds the event's renamings, since a run may go on from any member of a class.
func (r *Reduction) addEvent(e model.Event) {
	for pending := []model.Event{e}; len(pending) > 0; pending = pending[1:] {
		if r.known.heard[pending[0]] {
			continue
		}
		r.known.heard[pending[0]] = true
		for _, group := range r.groups {
			for _, other := range group[1:] {
				pending = append(pending, r.prog.Locality.Rename(pending[0], swap(group[0], other)))
			}
		}
	}
}

func swap(a, b int) codec.Renaming {
	return codec.Renaming{ID: func(id int) int {
		switch id {
		case a:
			return b
		case b:
			return a
		}
		return id
	}}
}

// addRead widens a read among classes to the whole state of each process of a group:
// a step that one test cannot see may have a renaming that it can.
func (r *Reduction) addRead(read model.Read) {
	if r.groups != nil && read.Process != model.Channels {
		read.Test = model.Whole
	}
	r.known.reads[read] = true
	for _, group := range r.groups {
		if !slices.Contains(group, read.Process) {
			continue
		}
		for _, id := range group {
			r.known.reads[model.Read{Condition: read.Condition, Process: id, Test: model.Whole}] = true
		}
	}
}

// Fired completes the list of a whole search's enabled actions. Among classes,
// an eager step may have been taken by only one process of a group.
func (r *Reduction) Fired(fired []bool) []bool {
	for _, group := range r.groups {
		first := r.prog.Locality.Spontaneous(group[0])
		for i := range first {
			actions := make([]int, len(group))
			for k, id := range group {
				actions[k] = r.prog.Locality.Spontaneous(id)[i].Action
			}
			some := slices.ContainsFunc(actions, func(a int) bool { return fired[a] })
			for _, a := range actions {
				fired[a] = some
			}
		}
	}
	return fired
}
