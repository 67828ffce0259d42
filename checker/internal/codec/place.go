package codec

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"mcheck/checker/internal/fatal"
)

// Bytes do not say whether an empty map or slice is nil, how much capacity a
// slice has, or whether two slices share an array. Most models do not care. So
// the scope learns what the model makes and what its functions depend on, and
// refuses the model only once the two meet.

// place is a slice or a map in one field of a struct type.
type place struct {
	placeName
	scope  *Scope
	facts  atomic.Uint32 // a bit for each fact
	teller string        // the function that toldApart is about
}

type placeName struct{ path, goType string }

// fact is a kind of thing that a scope can learn. Checkpoints hold these numbers.
type fact uint8

const (
	madeNil      fact = iota // the model has made a nil value here
	madeEmpty                // or one that is empty and not nil
	nilFirst                 // the former came first
	needsMap                 // a step writes to the map although it is nil
	toldApart                // a function behaves differently for nil and for empty
	madeSpare                // the model has made a slice with spare capacity
	overwritten              // a step changes an element in place
	appended                 // a step appends in place
	shortened                // a step cuts off the end
	sharesEnd                // two slices overlap, and end together
	sharesPrefix             // two slices overlap, and the first ends sooner
	isSentinel               // see identity.go
	isFresh
	isKept // see Scope.Keep
)

// pair is two places that have shared an array.
type pair struct {
	first, second *place
	how           fact
}

func (s *Scope) placeOf(path string, t reflect.Type) *place {
	if s.kind != systemScope {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.place(placeName{path, t.String()})
}

func (s *Scope) place(name placeName) *place {
	if s.places[name] == nil {
		if s.places == nil {
			s.places = map[placeName]*place{}
		}
		s.places[name] = &place{placeName: name, scope: s}
	}
	return s.places[name]
}

func (p *place) has(f fact) bool { return p.facts.Load()>>f&1 != 0 }

// note learns a fact. It panics with an *Error if the model can then no longer be copied faithfully.
func (p *place) note(f fact, teller string) {
	if !p.has(f) {
		p.scope.mu.Lock()
		defer p.scope.mu.Unlock()
		p.scope.learn(p, f, teller)
	}
}

func (s *Scope) learn(p *place, f fact, teller string) {
	if p.has(f) {
		return
	}
	before := p.facts.Load()
	after := before | 1<<f
	if f == madeNil && !p.has(madeEmpty) {
		after |= 1 << nilFirst
	}
	if f == toldApart {
		p.teller = teller
	}
	// A fact that is refused is not kept, so that whoever meets it next is refused too.
	if err := s.conflict(p, after); err != nil {
		fatal.Panic(err)
	}
	p.facts.Store(after)
	s.record(f, p.path, p.goType, teller)
}

func (s *Scope) share(p pair) {
	if slices.Contains(s.pairs, p) {
		return
	}
	if err := (&supposition{scope: s}).sharing(p); err != nil {
		fatal.Panic(err)
	}
	s.pairs = append(s.pairs, p)
	s.shares.Store(true)
	s.record(p.how, p.first.path, p.first.goType, p.second.path, p.second.goType)
}

// Shares reports whether two slices of one value have ever shared an array. Every step then has to go through Run.
func (s *Scope) Shares() bool { return s.shares.Load() }

// supposition is a scope's facts, with those of one place replaced.
type supposition struct {
	scope *Scope
	place *place
	facts uint32
}

func (s *supposition) has(p *place, f fact) bool {
	if p == s.place {
		return s.facts>>f&1 != 0
	}
	return p.has(f)
}

// alike returns the first place with p's type that meets a condition. A value can move between such places.
func (s *supposition) alike(p *place, condition func(*place) bool) (first *place) {
	for _, q := range s.scope.places {
		if q.goType == p.goType && condition(q) && (first == nil || q == p || first != p && q.path < first.path) {
			first = q
		}
	}
	return first
}

func (s *Scope) conflict(p *place, facts uint32) *Error {
	supposed := &supposition{s, p, facts}
	for _, shared := range s.pairs {
		if err := supposed.sharing(shared); err != nil {
			return err
		}
	}
	told := supposed.alike(p, func(q *place) bool { return supposed.has(q, toldApart) })
	mixed := supposed.alike(p, func(q *place) bool {
		return supposed.has(q, needsMap) || supposed.has(q, madeNil) && supposed.has(q, madeEmpty)
	})
	if told == nil || mixed == nil {
		return nil
	}
	return &Error{mixed.path, fmt.Sprintf("is nil at one time and empty at another. Those are one state, but %s tells them apart in %s; "+
		"test len(x) == 0, or keep a bool that says whether it is set", told.teller, told.path)}
}

func (s *supposition) sharing(p pair) *Error {
	changes := func(q, other *place, isPrefix bool) bool {
		overwrites := s.alike(q, func(r *place) bool { return s.has(r, overwritten) || s.has(r, shortened) && s.has(r, appended) })
		return overwrites != nil || s.has(q, appended) && (isPrefix || s.has(other, appended))
	}
	if !changes(p.first, p.second, p.how == sharesPrefix) && !changes(p.second, p.first, false) {
		return nil
	}
	return &Error{p.first.path, fmt.Sprintf("shares its array with %s, and a step or Represent changes such a slice in place. "+
		"A copy of the state would part the two; give each its own with slices.Clone", p.second.path)}
}

// GivesNil reports whether an empty value of a slice or map type is decoded as nil. It is given as the model first made it.
func (t *Type) GivesNil() bool {
	if p := t.place; p != nil && p.facts.Load()&(1<<madeNil|1<<madeEmpty) != 0 {
		return p.has(nilFirst) && !p.has(needsMap)
	}
	return t.Kind == reflect.Slice
}

// HasSpare reports whether the model has made a slice of this type with spare capacity.
func (t *Type) HasSpare() bool { return t.place != nil && t.place.has(madeSpare) }

func (e *Encoder) noteEmpty(t *Type, isNil bool) {
	switch {
	case t.place == nil || e.quiet || e.foreign:
	case isNil:
		t.place.note(madeNil, "")
	default:
		t.place.note(madeEmpty, "")
	}
}

func (e *Encoder) noteSlice(t *Type, s *Slice) {
	if s.Len == 0 {
		e.noteEmpty(t, s.Data == nil)
	}
	if s.Cap == s.Len || t.place == nil || e.quiet || e.foreign {
		return
	}
	t.place.note(madeSpare, "")
	if !t.place.has(shortened) && e.Copies.decoded(t.place, s.Data) {
		t.place.note(shortened, "")
	}
}
