package network

import (
	"fmt"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/contents"
	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
)

// condemn stops the model because an object's identity does not fix its behaviour. The first such fault stands.
func (m *machine) condemn(process int, problem string) {
	site := m.Processes[process].Objects.Site
	m.classes.fault.CompareAndSwap(nil, &guard.Fault{Message: site.What + " " + problem, File: site.File, Line: site.Line})
	fatal.Panic(m.classes.fault.Load())
}

func (m *machine) list(process int, h *history) contents.Listing {
	return m.Processes[process].Objects.Shape.List(codec.Address(m.replay(process, h)))
}

// difference looks for a field in which objects with two histories differ.
func (m *machine) difference(process int, a, b *history, leftOut bool) (found string) {
	const tries = 64
	codec.Attempt(func() {
		first := m.list(process, a)
		for i := 0; i < tries && found == ""; i++ {
			found = contents.Difference(first, m.list(process, b), leftOut)
		}
	})
	return found
}

// unsteady describes a history that has given two results. more, if set, is lines that show them.
func (m *machine) unsteady(process int, h *history, more []string) string {
	text := "is not a function of its inputs: two that had the same ones differ"
	if difference := m.difference(process, h, h, false); difference != "" {
		text += ", for " + difference
	}
	text += ". It must not depend on map order, the time or rand, nor change what it shares with another object, and its view must change nothing. " +
		"Leave out a field that varies and decides nothing"
	return text + lines(append([]string{"history: " + m.showHistory(process, h)}, more...))
}

// notRebuilt describes a history that does not give an object of its class.
func (m *machine) notRebuilt(of *class, h *history) string {
	if h != nil && h == of.first && !h.earlier.equal(of.madeFrom) && m.difference(of.process, h, h, false) == "" {
		return m.twoWays(of.process, of.madeFrom, h.earlier, h.last)
	}
	return m.unsteady(of.process, h, nil)
}

// unalike describes two replies to one event by objects of one class.
func (m *machine) unalike(of *class, e event, known, made *reply) string {
	p := of.process
	replies := []string{"one: " + m.showReply(p, known), "another: " + m.showReply(p, made)}
	if known.by.equal(made.by) || m.difference(p, known.by.then(e), known.by.then(e), false) != "" {
		return m.unsteady(p, known.by.then(e), replies)
	}
	return m.twoWays(p, known.by, made.by, e, "the first: "+m.showReply(p, known), "the second: "+m.showReply(p, made))
}

func (m *machine) twoWays(process int, a, b *history, e event, replies ...string) string {
	shown := append([]string{"one history: " + m.showHistory(process, a), "another: " + m.showHistory(process, b), "then both get: " + m.showEvent(process, e)}, replies...)
	if difference := m.difference(process, a.then(e), b.then(e), false); difference != "" {
		shown = append(shown, "afterwards: "+difference)
	}
	return "behaves in two ways with the same contents" + m.suspect(process, a, b) + lines(shown)
}

// unalikeViews describes a history that gives a class another view than its first does.
func (m *machine) unalikeViews(of *class, h *history, local string) string {
	p := of.process
	return "has two views with the same contents" + m.suspect(p, of.first, h) + lines([]string{
		"one history: " + m.showHistory(p, of.first), "its view: " + m.showReply(p, &reply{local: of.local}),
		"another: " + m.showHistory(p, h), "its view: " + m.showReply(p, &reply{local: local}),
	})
}

func (m *machine) suspect(process int, a, b *history) string {
	text := ", so it depends on chance or on something that its identity leaves out"
	if difference := m.difference(process, a, b, true); difference != "" {
		text += "; of that, " + difference
	}
	return text
}

func lines(all []string) (text string) {
	for _, line := range all {
		label, rest, _ := strings.Cut(line, ": ")
		text += fmt.Sprintf("\n  %-15s%s", label+":", rest)
	}
	return text
}

func (m *machine) showHistory(process int, h *history) string {
	shown := []string{"new " + m.Names[process]}
	for _, e := range h.events() {
		shown = append(shown, m.showEvent(process, e))
	}
	return strings.Join(shown, "; ")
}

func (m *machine) showEvent(process int, e event) (shown string) {
	switch p := &m.Processes[process]; {
	case e.from >= 0:
		shown = fmt.Sprintf("%s from %s", m.Names.Show(m.Message, e.message).Label(), m.Names[e.from])
	case e.handler < len(fixedHandlers):
		shown = fixedHandlers[e.handler]
	default:
		shown = p.Actions[e.handler-len(fixedHandlers)].Name
	}
	for r := (codec.Reader{Rest: e.choices}); r.Rest != ""; r.Uint() {
		shown += fmt.Sprint(" choosing ", r.Uint())
	}
	return shown
}

func (m *machine) showReply(process int, r *reply) string {
	switch {
	case r.panicked != "":
		return r.panicked
	case r.local == "":
		return "rejects it"
	}
	shown := m.showOutcomes(input{process: process}, []outcome{{local: r.local, sent: r.sent}})[0]
	for _, property := range r.failed {
		shown += ", fails " + m.prog.Properties[property].Name
	}
	for _, entry := range r.logged {
		shown += ", adds to " + m.recordAt(entry.part).Name
	}
	return shown
}
