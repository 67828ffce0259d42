package plain

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sort"
	"strings"

	"mcheck/checker/internal/codec"
)

// mapEditor keeps a flat map with room to insert. It moves that from value to
// value by the entries that differ, and encodes only the slots that a step changed.
type mapEditor struct {
	t         *codec.Type
	group     codec.Group
	key, elem reflect.Value // scratch

	ends    []int32
	missing []string // the entries that load has yet to insert
	entries []byte   // the bytes of the edits
	edits   []edit
	buf     []byte
}

// edit is an entry that a step has added or removed.
type edit struct {
	start, end int
	added      bool
}

// roomToInsert is how many entries a step can add before the runtime moves the map.
const roomToInsert = 3

func newMapEditor(t *codec.Type, group codec.Group) *mapEditor {
	return &mapEditor{t: t, group: group, key: reflect.New(t.Key.Go).Elem(), elem: reflect.New(t.Elem.Go).Elem()}
}

func (e *mapEditor) load(in *instance, bytes string) {
	n := int((&codec.Reader{Rest: bytes}).Uint())
	m := reflect.NewAt(e.t.Go, in.cell).Elem()
	if n >= in.capacity || 4*n < in.capacity && in.capacity > codec.GroupSlots || !e.move(in, m, bytes) {
		in.capacity, in.ends = codec.GroupSlots, in.ends[:0]
		if n >= codec.GroupSlots {
			in.capacity = n + roomToInsert
		}
		m.Set(reflect.MakeMapWithSize(e.t.Go, in.capacity))
		e.move(in, m, bytes)
	}
	in.regions, in.maps = e.t.MapRegions(in.regions[:0], m.UnsafePointer()), min(n-1, 1)
}

// move walks both sorted lists of entries. It reports false if an entry could not be deleted, as when its key is NaN.
func (e *mapEditor) move(in *instance, m reflect.Value, bytes string) bool {
	r := codec.Reader{Rest: bytes}
	n, old, olds := int(r.Uint()), 0, len(in.ends)-1
	e.ends, e.missing = append(e.ends[:0], int32(len(bytes)-len(r.Rest))), e.missing[:0]
	for range n {
		// No entry begins with another, so the rest of the bytes compare as their first entry does.
		for ; old < olds && in.element(old) < r.Rest && !strings.HasPrefix(r.Rest, in.element(old)); old++ {
			e.remove(m, in.element(old))
		}
		if old < olds && strings.HasPrefix(r.Rest, in.element(old)) {
			r.Rest = r.Rest[len(in.element(old)):]
			old++
		} else {
			e.missing = append(e.missing, r.Rest)
			r.Take(e.t.Key)
			r.Take(e.t.Elem)
		}
		e.ends = append(e.ends, int32(len(bytes)-len(r.Rest)))
	}
	for ; old < olds; old++ {
		e.remove(m, in.element(old))
	}
	for _, r.Rest = range e.missing {
		r.Decode(e.t.Key, e.key.Addr().UnsafePointer())
		r.Decode(e.t.Elem, e.elem.Addr().UnsafePointer())
		m.SetMapIndex(e.key, e.elem)
	}
	in.ends, e.ends = e.ends, in.ends
	return m.Len() == n
}

func (e *mapEditor) remove(m reflect.Value, entry string) {
	(&codec.Reader{Rest: entry}).Decode(e.t.Key, e.key.Addr().UnsafePointer())
	m.SetMapIndex(e.key, reflect.Value{})
}

func (e *mapEditor) edited(in *instance, p codec.Pointer) (string, bool) {
	m, groups := *codec.At[codec.Pointer](p, 0), in.regions[len(in.regions)-1]
	if m != *codec.At[codec.Pointer](in.cell, 0) || !codec.SameGroups(m, groups) {
		return "", false
	}
	e.entries, e.edits = e.entries[:0], e.edits[:0]
	memory, shadow, size := groups.Bytes(), in.shadow[len(in.shadow)-groups.Size:], e.group.Size
	for at := 0; at < len(memory); at += size {
		if now, was := memory[at:at+size], shadow[at:at+size]; string(now) != string(was) {
			e.compare(codec.Pointer(&now[0]), codec.Pointer(&was[0]))
		}
	}
	if len(e.edits) == 0 {
		return in.bytes, true
	}
	return e.apply(in)
}

// compare lists the edits to one group.
func (e *mapEditor) compare(now, was codec.Pointer) {
	g := e.group
	for slot := range codec.GroupSlots {
		isFull, wasFull := g.Full(now, slot), g.Full(was, slot)
		if isFull == wasFull && (!isFull || string(codec.BytesAt(g.Slot(now, slot), g.SlotSize)) == string(codec.BytesAt(g.Slot(was, slot), g.SlotSize))) {
			continue
		}
		if wasFull {
			e.list(g.Slot(was, slot), false)
		}
		if isFull {
			e.list(g.Slot(now, slot), true)
		}
		if last := len(e.edits) - 1; isFull && wasFull && e.entry(e.edits[last]) == e.entry(e.edits[last-1]) {
			e.edits = e.edits[:last-1] // only the addresses of its strings are new
		}
	}
}

func (e *mapEditor) list(slot codec.Pointer, added bool) {
	start := len(e.entries)
	e.entries = e.t.Elem.AppendFlat(e.t.Key.AppendFlat(e.entries, slot), codec.Add(slot, uintptr(e.group.ElemOffset)))
	e.edits = append(e.edits, edit{start, len(e.entries), added})
}

func (e *mapEditor) entry(ed edit) string { return codec.View(e.entries[ed.start:ed.end]) }

// apply merges the edits into the instance's bytes.
func (e *mapEditor) apply(in *instance) (string, bool) {
	olds := len(in.ends) - 1
	count := olds
	for _, ed := range e.edits {
		if ed.added {
			count++
		} else {
			count--
		}
	}
	if len(e.edits) > 1 {
		slices.SortFunc(e.edits, func(a, b edit) int { return strings.Compare(e.entry(a), e.entry(b)) })
	}
	e.buf = binary.AppendUvarint(e.buf[:0], uint64(count))
	next := 0 // the first old entry that is yet to be copied or dropped
	for _, ed := range e.edits {
		entry := e.entry(ed)
		at := next + sort.Search(olds-next, func(i int) bool { return in.element(next+i) >= entry })
		e.buf, next = append(e.buf, in.bytes[in.ends[next]:in.ends[at]]...), at
		if ed.added {
			e.buf = append(e.buf, entry...)
		} else {
			next++
		}
	}
	e.buf = append(e.buf, in.bytes[in.ends[next]:]...)
	return codec.View(e.buf), count > 0
}
