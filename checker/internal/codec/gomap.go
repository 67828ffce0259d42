package codec

import (
	"reflect"
	"runtime/debug"
	"sync"
)

// Comparing a map's memory with a copy is many times quicker than ranging over
// it. This file knows where the runtime keeps that memory. A test at first use
// checks the layout, and a runtime that has another is left to reflection.

type mapHeader struct {
	used      uint64
	_         uintptr
	directory Pointer // of tables; or the one group, if there are none
	tables    int
	_         [2]uint64
}

type mapTable struct {
	used   uint16
	_      [3]uint16
	_      int
	groups Pointer
	mask   uint64 // the number of groups, less one
}

// GroupSlots is the number of entries that a group of a map can hold.
const GroupSlots = 8

// Group describes the groups of a map type: a control byte for each slot, and then the slots.
type Group struct {
	Size, SlotSize, ElemOffset int
}

// Full reports whether a slot of the group at p holds an entry.
func (Group) Full(p Pointer, slot int) bool { return *At[uint64](p, 0)>>(8*slot)&0x80 == 0 }

// Slot returns the address of a slot of the group at p, which is that of its key.
func (g Group) Slot(p Pointer, slot int) Pointer { return Add(p, uintptr(GroupSlots+slot*g.SlotSize)) }

// Group returns the layout of a map type, and whether its memory can be read.
func (t *Type) Group() (Group, bool) {
	const largestInline = 128 // the runtime keeps a larger key or element behind a pointer
	return t.group, t.Key.Size <= largestInline && t.Elem.Size <= largestInline && mapsAreReadable()
}

func groupOf(t reflect.Type) Group {
	round := func(n, to int) int { return (n + to - 1) / to * to }
	key, elem := t.Key(), t.Elem()
	offset := round(int(key.Size()), elem.Align())
	end := offset + int(elem.Size())
	if elem.Size() == 0 && end > 0 {
		end++ // as in any struct that ends in a field of no size
	}
	slot := round(end, max(key.Align(), elem.Align()))
	return Group{GroupSlots + GroupSlots*slot, slot, offset}
}

// Unreadable stands for the memory of a value that is Marshalled, or of a map that MapRegions cannot find.
var Unreadable = Region{Size: -1}

// MapRegions appends the memory of a map: its header, and for each table that and then its groups.
func (t *Type) MapRegions(regions []Region, m Pointer) []Region {
	g, ok := t.Group()
	if !ok {
		return append(regions, Unreadable)
	}
	return g.regions(regions, m, t.Key.Flat && t.Elem.Flat)
}

func (g Group) regions(regions []Region, m Pointer, flat bool) []Region {
	h := At[mapHeader](m, 0)
	regions = append(regions, Region{At: m, Size: int(sizeOf(h))})
	if h.tables == 0 {
		if h.directory == nil {
			return regions
		}
		return append(regions, Region{h.directory, g.Size, flat, true})
	}
	regions = append(regions, Region{At: h.directory, Size: h.tables * int(sizeOf(&m))})
	var previous *mapTable
	for i := range uintptr(h.tables) {
		if table := *At[*mapTable](h.directory, i*sizeOf(&m)); table != previous {
			regions = append(regions, Region{At: Pointer(table), Size: int(sizeOf(table))}, Region{table.groups, int(table.mask+1) * g.Size, flat, true})
			previous = table
		}
	}
	return regions
}

// appendEntries appends the address of each key and its element, or of copies of those, which are only to be read.
func appendEntries(entries [][2]Pointer, t *Type, m reflect.Value) [][2]Pointer {
	g, readable := t.Group()
	if !readable {
		for key, elem := range m.Seq2() {
			k, e := reflect.New(t.Key.Go), reflect.New(t.Elem.Go)
			k.Elem().Set(key)
			e.Elem().Set(elem)
			entries = append(entries, [2]Pointer{k.UnsafePointer(), e.UnsafePointer()})
		}
		return entries
	}
	var few [4]Region
	for _, r := range g.regions(few[:0], m.UnsafePointer(), false) {
		for offset := 0; r.Groups && offset < r.Size; offset += g.Size {
			group := Add(r.At, uintptr(offset))
			for i := range GroupSlots {
				if g.Full(group, i) {
					entries = append(entries, [2]Pointer{g.Slot(group, i), Add(g.Slot(group, i), uintptr(g.ElemOffset))})
				}
			}
		}
	}
	return entries
}

// SameGroups reports whether a map still has the groups that are the last of its regions, and no others.
func SameGroups(m Pointer, groups Region) bool {
	h := At[mapHeader](m, 0)
	return h.tables == 0 && h.directory == groups.At || h.tables == 1 && (*At[*mapTable](h.directory, 0)).groups == groups.At
}

var mapsAreReadable = sync.OnceValue(func() bool { return isLayout(groupOf) })

// isLayout reports whether the runtime's maps have the groups that a function says.
func isLayout(layout func(reflect.Type) Group) bool {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return sizeOf(new(uintptr)) == 8 && readsBack(layout, 3, uint16(7)) && readsBack(layout, 40, uint16(7)) && readsBack(layout, 5, struct{}{})
}

// readsBack reports whether a map of n entries is found in memory as expected.
func readsBack[V comparable](layout func(reflect.Type) Group, n uint64, value V) bool {
	const stamp = 0x5eed << 32
	m := map[uint64]V{}
	for key := range n {
		m[stamp+key] = value
	}
	p, g := reflect.ValueOf(m).UnsafePointer(), layout(reflect.TypeOf(m))
	if h := At[mapHeader](p, 0); h.used != n || uint(h.tables) > 1 || h.tables == 1 && uint64((*At[*mapTable](h.directory, 0)).used) != n {
		return false
	}
	regions := g.regions(nil, p, true)
	groups := regions[len(regions)-1]
	var found uint64
	for offset := 0; offset < min(groups.Size, 64*g.Size); offset += g.Size {
		group := Add(groups.At, uintptr(offset))
		for i := range GroupSlots {
			if slot := g.Slot(group, i); g.Full(group, i) && *At[V](slot, uintptr(g.ElemOffset)) == value {
				found += 1 << (*At[uint64](slot, 0) - stamp)
			}
		}
	}
	return found == 1<<n-1
}
