// Package syncmap keeps sync.Map out of the engine's types. The compiler
// instantiates the generic trie behind one again in every package that can reach
// it through a field or an inlined call, which would be a tenth of a first build.
package syncmap

import (
	"sync"
	"sync/atomic"
)

// Map is a sync.Map. The zero value is empty.
type Map struct{ hidden atomic.Value }

// inner is not a method, because importers read the signatures of those.
func inner(m *Map) *sync.Map {
	if m.hidden.Load() == nil {
		m.hidden.CompareAndSwap(nil, new(sync.Map))
	}
	return m.hidden.Load().(*sync.Map)
}

// Load returns the value of a key, if it has one.
//
//go:noinline
func (m *Map) Load(key any) (value any, ok bool) { return inner(m).Load(key) }

// Store sets the value of a key.
//
//go:noinline
func (m *Map) Store(key, value any) { inner(m).Store(key, value) }

// LoadOrStore returns the value of a key, which it first sets if there is none.
//
//go:noinline
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	return inner(m).LoadOrStore(key, value)
}

// LoadAndDelete removes a key, and returns its value if it had one.
//
//go:noinline
func (m *Map) LoadAndDelete(key any) (value any, loaded bool) { return inner(m).LoadAndDelete(key) }

// Range yields the keys and their values, in no fixed order.
//
//go:noinline
func (m *Map) Range(yield func(key, value any) bool) { inner(m).Range(yield) }
