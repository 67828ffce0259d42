package network

import (
	"slices"

	"mcheck/checker/internal/tables"
	"mcheck/traces"
)

// observers is the part of an expander that shows steps to the observers.
type observers struct {
	trees     []*tables.Tree[observed]
	sides     worlds  // after the step, and before it
	histories []write // those that the step changes
	unsent    []write // the channels that it sends on, as they would be if it did not
	sighting  sighting

	orders   map[retagOrder]*numberedOrder
	ordered  []*numberedOrder     // by the step
	retagged tables.Cache[uint32] // by a channel's number with an order's, and the channel
}

// observed is an observation in numbers.
type observed struct {
	history uint32
	// isolated says that the observer kept its history, and read nothing but the process that took the step.
	isolated bool
	retagged *retagging // nil if no tag changed
}

type retagging struct {
	post     *post
	channels []write // without that post
	orders   []*numberedOrder
}

// observe adds the observers' writes to those of a step.
// It reports whether they all leave the step to commute with other processes' steps.
func (e *expander) observe(m *move, process int, pop *pop) (isolated bool) {
	w, post, isolated := &e.watchers, m.post, true
	e.fields[letterField*e.prog.Parts], w.histories, w.ordered = uint64(pop.letter), w.histories[:0], w.ordered[:0]
	for i, o := range e.observers {
		root := uint64(2*m.action+2)<<32 | uint64(post.id())
		if m.traits&dropped != 0 {
			root += 1 << 32
		}
		e.cursor.At = &o.Site
		seen := e.watchers.trees[i].Find(root, e.fields, &e.watchers.sides)
		if seen == nil {
			seen = new(e.learnObserved(o, root, e.sight(m, process, pop, post), post))
		}
		if !seen.isolated {
			isolated, w.histories = false, append(w.histories, write{uint32(o.part), seen.history})
		}
		r := seen.retagged
		if r == nil {
			continue
		}
		w.ordered = append(w.ordered, r.orders...)
		if r.post.id() != post.id() || r.channels != nil {
			post = r.post
			e.writeAll(w.unsent)
			e.writeAll(r.channels)
			e.send(post)
		}
	}
	for _, order := range w.ordered {
		e.carryOut(order)
	}
	e.writeAll(w.histories)
	return isolated
}

// sight describes the step that is being made.
func (e *expander) sight(m *move, process int, pop *pop, post *post) *sighting {
	action, s := &e.prog.Actions[m.action], &e.watchers.sighting
	*s = sighting{kind: action.Kind, action: action.Name, process: process, before: e.watchers.sides[1], after: e.watchers.sides[0]}
	if m.traits&dropped != 0 {
		s.kind = traces.Drop
	}
	if pop.channel != 0 {
		s.taken = e.letterNumbered(pop.letter)
	}
	if post != nil {
		s.sent = post.letters
	}
	s.channel = func(part int) []letter { return post.addTo(part, e.unsentLetters(part)) }
	return s
}

func (e *expander) unsentLetters(part int) []letter {
	id := uint32(e.Fields[part])
	if i := slices.IndexFunc(e.watchers.unsent, func(w write) bool { return int(w.part) == part }); i >= 0 {
		id = e.watchers.unsent[i].id
	}
	return lettersOf(e.Tables[part].Value(id))
}

func (e *expander) learnObserved(o *Record, root uint64, s *sighting, post *post) observed {
	tree := e.watchers.trees[o.tag]
	trail, letterSource := tree.Begin(), letterField*e.prog.Parts
	if s.taken.part != 0 {
		trail.Note(tables.Source(letterSource), uint32(e.fields[letterSource]))
	}
	defer e.watchers.sides.follow(nil)
	e.watchers.sides.follow(trail)
	seen := e.watch(o, s)
	result := observed{history: uint32(e.Fields[o.part])}
	if seen.history != e.world.part(o.part) {
		result.history = e.Tables[o.part].Intern(seen.history)
	} else {
		result.isolated = seen.orders == nil && trail.Whole() && !slices.ContainsFunc(trail.Reads(), func(r tables.Read) bool {
			return int(r.Source) != letterSource && int(r.Source) != o.part && !e.isOf(s.process, r.Source)
		})
	}
	if seen.retagged != nil || seen.orders != nil {
		result.retagged = e.retag(post, seen.retagged)
		result.retagged.orders = e.numberOrders(seen.orders)
	}
	tree.Learn(root, e.fields, &e.watchers.sides, result)
	return result
}

// isOf reports whether a source depends on one process alone.
func (e *expander) isOf(process int, source tables.Source) bool {
	if source >= 0 {
		return int(source)%e.prog.Parts == process
	}
	p := probeOf(source)
	return p.kind == testAt && p.process == process
}

// retag numbers the changes to tags. Those of one channel's old letters are adjacent.
func (e *expander) retag(post *post, retagged []placed) *retagging {
	r := &retagging{post: post}
	if retagged != nil && retagged[0].origin < 0 {
		letters := slices.Clone(post.letters)
		for ; len(retagged) > 0 && retagged[0].origin < 0; retagged = retagged[1:] {
			letters[^retagged[0].origin] = retagged[0]
		}
		r.post = e.postOf(letters, post.at, nil)
	}
	for len(retagged) > 0 {
		part := retagged[0].part
		letters := e.unsentLetters(part)
		for ; len(retagged) > 0 && retagged[0].part == part; retagged = retagged[1:] {
			letters[retagged[0].origin].tags = retagged[0].tags
		}
		r.channels = append(r.channels, write{uint32(part), e.Tables[part].Intern(e.seal(letters))})
	}
	return r
}
