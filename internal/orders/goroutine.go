package orders

import "unsafe"

// A loop in a model has no argument by which to find its Control, and workers
// run at once. So a Control stands in for its goroutine's profiler labels,
// through two functions that the runtime has promised to keep (go.dev/issue/67401).

//go:linkname labels runtime/pprof.runtime_getProfLabel
func labels() unsafe.Pointer

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(unsafe.Pointer)

// noLabels tells a Control from real labels by its address.
var noLabels [1][2]string

// binding is the start of a Control. To the profiler it is an empty list of labels.
type binding struct {
	list     [][2]string
	previous unsafe.Pointer
}

func (c *Control) bind() {
	if now := labels(); now != unsafe.Pointer(c) {
		c.list, c.previous = noLabels[:0:1], now
		setLabels(unsafe.Pointer(c))
	}
}

func (c *Control) release() {
	if labels() == unsafe.Pointer(c) {
		setLabels(c.previous)
	}
}

// Governed reports whether a Control is setting the order of this goroutine's loops.
func Governed() bool { return enabled && governing() != nil }

// governing returns this goroutine's Control, or nil.
func governing() *Control {
	p := labels()
	if p == nil || unsafe.SliceData(*(*[][2]string)(p)) != &noLabels[0] {
		return nil
	}
	return (*Control)(p)
}
