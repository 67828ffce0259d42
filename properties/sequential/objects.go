package sequential

import "fmt"

// Kind is the name of an operation.
type Kind string

// The operations of a register, a map and a queue.
const (
	KindRead          Kind = "read"
	KindWrite         Kind = "write"
	KindCompareAndSet Kind = "compare-and-set"
	KindGet           Kind = "get"
	KindPut           Kind = "put"
	KindDelete        Kind = "delete"
	KindEnqueue       Kind = "enqueue"
	KindDequeue       Kind = "dequeue"
)

func unknown(object string, kind Kind) string {
	return fmt.Sprintf("a %s has no operation %q", object, kind)
}

// RegisterOp is an operation on a [Register].
type RegisterOp[V comparable] struct {
	Kind       Kind
	Old, Value V
}

// Read returns the [Value] of a register.
func Read[V comparable]() RegisterOp[V] { return RegisterOp[V]{Kind: KindRead} }

// Write sets a register, and returns [OK].
func Write[V comparable](v V) RegisterOp[V] { return RegisterOp[V]{Kind: KindWrite, Value: v} }

// CompareAndSet sets a register that holds old and returns [OK], or else returns [None].
func CompareAndSet[V comparable](old, v V) RegisterOp[V] {
	return RegisterOp[V]{KindCompareAndSet, old, v}
}

func (op RegisterOp[V]) String() string {
	switch op.Kind {
	case KindRead:
		return "read()"
	case KindWrite:
		return fmt.Sprintf("write(%v)", op.Value)
	default:
		return fmt.Sprintf("%s(%v, %v)", op.Kind, op.Old, op.Value)
	}
}

// Register holds one value. It is a compare-and-set register too.
func Register[V comparable](initial V) Spec[V, RegisterOp[V], Result[V]] {
	return Spec[V, RegisterOp[V], Result[V]]{initial, func(held *V, op RegisterOp[V]) (Result[V], bool) {
		switch {
		case op.Kind == KindRead:
			return Value(*held), true
		case op.Kind != KindWrite && op.Kind != KindCompareAndSet:
			panic(unknown("register", op.Kind))
		case op.Kind == KindCompareAndSet && *held != op.Old:
			return None[V](), true
		}
		*held = op.Value
		return OK[V](), true
	}}
}

// MapOp is an operation on a [Map].
type MapOp[K comparable, V any] struct {
	Kind  Kind
	Key   K
	Value V
}

// Get returns the [Value] of a key, or [None].
func Get[K comparable, V any](key K) MapOp[K, V] { return MapOp[K, V]{Kind: KindGet, Key: key} }

// Put sets a key, and returns [OK].
func Put[K comparable, V any](key K, v V) MapOp[K, V] { return MapOp[K, V]{KindPut, key, v} }

// Delete removes a key if it is there, and returns [OK].
func Delete[K comparable, V any](key K) MapOp[K, V] { return MapOp[K, V]{Kind: KindDelete, Key: key} }

func (op MapOp[K, V]) String() string {
	if op.Kind == KindPut {
		return fmt.Sprintf("put(%v, %v)", op.Key, op.Value)
	}
	return fmt.Sprintf("%s(%v)", op.Kind, op.Key)
}

// Map is a key-value store that starts empty.
func Map[K comparable, V any]() Spec[map[K]V, MapOp[K, V], Result[V]] {
	return Spec[map[K]V, MapOp[K, V], Result[V]]{map[K]V{}, func(m *map[K]V, op MapOp[K, V]) (Result[V], bool) {
		switch op.Kind {
		case KindGet:
			if v, ok := (*m)[op.Key]; ok {
				return Value(v), true
			}
			return None[V](), true
		case KindPut:
			(*m)[op.Key] = op.Value
		case KindDelete:
			delete(*m, op.Key)
		default:
			panic(unknown("map", op.Kind))
		}
		return OK[V](), true
	}}
}

// QueueOp is an operation on a [Queue].
type QueueOp[V any] struct {
	Kind  Kind
	Value V
}

// Enqueue adds a value at the back, and returns [OK].
func Enqueue[V any](v V) QueueOp[V] { return QueueOp[V]{KindEnqueue, v} }

// Dequeue takes the [Value] at the front, or returns [None] if the queue is empty.
func Dequeue[V any]() QueueOp[V] { return QueueOp[V]{Kind: KindDequeue} }

func (op QueueOp[V]) String() string {
	if op.Kind == KindEnqueue {
		return fmt.Sprintf("enqueue(%v)", op.Value)
	}
	return string(op.Kind) + "()"
}

// Queue is first in, first out, and starts empty.
func Queue[V any]() Spec[[]V, QueueOp[V], Result[V]] {
	return Spec[[]V, QueueOp[V], Result[V]]{nil, func(q *[]V, op QueueOp[V]) (Result[V], bool) {
		switch {
		case op.Kind == KindEnqueue:
			*q = append(*q, op.Value)
			return OK[V](), true
		case op.Kind != KindDequeue:
			panic(unknown("queue", op.Kind))
		case len(*q) == 0:
			return None[V](), true
		}
		front := (*q)[0]
		*q = (*q)[1:]
		return Value(front), true
	}}
}

// LockOp is an operation on a [Lock]. Its result says whether it succeeded.
type LockOp uint8

// The operations of a lock.
const (
	Acquire    LockOp = iota // waits until the lock is free
	TryAcquire               // fails if it is held
	Release                  // fails if it is free
)

func (op LockOp) String() string { return [...]string{"acquire()", "try-acquire()", "release()"}[op] }

// Lock is a mutex that starts free, and that any client may release.
func Lock() Spec[bool, LockOp, bool] {
	return Spec[bool, LockOp, bool]{false, func(held *bool, op LockOp) (succeeded, done bool) {
		succeeded = *held == (op == Release)
		*held = op != Release
		return succeeded, succeeded || op != Acquire
	}}
}
