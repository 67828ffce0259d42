package cycle

import (
	"context"
	"reflect"
	"sync/atomic"
)

// budget is the time and memory of one search. After a failure every loop ends
// at its next call of stopped, and whatever was computed is void.
type budget struct {
	ctx    context.Context
	memory *atomic.Int64 // bytes left, shared with other searches
	held   int64
	steps  uint32
	err    error
}

func (b *budget) stopped() bool {
	b.steps++
	if b.steps%1024 == 0 {
		b.poll()
	}
	return b.err != nil
}

func (b *budget) poll() {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
}

// charge accounts for memory and reports whether the search may go on.
func (b *budget) charge(bytes int64) bool {
	b.poll()
	if b.err != nil {
		return false
	}
	if b.memory.Add(-bytes) < 0 {
		b.memory.Add(bytes)
		b.err = ErrMemory
		return false
	}
	b.held += bytes
	return true
}

func (b *budget) release() { b.memory.Add(b.held) }

func sizeOf[T any](count int) int64 { return int64(count) * int64(reflect.TypeFor[T]().Size()) }

// allocate returns nil if the budget has failed.
func allocate[T any](b *budget, count int) []T {
	if !b.charge(sizeOf[T](count)) {
		return nil
	}
	return make([]T, count)
}

const chunk = 1 << 10

// list is a sequence that grows without copying. A push always succeeds, but
// may fail the budget.
type list[T any] struct {
	chunks []*[chunk]T
	length uint32
}

func (l *list[T]) at(i uint32) *T { return &l.chunks[i/chunk][i%chunk] }

func (l *list[T]) push(b *budget, item T) {
	if int(l.length/chunk) == len(l.chunks) {
		b.charge(sizeOf[T](chunk))
		l.chunks = append(l.chunks, new([chunk]T))
	}
	*l.at(l.length) = item
	l.length++
}

func (l *list[T]) pop() (item T, ok bool) {
	if l.length == 0 {
		return item, false
	}
	l.length--
	return *l.at(l.length), true
}
