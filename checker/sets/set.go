// Package sets has sets and bags of any plain values, for states and messages.
//
// They are values, as integers are: assigning one copies it, == compares two, the
// zero value is empty, and one can be a member of another. They range in the order
// of their members, show as sets in traces, and follow symmetry and logical times.
//
// A member is compared by its contents and comes back as a copy, in which an empty
// slice is nil. It cannot hold an error. Sets are quickest with members that are all
// numbers and strings, and while a type has had at most 128 different members.
package sets

import (
	"fmt"
	"iter"
	"strings"

	"mcheck/checker/internal/codec"
)

// Set is a set of values of type T.
type Set[T any] struct {
	_   [0]*T
	set codec.Members
}

// Chooser is a step that can branch: a *checker.Step or a *process.Self.
type Chooser interface {
	Choose(n int) int
	Reject()
}

// Of returns the set of these values.
func Of[T any](members ...T) (s Set[T]) {
	for _, x := range members {
		s.Add(x)
	}
	return s
}

// Add puts x in the set.
func (s *Set[T]) Add(x T) { codec.Put(&s.set, x, false) }

// Remove takes x out of the set, if it is there.
func (s *Set[T]) Remove(x T) { codec.Drop(&s.set, x) }

// Has reports whether x is in the set.
func (s Set[T]) Has(x T) bool { return codec.Has(&s.set, x) }

// Len returns the number of members.
func (s Set[T]) Len() int { return s.set.Len() }

// All yields the members in order: numbers by size, strings by their bytes, and structs field by field.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var few [codec.FewMembers]*codec.Member
		for _, m := range s.set.InOrder(few[:0]) {
			if !yield(codec.Value[T](m)) {
				return
			}
		}
	}
}

// Where returns the set of the members that meet a condition.
func (s Set[T]) Where(condition func(T) bool) Set[T] {
	codec.Keep(&s.set, condition)
	return s
}

// Any reports whether some member meets a condition.
func (s Set[T]) Any(condition func(T) bool) bool { return s.Where(condition).Len() > 0 }

// Union returns the set of the members of either set.
func (s Set[T]) Union(other Set[T]) Set[T] {
	for m := range other.set.All {
		s.set.Insert(m)
	}
	return s
}

// Choose returns any member that meets a condition, or any at all if that is
// nil: the step runs once for each. If there is none it rejects the step and returns false.
func (s Set[T]) Choose(step Chooser, condition func(T) bool) (T, bool) {
	return choose(&s.set, step, condition)
}

func choose[T any](members *codec.Members, step Chooser, condition func(T) bool) (x T, ok bool) {
	codec.Keep(members, condition)
	if m := members.Choose(step); m != nil {
		return codec.Value[T](m), true
	}
	return x, false
}

func (s Set[T]) String() string { return show(s.All()) }

func show[T any](members iter.Seq[T]) string {
	var shown []string
	for x := range members {
		shown = append(shown, fmt.Sprint(x))
	}
	return "{" + strings.Join(shown, ", ") + "}"
}
