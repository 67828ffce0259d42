package process

import (
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/stepping"
	"mcheck/internal/base/hidden"
	"mcheck/internal/base/words"
)

// Cursor is a position in a run of a system of processes.
type Cursor = checker.Cursor[World]

// StateAt returns a copy of the local state of the process with a name.
// It panics if there is none, or if L is not its type.
func StateAt[L any](c Cursor, name string) *L {
	w := c.State().inner()
	id := slices.Index(w.Definition().Names, name)
	if id < 0 {
		panic(words.Unknown("process", name, w.Definition().Names))
	}
	return typed[L](w.Value(id), "the state of "+name)
}

// Received returns the message that the step to a cursor delivers, drops, loses or copies, if there is one.
// It panics if M is not the system's type of message.
func Received[M any](c Cursor) (e Envelope[M], ok bool) {
	here := hidden.Reveal[stepping.Cursor](c)
	if here.Step.Message == nil {
		return e, false
	}
	return envelopeAt[M](here, *here.Step.Message), true
}

// Sent returns the messages that the step to a cursor sends, in order.
// It panics if M is not the system's type of message.
func Sent[M any](c Cursor) (sent []Envelope[M]) {
	here := hidden.Reveal[stepping.Cursor](c)
	for _, m := range here.Step.Sent {
		sent = append(sent, envelopeAt[M](here, m))
	}
	return sent
}

func envelopeAt[M any](c stepping.Cursor, m model.Message) Envelope[M] {
	return Envelope[M]{ID(m.From), ID(m.To), typed[M](c.Player.Program.Message.New(m.Bytes), "a message")}
}

func typed[T any](pointer any, what string) *T {
	value, ok := pointer.(*T)
	if !ok {
		panic(fmt.Sprintf("%s is a %T, not a %T", what, pointer, value))
	}
	return value
}
