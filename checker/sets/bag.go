package sets

import (
	"iter"

	"mcheck/checker/internal/codec"
)

// Bag is a set that can hold a value more than once, such as the messages in an
// unordered network. Each copy is a member, so keep a large count in an int.
type Bag[T any] struct {
	_   [0]*T
	bag codec.Members
}

// BagOf returns the bag of these values.
func BagOf[T any](members ...T) (b Bag[T]) {
	for _, x := range members {
		b.Add(x)
	}
	return b
}

// Add puts a copy of x in the bag.
func (b *Bag[T]) Add(x T) { codec.Put(&b.bag, x, true) }

// Remove takes one copy of x out of the bag, if there is one.
func (b *Bag[T]) Remove(x T) { codec.Drop(&b.bag, x) }

// Has reports whether x is in the bag.
func (b Bag[T]) Has(x T) bool { return codec.Has(&b.bag, x) }

// Count returns the number of copies of x.
func (b Bag[T]) Count(x T) int { return codec.Count(&b.bag, x) }

// Len returns the number of copies of all values.
func (b Bag[T]) Len() int { return b.bag.Len() }

// All yields every copy, in the order of [Set.All].
func (b Bag[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var few [codec.FewMembers]*codec.Member
		for _, m := range b.bag.InOrder(few[:0]) {
			for range b.bag.Copies(m) {
				if !yield(codec.Value[T](m)) {
					return
				}
			}
		}
	}
}

// Where returns the bag of the copies that meet a condition.
func (b Bag[T]) Where(condition func(T) bool) Bag[T] {
	codec.Keep(&b.bag, condition)
	return b
}

// Any reports whether some value meets a condition.
func (b Bag[T]) Any(condition func(T) bool) bool { return b.Where(condition).Len() > 0 }

// Choose is as [Set.Choose]. The step runs once for each value, however many copies it has.
func (b Bag[T]) Choose(step Chooser, condition func(T) bool) (T, bool) {
	return choose(&b.bag, step, condition)
}

func (b Bag[T]) String() string { return show(b.All()) }
