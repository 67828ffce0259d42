package process

import (
	"fmt"
	"iter"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer/network"
	"mcheck/traces"
)

// Observer keeps a history of type H that properties can read and the algorithm cannot.
type Observer[H any] struct{ def *network.Record }

// Observe adds an observer. watch sees every step, and updates the history. It
// may also put a tag of type T on each message, which travels with it: that is
// how to follow causality. Use struct{} for no tags.
//
// The history and the tags are state, so keep them as small as will do.
func Observe[H, T, M any](sys *System[M], name string, initial H, watch func(history *H, e *Event[M, T])) *Observer[H] {
	t := typeOf[H](sys.def.Message.Scope(), "history")
	r := &network.Record{
		Site: guard.Here(fmt.Sprintf("observer %q", name)), Name: name, Type: t, Tag: typeOf[T](sys.def.Message.Scope(), "tag"), Initial: bytesOf(t, initial),
		Watch: func(history any, e *network.Event) { watch(history.(*H), eventOf[M, T](e)) },
	}
	sys.def.Records = append(sys.def.Records, r)
	return &Observer[H]{r}
}

// State returns the history in a world.
func (o *Observer[H]) State(w *World) *H { return w.inner().Value(o.def.Part()).(*H) }

// Hide leaves the history out of traces. It is still state.
func (o *Observer[H]) Hide() *Observer[H] {
	o.def.Hidden = true
	return o
}

// Event is a step as an observer sees it. Only the tags may be changed.
type Event[M, T any] struct {
	Kind traces.StepKind
	// Action is the action's name, "receive", or "start" for a Start handler.
	Action string
	// Process is Nobody for a loss, a duplication or a Global step.
	Process       ID
	Before, After *World
	// Message is the one that is delivered, dropped, lost or duplicated, or nil.
	Message *Tagged[M, T]
	// Sent has zero tags, except that a duplicate has its original's.
	Sent []Tagged[M, T]

	inner *network.Event
}

// Tagged is a message with one observer's tag.
type Tagged[M, T any] struct {
	Envelope[M]
	Tag *T
}

func eventOf[M, T any](inner *network.Event) *Event[M, T] {
	e := &Event[M, T]{
		Kind: inner.Kind, Action: inner.Action, Process: ID(inner.Process),
		Before: (*World)(inner.Before), After: (*World)(inner.After), inner: inner,
	}
	if inner.Message != nil {
		e.Message = new(taggedOf[M, T](inner.Message))
	}
	e.Sent = slices.Grow(e.Sent, len(inner.Sent))
	for _, l := range inner.Sent {
		e.Sent = append(e.Sent, taggedOf[M, T](l))
	}
	return e
}

func taggedOf[M, T any](l *network.Tagged) Tagged[M, T] {
	return Tagged[M, T]{Envelope[M]{ID(l.From), ID(l.To), l.Message.(*M)}, l.Tag.(*T)}
}

// InTransit yields every message in transit after the step, those in Sent too.
func (e *Event[M, T]) InTransit() iter.Seq[Tagged[M, T]] {
	return func(yield func(Tagged[M, T]) bool) {
		e.inner.InTransit(func(l *network.Tagged) bool { return yield(taggedOf[M, T](l)) })
	}
}

// Retagging returns a function for an observer to call in place of a loop over
// [Event.InTransit]. Once the observer has returned, that replaces the tag of each
// message in transit to a process, those in Sent too, by change(tag, by).
//
// An observer that loops is run anew in nearly every state, since it has seen all
// the channels. One that retags is remembered, which is many times quicker.
func Retagging[M, T any](change func(tag, by T) T) func(e *Event[M, T], to ID, by T) {
	r := &network.Retagger{
		Site:   guard.Here("the function of Retagging"),
		Change: func(tag, by any) { *tag.(*T) = change(*tag.(*T), *by.(*T)) },
	}
	return func(e *Event[M, T], to ID, by T) { e.inner.Retag(r, int(to), &by) }
}

// Log is a list that handlers append to and only properties read, such as the
// operations of transactions in the order in which they happened.
type Log[T any] struct{ def *network.Record }

// NewLog adds an empty log.
func NewLog[T, M any](sys *System[M], name string) *Log[T] {
	t := typeOf[[]T](sys.def.Message.Scope(), "log")
	r := &network.Record{Name: name, Type: t, Initial: t.Zero()}
	sys.def.Records = append(sys.def.Records, r)
	return &Log[T]{r}
}

// Process is any *Self.
type Process interface{ inner() *network.Context }

// Append adds a copy of an entry, as part of a process's step.
func (l *Log[T]) Append(p Process, entry T) { p.inner().Log(l.def, codec.Pointer(&entry)) }

// Entries returns the log in a world.
func (l *Log[T]) Entries(w *World) []T { return *w.inner().Value(l.def.Part()).(*[]T) }
