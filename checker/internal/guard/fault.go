// Package guard runs the user's code. It turns panics into faults that name a
// line of the model, and reruns functions to see that they are functions.
package guard

import (
	"fmt"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/fatal"
)

// Site is a function of the user's.
type Site struct {
	What string // such as `action "enter" of p0`
	File string
	Line int
}

// Fault is a mistake in a model.
type Fault struct {
	Message string
	File    string
	Line    int
	// Unmet names a dynamic type in a resumed state that this process has not met yet.
	Unmet string
}

func (f *Fault) Error() string {
	if f.File == "" {
		return f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

// Failf stops the model with a Fault, placed at the innermost call of the user's.
func Failf(format string, args ...any) {
	fatal.Panic(&Fault{Message: fmt.Sprintf(format, args...)})
}

// Failf stops the model with a Fault about this function.
func (s *Site) Failf(format string, args ...any) {
	fatal.Panic(&Fault{Message: s.What + " " + fmt.Sprintf(format, args...), File: s.File, Line: s.Line})
}

// Here returns a Site for the innermost call of the user's.
func Here(what string) Site {
	file, line := userFrame()
	return Site{what, file, line}
}

// Care says what the user's functions are being run for, and so which shortcuts and audits apply.
type Care uint8

// The degrees of care.
const (
	// Searching remembers what functions did, and reruns some to see that they are functions.
	Searching Care = iota
	// Retracing takes only steps that a search has taken, or that decide nothing, so it reruns nothing.
	Retracing
	// Tracing takes no shortcut, keeps notes, and verifies views after every call.
	Tracing
)

// Cursor says which of the user's functions one goroutine is running.
type Cursor struct {
	At   *Site
	Care Care
	// Unrenamed has a machine leave each state as its step made it, with no representative in its place.
	Unrenamed bool
	// Quit is set if a function has ended the goroutine, which Catch cannot prevent.
	Quit *Fault
	// Skip, if set, is told of an action that fails, and the other actions still make their steps.
	Skip  func(*Fault)
	watch *Watch   // see Watch.Own
	_     [56]byte // a cache line of its own, for it is written at every call
}

// Peek reads the cursor of a goroutine that seems stuck. A synchronised write
// would slow every step, and a stale answer does no harm.
//
//go:norace
//go:noinline
func (c *Cursor) Peek() *Site { return c.At }

// Signal is a panic value that Catch lets through.
type Signal interface{ EngineSignal() }

// Catch runs f and turns its panic into a Fault that names the function under the cursor.
func (c *Cursor) Catch(f func()) (fault *Fault) {
	returned := false
	defer func() {
		r := recover()
		if first := fatal.Caught(); first != nil {
			r = first // the model recovered it, and went on
		}
		if r != nil {
			fault = c.explain(r)
		} else if !returned && c.Quit == nil {
			c.Quit = c.explain(&Fault{Message: "called runtime.Goexit, as t.Fatal does; it must return or panic"})
		}
	}()
	f()
	returned = true
	return nil
}

// Attempt runs one action, whose fault goes to Skip if that is set.
func (c *Cursor) Attempt(action func()) {
	if c.Skip == nil {
		action()
	} else if fault := c.Catch(action); fault != nil {
		c.Skip(fault)
	}
}

func (c *Cursor) explain(r any) *Fault {
	at := c.At
	if at == nil {
		at = &Site{What: "the model"}
	}
	fault := &Fault{}
	switch r := r.(type) {
	case Signal:
		panic(r)
	case *Fault:
		if r.File != "" {
			return r
		}
		fault.Message = at.What + " " + r.Message
	case codec.Unmet:
		return &Fault{Message: fmt.Sprintf("the checkpoint holds a %s, which the model no longer makes", r), Unmet: string(r)}
	case *codec.Error:
		fault.Message = fmt.Sprintf("in %s, %v", at.What, r)
	default:
		fault.Message = fmt.Sprintf("%s panicked: %v", at.What, r)
	}
	fault.File, fault.Line = userFrame()
	if fault.File == "" {
		fault.File, fault.Line = at.File, at.Line
	}
	return fault
}

// Showing is the site of the user's functions that only traces call.
var Showing = Site{What: "a String method or phase function"}

// Changed stops the model because a view has been changed. Views are verified
// only now and then during a search, so the cursor need not be on the culprit.
func (c *Cursor) Changed() {
	if c.Care == Tracing && c.At != nil {
		c.At.Failf("changes the state that it is given; it may only look")
	}
	c.At = nil
	Failf("has a property or a guard that changes the state that it is given; they may only look")
}
