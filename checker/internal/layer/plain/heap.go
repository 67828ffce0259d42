package plain

import (
	"reflect"

	"mcheck/checker/internal/codec"
)

// heapLeaf is a slice, map, pointer or interface. Its field is the number of its bytes.
//
// While it fits its home it has the number 0, and lies in words of the mirror and in
// further leaves. Any other value lives in an instance, and the home then has its first value.
type heapLeaf struct {
	leaf
	t       *codec.Type
	at      codec.Pointer
	home    *home     // or nil
	headers []int     // its own words, and those in watched
	watched []*uint64 // what the runtime keeps of a map at home
	// It has an index in mirror.heaps, and the leaves inside its home follow up to end.
	index, end int
	live       *instance // nil at home
	editor     editor    // nil unless it is a flat slice or map

	cached  []*instance // by number modulo cachedValues
	roaming *instance   // the one that an editor moves from value to value

	// After a step:
	touched   bool   // its instance's memory has changed
	rewritten bool   // its headers have
	encoded   bool   // result is from the encoder, rather than the editor
	result    string // its bytes
}

// A worker keeps instances of so many values of a leaf, if their bytes are few.
const cachedValues, cachedBytes = 1 << 11, 256

// instance is a decoded value, with a copy of all its memory. A step runs on it,
// and comparing the two finds whether anything changed. Copying back undoes that.
//
// The copy hides its pointers from the garbage collector, and is written back
// without barriers. Both are safe because all that they point to is alive
// anyway: it is in regions, or it is a string in a table.
type instance struct {
	number  uint32
	bytes   string
	cell    codec.Pointer // the leaf's own words
	regions []codec.Region
	shadow  []byte
	// unreadable is set if some memory could not be found, so that the value is encoded and decoded after every step.
	unreadable    bool
	empties, maps int

	// An editor's own:
	ends     []int32 // where the count and each element end in bytes
	capacity int
}

// editor handles a flat slice or map in time that depends on what changes.
type editor interface {
	// load moves an instance, which may be new, to bytes that are not those of an empty value.
	load(in *instance, bytes string)
	// edited returns the bytes of the value at p, which a step has made of an
	// instance. It reports false if that is empty, or no longer in the instance's memory.
	edited(in *instance, p codec.Pointer) (string, bool)
}

func editorFor(t *codec.Type) editor {
	switch {
	case t.Kind == reflect.Slice && t.Elem.Flat && t.Elem.Size > 0 && !t.Optional:
		return &sliceEditor{t: t}
	case t.Kind == reflect.Map && t.Key.Flat && t.Elem.Flat:
		if group, ok := t.Group(); ok {
			return newMapEditor(t, group)
		}
	}
	return nil
}

// instance returns an instance of the value with a number, which h.saved has the bytes of.
func (h *heapLeaf) instance(number uint32, copies *codec.Copies) *instance {
	slot := int(number % cachedValues)
	if slot < len(h.cached) && h.cached[slot] != nil && h.cached[slot].number == number {
		return h.cached[slot]
	}
	in, keep := h.roaming, len(h.saved) <= cachedBytes
	if h.editor == nil || h.saved[0] == 0 {
		in = h.decode(copies)
	} else {
		keep = keep && number < cachedValues
		if keep || in == nil {
			in = &instance{cell: reflect.New(h.t.Go).UnsafePointer()}
		}
		if !keep {
			h.roaming = in
		}
		h.editor.load(in, h.saved)
		in.snapshot()
	}
	in.number, in.bytes = number, h.saved
	if keep {
		h.cached = append(h.cached, make([]*instance, max(0, slot+1-len(h.cached)))...)
		h.cached[slot] = in
	}
	return in
}

func (h *heapLeaf) decode(copies *codec.Copies) *instance {
	in := &instance{cell: reflect.New(h.t.Go).UnsafePointer()}
	r := codec.Reader{Rest: h.saved, Copies: copies, Regions: &in.regions}
	r.Decode(h.t, in.cell)
	in.empties, in.maps = r.Empties, r.Maps
	in.snapshot()
	return in
}

func (in *instance) snapshot() {
	in.shadow = in.shadow[:0]
	for _, r := range in.regions {
		if r == codec.Unreadable {
			in.regions, in.unreadable = nil, true
			return
		}
		in.shadow = append(in.shadow, r.Bytes()...)
	}
}

// intact reports whether the instance's memory is as it was.
func (in *instance) intact() bool {
	shadow := in.shadow
	for i := range in.regions {
		memory := in.regions[i].Bytes()
		if string(memory) != string(shadow[:len(memory)]) {
			return false
		}
		shadow = shadow[len(memory):]
	}
	return !in.unreadable
}

// sameShape reports whether only scalars and strings have changed, so that nothing new can be shared.
func (in *instance) sameShape() bool {
	shadow := in.shadow
	for _, r := range in.regions {
		if !r.Flat && string(r.Bytes()) != string(shadow[:r.Size]) {
			return false
		}
		shadow = shadow[r.Size:]
	}
	return !in.unreadable
}

// restore copies back only what differs, since a region may be a sentinel error that other workers read.
func (in *instance) restore() {
	shadow := in.shadow
	for i := range in.regions {
		memory := in.regions[i].Bytes()
		if string(memory) != string(shadow[:len(memory)]) {
			copy(memory, shadow)
		}
		shadow = shadow[len(memory):]
	}
}

// element returns the bytes of one element or entry of an instance that an editor loaded.
func (in *instance) element(i int) string { return in.bytes[in.ends[i]:in.ends[i+1]] }
