package network

import (
	"cmp"
	"slices"

	"mcheck/checker/internal/guard"
)

// One object stands for all of its class, which is right only if they behave alike. So a class keeps some variants,
// objects with other histories, and they are fed its events too. What they become are variants in turn.

// variant is a history, and a hash of what its object has beside its identity.
type variant struct {
	*history
	rest uint64
}

// trial is an event that a variant is yet to be fed.
type trial struct {
	of *class
	variant
	event
	// standIn, if set, picks the variants that would do as well, so that a spare can be fed.
	standIn func(variant) bool
}

// For the first so many trials a class takes so many variants, or more if they differ, and each gets every event.
const earlyTrials, earlyVariants, earlyDifferent = 1_000, 4, 16

// A variant's history is at most so much longer than its class needs, after those.
const longestDetour = 4

// auditsObjects reports whether the machine plans trials and makes them.
func (m *machine) auditsObjects() bool { return m.cursor.Care == guard.Searching && !m.speculating }

func (cs *classes) early() bool { return cs.planned < earlyTrials }

func (cs *classes) plan(t trial) {
	cs.trials = append(cs.trials, t)
	cs.planned++
}

// learn takes in what an object of a class did on an event, and keeps what the object has become.
func (m *machine) learn(from *class, fed variant, e event, made *reply, object any) {
	made.by = fed.history
	if conflict := m.note(from, fed, e, made, object); conflict != nil {
		m.condemn(from.process, conflict())
	}
}

// note is learn under the lock. It returns what describes a conflict, which runs the model's code, or nil.
func (m *machine) note(from *class, fed variant, e event, made *reply, object any) (conflict func() string) {
	cs := &m.classes
	cs.Lock()
	defer cs.Unlock()
	known := cmp.Or(from.replies[e], made)
	if !known.equal(made) {
		return func() string { return m.unalike(from, e, known, made) }
	}
	from.replies[e] = known
	if m.auditsObjects() && !known.tried {
		known.tried, from.events = true, append(from.events, e)
		cs.repeat(from, fed, e)
	}
	if made.local == "" {
		return nil
	}
	to, arrived := m.arrive(from, fed.history, e, made.local), variant{fed.then(e), made.rest}
	if to.local != made.local {
		return func() string { return m.unalikeViews(to, arrived.history, made.local) }
	}
	detour := arrived.len() - to.first.len()
	if m.auditsObjects() && (cs.early() || detour <= longestDetour) {
		cs.offer(to, arrived)
	}
	if detour < longestDetour || !m.auditsObjects() {
		cs.keepSpare(to, live{object, arrived, m.contents.Size()})
	}
	return nil
}

// repeat plans the trials of an event that is new to a class. Later there is only one, by a variant that differs if there is any.
func (cs *classes) repeat(of *class, fed variant, e event) {
	if len(of.variants) == 0 {
		of.variants = append(of.variants, fed)
	}
	if !cs.early() {
		i := slices.IndexFunc(of.variants, func(v variant) bool { return v.rest != fed.rest })
		cs.plan(trial{of, of.variants[max(i, 0)], e, func(v variant) bool { return i < 0 || v.rest != fed.rest }})
		return
	}
	for _, v := range of.variants {
		cs.plan(trial{of, v, e, nil})
	}
}

// offer makes a history a variant of its class, if that has room. Later it has room only for the first that differs.
func (cs *classes) offer(to *class, v variant) {
	differs := !slices.ContainsFunc(to.variants, func(old variant) bool { return old.rest == v.rest })
	wanted := differs && !slices.ContainsFunc(to.variants, func(old variant) bool { return old.rest != to.variants[0].rest })
	if cs.early() {
		isNew := !slices.ContainsFunc(to.variants, func(old variant) bool { return old.equal(v.history) })
		wanted = isNew && (len(to.variants) < earlyVariants || differs && len(to.variants) < earlyDifferent)
	}
	if !wanted {
		return
	}
	var standIn func(variant) bool
	if !cs.early() && len(to.variants) > 0 {
		usual := to.variants[0].rest
		standIn = func(other variant) bool { return other.rest != usual }
	}
	to.variants = append(to.variants, v)
	for _, e := range to.events {
		cs.plan(trial{to, v, e, standIn})
	}
}

func (cs *classes) nextTrial() (t trial, ok bool) {
	cs.Lock()
	defer cs.Unlock()
	if len(cs.trials) == 0 {
		return t, false
	}
	t, cs.trials = cs.trials[0], cs.trials[1:]
	return t, true
}

// compareVariants makes the trials that have been planned.
func (m *machine) compareVariants() {
	copies, asksUp := m.encoder.Copies, m.asksUp
	defer func() { m.encoder.Copies, m.asksUp = copies, asksUp }()
	m.encoder.Copies = nil // these runs are no part of the one that it follows
	for t, ok := m.classes.nextTrial(); ok; t, ok = m.classes.nextTrial() {
		m.try(t)
	}
}

func (m *machine) try(t trial) {
	fed, found := live{}, false
	if t.standIn != nil {
		fed, found = m.classes.takeSpare(t.of, t.standIn)
	}
	var made *reply
	c := m.contextFor(t.of.process, t.event)
	fault := m.cursor.Catch(func() {
		if !found {
			fed.variant = t.variant
			fed.object = m.rebuild(t.of, t.history)
		}
		made = m.feed(m.Processes[c.ID].handler(t.handler), fed.object, c)
	})
	if fault != nil {
		made = &reply{panicked: fault.Message}
	}
	m.learn(t.of, fed.variant, t.event, made, c.State)
}
