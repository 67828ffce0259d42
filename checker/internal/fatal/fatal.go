// Package fatal raises the panics that a model's own recover must not swallow.
// Each is remembered for its goroutine until the code that runs the model catches it.
package fatal

import (
	"bytes"
	"runtime"
	"strings"
	"sync/atomic"

	"mcheck/checker/internal/syncmap"
)

var (
	pending syncmap.Map // a goroutine's name to the value of its panic
	count   atomic.Int32
)

// Panic panics with a value. If the model recovers it, Resume raises it again.
func Panic(value any) {
	if underCatch() {
		if _, again := pending.LoadOrStore(goroutine(), value); !again {
			count.Add(1)
		}
	}
	panic(value)
}

// Resume panics if this goroutine has a panic that the model recovered. It costs one load.
func Resume() {
	if count.Load() != 0 {
		resume()
	}
}

// Pending reports whether any goroutine has a panic that is yet to be caught.
func Pending() bool { return count.Load() != 0 }

func resume() {
	if value, ok := pending.Load(goroutine()); ok {
		panic(value)
	}
}

// Caught ends this goroutine's panic, and returns its value or nil.
func Caught() any {
	if count.Load() == 0 {
		return nil
	}
	value, ok := pending.LoadAndDelete(goroutine())
	if ok {
		count.Add(-1)
	}
	return value
}

func goroutine() string {
	var header [40]byte
	name, _, _ := bytes.Cut(header[:runtime.Stack(header[:], false)], []byte(" ["))
	return string(name)
}

// underCatch reports whether a guard.Cursor's Catch is waiting, which is what calls Caught.
func underCatch() bool {
	var pcs [256]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for {
		frame, more := frames.Next()
		if strings.HasSuffix(frame.Function, "(*Cursor).Catch") {
			return true
		}
		if !more {
			return false
		}
	}
}
