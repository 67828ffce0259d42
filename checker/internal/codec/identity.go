package codec

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/syncmap"
)

// Some pointers are compared by address, so a copy would not behave as the
// original. Their bytes are still those of their contents, and decoding looks
// the original up by those.

// identity says how a pointer type is decoded.
type identity uint8

const (
	copied   identity = iota
	constant          // never changed, and one for each content: a time's location, or a unique.Handle as in a netip.Addr
	anError           // kept if it is a sentinel, which outlives a step, and copied if a step makes it afresh
)

// content names what a pointer points to.
type content struct{ goType, bytes string }

func (c content) String() string {
	text := strings.Map(func(r rune) rune { return max(r, ' ') }, strings.ToValidUTF8(c.bytes, " "))
	return fmt.Sprintf("%s (%s)", c.goType, strings.Join(strings.Fields(text), " "))
}

// errorKind is what is known of the errors with one content.
type errorKind struct {
	sentinel bool
	pointer  Pointer // of a sentinel, or nil if only a checkpoint has told of it
}

var (
	constants   syncmap.Map // content to Pointer
	metPointers syncmap.Map // the name of each content that has a pointer, for Known
)

func (s *Scope) identityOf(t reflect.Type) identity {
	switch {
	case t == reflect.TypeFor[*time.Location]():
		return constant
	case s.kind != bareScope && t.Implements(reflect.TypeFor[error]()):
		return anError
	}
	return copied
}

func (s *Scope) errorKind(c content) (errorKind, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	kind, ok := s.errors[c]
	return kind, ok
}

// identified encodes the target of a pointer that is not simply copied.
func (e *Encoder) identified(t *Type, target Pointer) *Error {
	if t.identity == anError && t.scope.kind == memberScope {
		return &Error{e.where(), "is an error, which is compared by its address and so cannot be in a set or a bag; use a code or a text"}
	}
	if t.Go == reflect.TypeFor[*time.Location]() {
		_ = (*time.Location)(target).String() // loads the local zone, whose contents would otherwise change later
	}
	start, foreign := len(e.buf), e.foreign
	e.foreign = true
	err := e.value(t.Elem, target)
	e.foreign = foreign
	if err != nil {
		return err
	}
	c := content{t.Go.String(), string(e.buf[start:])}
	if t.identity == constant {
		if _, known := constants.LoadOrStore(c, target); !known {
			Meet(c.String())
		}
		return nil
	}
	kind, known := t.scope.errorKind(c)
	if kind.pointer == target {
		return nil
	}
	unsettled := !known || kind.sentinel && kind.pointer == nil
	e.Errors, e.Unsettled = e.Errors+1, e.Unsettled || unsettled
	e.Copies.meetError(metError{t, c, target}, unsettled)
	if known && !kind.sentinel && !foreign {
		e.buf = e.buf[:start]
		return e.target(t, target)
	}
	return nil
}

// identified reads the target of a pointer and returns the original. If it is to be copied, it reads nothing and returns nil.
func (r *Reader) identified(t *Type) Pointer {
	rest := r.Rest
	c := content{t.Go.String(), r.Take(t.Elem)}
	if t.identity == constant {
		if original, ok := constants.Load(c); ok {
			return original.(Pointer)
		}
		fatal.Panic(Unmet(c.String()))
	}
	kind, _ := t.scope.errorKind(c)
	if kind.sentinel && kind.pointer == nil {
		fatal.Panic(Unmet(c.String()))
	}
	if !kind.sentinel {
		r.Rest = rest
	}
	return kind.pointer
}

// metError is an error that a run put in its result.
type metError struct {
	t *Type
	content
	pointer Pointer
}

// settle learns whether an error is a sentinel, and reports whether that is new.
func (m metError) settle(sentinel bool) bool {
	s, kind := m.t.scope, errorKind{}
	if sentinel {
		kind = errorKind{true, m.pointer}
		renamed := false
		rename := func(n int) int { renamed = true; return n }
		Renaming{ID: rename, Time: rename}.Apply(m.t.Elem, m.bytes)
		if renamed {
			fatal.Panic(&Error{"the sentinel error " + m.String(), "holds an ID or a Time, which cannot be renamed there; make the error in the step"})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.classify(m.content, kind)
}

func (s *Scope) classify(c content, kind errorKind) bool {
	known, ok := s.errors[c]
	switch {
	case ok && (known == kind || known.sentinel && kind.sentinel && kind.pointer == nil):
		return false
	case ok && (known.sentinel != kind.sentinel || known.pointer != nil):
		fatal.Panic(&Error{"the error " + c.String(), "has the same contents as another that == and errors.Is tell from it; " +
			"use the one sentinel throughout, or give each error a text of its own"})
	}
	if kind.pointer != nil {
		s.refuseChanged(c, kind.pointer)
		Meet(c.String())
	}
	if s.errors == nil {
		s.errors = map[content]errorKind{}
	}
	s.errors[c] = kind
	if kind.sentinel {
		s.record(isSentinel, c.goType, c.bytes)
	} else {
		s.record(isFresh, c.goType, c.bytes)
	}
	return true
}

// refuseChanged panics if a new sentinel is an old one with other contents.
func (s *Scope) refuseChanged(c content, sentinel Pointer) {
	for other, kind := range s.errors {
		if kind.pointer == sentinel && other.goType == c.goType {
			fatal.Panic(&Error{"the sentinel error " + other.String(), "has been changed; make a new error instead"})
		}
	}
}
