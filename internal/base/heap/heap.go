// Package heap is a priority queue of any type. Unlike container/heap, it needs no methods, and boxes no item.
package heap

// Heap is a binary heap.
type Heap[T any] struct {
	items  []T
	before func(a, b T) bool
}

// New returns an empty heap, which gives out a before b if before says so.
func New[T any](before func(a, b T) bool) *Heap[T] { return &Heap[T]{before: before} }

// Len returns how many items there are.
func (h *Heap[T]) Len() int { return len(h.items) }

// First returns the item that Pop would take.
func (h *Heap[T]) First() T { return h.items[0] }

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	h.items = append(h.items, item)
	at := len(h.items) - 1
	for at > 0 && h.before(item, h.items[(at-1)/2]) {
		h.items[at] = h.items[(at-1)/2]
		at = (at - 1) / 2
	}
	h.items[at] = item
}

// Pop takes the first item. There must be one.
func (h *Heap[T]) Pop() T {
	size := len(h.items) - 1
	first, last, at := h.items[0], h.items[size], 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && h.before(h.items[child+1], h.items[child]) {
			child++
		}
		if !h.before(h.items[child], last) {
			break
		}
		h.items[at], at = h.items[child], child
	}
	h.items[at] = last
	clear(h.items[size:])
	h.items = h.items[:size]
	return first
}
