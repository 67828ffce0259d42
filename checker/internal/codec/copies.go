package codec

import (
	"reflect"
	"runtime"
	"slices"

	"mcheck/checker/internal/fatal"
)

// Copies sees to it that a function of the model behaves on decoded values as
// it would on the originals. It is for one goroutine, whose Readers and Encoders point to it.
type Copies struct {
	// Running names the function that ran last, with its line.
	Running func() string

	// Unsteady says that the last Run saw two results on one and the same input.
	Unsteady bool
	// Runs counts the runs so far.
	Runs int

	variation
	active bool
	// What the current run has decoded and encoded:
	empties   []*Type
	nilMap    bool // one of those was a nil map, though another goroutine may since have made it writable
	unseen    bool // it was also given a value that was decoded earlier, and may have more
	arrays    []array
	saved     []byte
	errors    []metError
	unsettled bool // see Unsettled
}

// variation is a way to decode that no function may notice.
type variation struct {
	flipAll  bool   // swap nil and empty
	flipBare bool   // swap them in the types of no system
	flip     *place // or do so in one place
	capacity bool   // give spare capacity to the slices that can have some
}

// array is a decoded slice, and where Copies.saved has its memory.
type array struct {
	t *Type
	Slice
	saved int
}

// spareCapacity is what a variation adds.
const spareCapacity = 3

// Flipped returns the Copies of a Reader that always swaps nil and empty.
func Flipped() *Copies { return &Copies{variation: variation{flipAll: true}} }

// FlippedBare is Flipped for the types that Of gives.
func FlippedBare() *Copies { return &Copies{variation: variation{flipBare: true}} }

// Probing says what Run looks for, beyond making the function work.
type Probing uint8

// The degrees of probing, each of which costs a further run at most.
const (
	NoProbe    Probing = iota
	ProbeNil           // whether it tells nil from empty
	ProbeFully         // and what it does with spare capacity
)

// Run returns the result of run, which decodes the inputs of a function, calls it and encodes what it made.
//
// It calls run again to tell sentinel errors from fresh ones, to make a nil map
// writable, and to probe. It panics with an *Error if the function needs what bytes do not keep.
func Run[R any](c *Copies, probing Probing, run func() R, same func(a, b R) bool) R {
	if c.active {
		return run()
	}
	var result R
	c.Unsteady = false
	try := func(v variation) outcome {
		var other R
		switch failure := c.attempt(v, func() { other = run() }); {
		case IsNilMapWrite(failure):
			return wroteNil
		case failure != nil || !same(result, other):
			return different
		}
		return alike
	}
	for {
		if !c.first(func() { result = run() }) {
			c.makeWritable(func() { run() })
			continue
		}
		unsettled := c.unsettled // even if another goroutine settles it first
		learnt := len(c.errors) > 0 && c.settleErrors(func() { run() })
		if !learnt && !unsettled {
			break
		}
	}
	hasSpare := func(a array) bool { return a.t.HasSpare() }
	capacity := probing == ProbeFully && (slices.ContainsFunc(c.arrays, hasSpare) || slices.ContainsFunc(c.empties, (*Type).HasSpare))
	if probing != NoProbe && (len(c.empties) > 0 || c.unseen || capacity) {
		c.probe(capacity, try)
	}
	return result
}

func (c *Copies) begin(v variation) {
	c.variation, c.active = v, true
	c.nilMap, c.unseen, c.unsettled = false, false, false
	c.Runs++
	c.empties, c.arrays, c.saved, c.errors = c.empties[:0], c.arrays[:0], c.saved[:0], c.errors[:0]
}

func (c *Copies) end() { c.variation, c.active = variation{}, false }

// first makes the run that counts. It reports false if that wrote to a nil map, and one of its input was.
func (c *Copies) first(run func()) (finished bool) {
	c.begin(variation{})
	defer func() {
		c.end()
		if finished || !c.nilMap {
			return
		}
		if r := recover(); r != nil && !IsNilMapWrite(r) {
			panic(r)
		}
	}()
	run()
	fatal.Resume()
	for _, a := range c.arrays {
		if memory := BytesAt(a.Data, a.Len*int(a.t.Elem.Size)); string(memory) != string(c.saved[a.saved:][:len(memory)]) {
			a.t.place.note(overwritten, "")
		}
	}
	return true
}

func (t *Type) isNilMap() bool { return t.Kind == reflect.Map && t.GivesNil() }

// IsNilMapWrite reports whether a panic is that of a write to a nil map.
func IsNilMapWrite(r any) bool {
	err, ok := r.(runtime.Error)
	return ok && err.Error() == "assignment to entry in nil map"
}

func (c *Copies) attempt(v variation, run func()) (failure any) {
	c.begin(v)
	defer c.end()
	return Attempt(run)
}

// Attempt makes a run whose only use is to be compared, and returns its panic.
func Attempt(run func()) (failure any) {
	defer func() {
		failure = recover()
		fatal.Caught()
		if _, isSignal := failure.(interface{ EngineSignal() }); isSignal {
			panic(failure)
		}
	}()
	run()
	fatal.Resume()
	return nil
}

// makeWritable finds the nil map that a run wrote to, which is never nil from then on.
func (c *Copies) makeWritable(run func()) {
	suspects := slices.DeleteFunc(slices.Clone(c.empties), func(t *Type) bool { return !t.isNilMap() })
	for _, t := range suspects {
		if len(suspects) > 1 && !IsNilMapWrite(c.attempt(variation{flip: t.place}, run)) {
			t.place.note(needsMap, "")
			return
		}
	}
	for _, t := range suspects {
		t.place.note(needsMap, "")
	}
}

// settleErrors runs again, for only a sentinel has the same address in two runs. It reports whether it has learnt anything.
func (c *Copies) settleErrors(run func()) (learnt bool) {
	before := slices.Clone(c.errors)
	if !c.first(run) {
		return true
	}
	for _, m := range before {
		kind, _ := m.t.scope.errorKind(m.content) // another goroutine may have settled it meanwhile
		recurs := kind.pointer == m.pointer || slices.ContainsFunc(c.errors, func(again metError) bool { return again.pointer == m.pointer })
		learnt = m.settle(recurs) || learnt
	}
	return learnt
}

// outcome is how a varied run compares with the one that counts.
type outcome uint8

const (
	alike outcome = iota
	different
	wroteNil // as any function may that is never given nil
)

// probe tries all variations at once and, unless that changes nothing, one at a time.
func (c *Copies) probe(capacity bool, try func(variation) outcome) {
	together := try(variation{flipAll: true, capacity: capacity})
	if together == alike && !capacity {
		return
	}
	empties := slices.Clone(c.empties)
	// An empty slice that was flipped to nil had no capacity to notice.
	if capacity && (together != alike || slices.ContainsFunc(empties, (*Type).HasSpare)) && c.notices(variation{capacity: true}, try) {
		fatal.Panic(&Error{"the result", "depends on the capacity of a slice, through cap or two appends to one slice, and capacity is not state; " +
			"keep a limit in a field or a setting, and append to a slices.Clone"})
	}
	c.noteAppends()
	if together == alike || together == wroteNil && len(empties) == 1 {
		return
	}
	told := slices.DeleteFunc(slices.Clone(empties), func(t *Type) bool {
		return !t.place.has(toldApart) && !c.notices(variation{flip: t.place}, try)
	})
	if len(told) == 0 && together == different && c.notices(variation{flipAll: true}, try) {
		told = empties
	}
	for _, t := range told {
		t.place.note(toldApart, c.Running())
	}
}

// notices reports whether a variation changes the result, as opposed to chance.
func (c *Copies) notices(v variation, try func(variation) outcome) bool {
	const confirmations = 16
	if c.Unsteady || try(v) != different {
		return false
	}
	for range confirmations {
		if try(variation{}) != alike || try(v) != different {
			c.Unsteady = true
			return false
		}
	}
	return true
}

// noteAppends finds the spare capacity that the last run wrote to.
func (c *Copies) noteAppends() {
	for _, a := range c.arrays {
		size := int(a.t.Elem.Size)
		if slices.ContainsFunc(BytesAt(a.Data, a.Cap*size)[a.Len*size:], func(b byte) bool { return b != 0 }) {
			a.t.place.note(appended, "")
		}
	}
}

// Varied reports whether the current run is a probe, whose input must all be decoded afresh.
func (c *Copies) Varied() bool { return c.variation != variation{} }

// Given says that the current run was given a value that was decoded earlier, and may have an empty map or slice.
func (c *Copies) Given() { c.unseen = true }

func (r *Reader) givesNil(t *Type) bool {
	r.Empties++
	c := r.Copies
	if c == nil {
		return t.GivesNil()
	}
	if t.place == nil {
		return t.GivesNil() != c.flipBare
	}
	if c.active && !slices.Contains(c.empties, t) {
		c.empties = append(c.empties, t)
	}
	isNil := t.GivesNil() != (c.flipAll || c.flip == t.place)
	if c.active && isNil && t.Kind == reflect.Map {
		c.nilMap = true
	}
	return isNil
}

func (c *Copies) spare(t *Type) int {
	if c != nil && c.capacity && t.HasSpare() {
		return spareCapacity
	}
	return 0
}

func (c *Copies) noteArray(t *Type, s Slice) {
	if c != nil && c.active && t.place != nil {
		c.arrays = append(c.arrays, array{t, s, len(c.saved)})
		c.saved = append(c.saved, BytesAt(s.Data, s.Len*int(t.Elem.Size))...)
	}
}

// decoded reports whether an address is in an array that the current run decoded at a place.
func (c *Copies) decoded(p *place, data Pointer) bool {
	return c != nil && c.active && slices.ContainsFunc(c.arrays, func(a array) bool {
		return a.t.place == p && uintptr(data)-uintptr(a.Data) < uintptr(a.Len)*a.t.Elem.Size
	})
}

// Unsettled reports whether the current run has encoded an error that would not yet be
// decoded as what it is. Such a run is made again, so it may leave out what needs that.
func (c *Copies) Unsettled() bool { return c.active && c.unsettled }

func (c *Copies) meetError(m metError, unsettled bool) {
	if c != nil && c.active {
		c.errors, c.unsettled = append(c.errors, m), c.unsettled || unsettled
	}
}
