package plain

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
)

// An expansion starts over once the machine has learnt a fact that changes how values are decoded.

// resetAll drops the instances of all mirrors, whose nil maps may since have become writable.
func (e *expander) resetAll() {
	e.reset()
	if e.after != nil {
		e.after.reset()
	}
	if e.renamer != nil {
		e.renamer.reset()
	}
	e.stepping = false
}

// expandCarefully is Expand for a state in which a step may write to a nil map, or whose steps' results are renamed.
func (e *expander) expandCarefully(out *model.Out) (obliged bool) {
	records, edges := len(out.Records), len(out.Edges)
	obliged, ok := e.tryExpand(out)
	if !ok {
		out.Records, out.Edges = out.Records[:records], out.Edges[:edges]
		e.resetAll()
		e.machine.Steps(model.State{e.bytes()}) // makes the map writable, settles the error, or finds that the step is at fault
		e.resetAll()
		e.twin = nil
		obliged = e.expandBoth(out)
	}
	return obliged
}

func (e *expander) tryExpand(out *model.Out) (obliged, ok bool) {
	e.trying = true
	defer func() {
		e.trying = false
		if ok {
			return
		}
		if r := recover(); r != nil && r != (unsettledError{}) && !codec.IsNilMapWrite(r) {
			panic(r)
		}
	}()
	return e.expandBoth(out), true
}

// unsettledError is the panic that ends tryExpand at an error that may be a sentinel.
type unsettledError struct{}

// awaitErrors breaks off if an encoder has met an error that the renamer would decode as a copy.
func (e *expander) awaitErrors(encoder *codec.Encoder) {
	if encoder.Unsettled {
		encoder.Unsettled = false
		if e.trying {
			panic(unsettledError{})
		}
	}
}
