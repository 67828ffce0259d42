package plain

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"

	"mcheck/checker/internal/codec"
)

// A map at home is one of the runtime's, in which a step overwrites elements where they lie.
// Its keys and the runtime's own records are headers of the leaf, so any other change to it is noticed.

// keyText is a string in a key. Assigning to the key replaces it by an equal one.
type keyText struct {
	at    *string
	saved string
}

// hasWordyElements reports whether a map's elements can be found, and share no word with its keys.
func hasWordyElements(t *codec.Type) bool {
	g, readable := t.Group()
	return readable && t.Key.Flat && g.ElemOffset%8 == 0 && g.SlotSize%8 == 0
}

// addMap moves a map into a new home.
func (m *mirror) addMap(h *heapLeaf, count, depth int) {
	t, old := h.t, reflect.NewAt(h.t.Go, h.at).Elem()
	made := reflect.MakeMapWithSize(t.Go, count+1) // a full map grows even when an element is overwritten
	for key, elem := range old.Seq2() {
		made.SetMapIndex(key, elem)
	}
	p := made.UnsafePointer()
	h.home = &home{value: codec.Slice{Data: p}, regions: t.MapRegions(nil, p), maps: min(count-1, 1)}
	slots := m.watchMap(h)
	m.addConstant(string(binary.AppendUvarint(nil, uint64(count))))
	for _, s := range slots {
		h.home.order = append(h.home.order, s.key)
		m.addConstant(s.key)
		m.survey(t.Elem, s.elem, 1, depth)
	}
}

// slot is an entry of a map at home.
type slot struct {
	key  string // its bytes
	elem codec.Pointer
}

// watchMap makes headers of all of a map's memory that is in use, other than its elements. It returns the entries in order.
func (m *mirror) watchMap(h *heapLeaf) (slots []slot) {
	t, home := h.t, h.home
	g, _ := t.Group()
	for _, r := range home.regions {
		if !r.Groups {
			h.watch(r.At, r.Size)
			continue
		}
		for offset := 0; offset < r.Size; offset += g.Size {
			group := codec.Add(r.At, uintptr(offset))
			h.watch(group, codec.GroupSlots)
			for i := range codec.GroupSlots {
				at := g.Slot(group, i)
				if !g.Full(group, i) {
					home.vacant = append(home.vacant, codec.Region{At: at, Size: g.SlotSize})
					continue
				}
				h.watch(at, g.ElemOffset)
				for _, text := range t.Key.Texts(at) {
					home.keys = append(home.keys, keyText{text, *text})
				}
				slots = append(slots, slot{string(t.Key.AppendFlat(nil, at)), codec.Add(at, uintptr(g.ElemOffset))})
			}
		}
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.key, b.key) })
	return slots
}

func (h *heapLeaf) watch(p codec.Pointer, size int) {
	for offset := 0; offset < size; offset += 8 {
		h.watched = append(h.watched, codec.At[uint64](p, uintptr(offset)))
	}
}

// addWatched adds the words that watchMap found. They come last, since their number is the runtime's affair and they are no fields.
func (m *mirror) addWatched() {
	for _, h := range m.heaps {
		for _, at := range h.watched {
			h.headers, m.words = append(h.headers, len(m.words)), append(m.words, word{at: at, kind: heapWord})
			m.heapsEnd = len(m.words)
		}
	}
}

// restoreKeys puts back the strings that were replaced by equal ones.
func (h *home) restoreKeys() {
	for _, k := range h.keys {
		if codec.TextAddress(*k.at) != codec.TextAddress(k.saved) && *k.at == k.saved {
			*k.at = k.saved
		}
	}
}

// vacate empties the slots that a step may have filled, as the runtime expects of them.
func (h *home) vacate() {
	for i := range h.vacant {
		clear(h.vacant[i].Bytes())
	}
}
