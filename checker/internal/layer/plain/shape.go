package plain

import (
	"encoding/binary"
	"hash/maphash"
	"reflect"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/tables"
)

// A mirror's memory is taken a word at a time, and each word is a field of the key.

// word is one word of a mirror's memory.
type word struct {
	at    *uint64
	saved uint64 // what it holds in the loaded state
	base  uint64 // what it holds in the first initial state, where every field is 0
	mask  uint64 // its bits that are state, as opposed to padding
	kind  wordKind
	leaf  int32 // an index in mirror.texts, sets or heaps
}

type wordKind uint8

const (
	bitsWord wordKind = iota // booleans, and numbers other than below: the field is word ^ base
	intWord                  // one signed number: the field is its distance from base, zigzagged
	textWord                 // half of a string: the first has the string's number as its field
	setWord                  // part of a setLeaf
	heapWord                 // part of a heapLeaf: the first has the leaf's number as its field
)

// field is for an intWord.
func (w *word) field(value uint64) uint64 {
	d := int64(value - w.base)
	return uint64(d<<1 ^ d>>63)
}

func (w *word) value(field uint64) uint64 {
	if w.kind == intWord {
		return w.base + (field>>1 ^ -(field & 1))
	}
	return w.base ^ field
}

// leaf is a value that is stored by its number in a table.
type leaf struct {
	word  int // its first
	names numbering
	saved string // the string, or the value's bytes, in the loaded state
}

// survey adds the words of so many values that lie side by side.
func (m *mirror) survey(t *codec.Type, p codec.Pointer, count int) {
	first, size := len(m.words), t.Size*uintptr(count)
	for offset := uintptr(0); offset < size; offset += 8 {
		m.words = append(m.words, word{at: codec.At[uint64](p, offset)})
	}
	for i := range uintptr(count) {
		m.classify(t, p, first, i*t.Size)
	}
}

// classify marks the words of one value, at an offset in the memory whose words begin at first.
func (m *mirror) classify(t *codec.Type, p codec.Pointer, first int, offset uintptr) {
	at := first + int(offset/8)
	switch {
	case t.Size == 0:
	case t.HasMembers():
		m.mark(at, t, setWord, len(m.sets))
		m.sets = append(m.sets, newSetLeaf(m.space, t, codec.At[codec.Members](p, offset), at))
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			m.classify(f.Type, p, first, offset+f.Offset)
		}
	case t.Kind == reflect.Array:
		for i := range uintptr(t.Len) {
			m.classify(t.Elem, p, first, offset+i*t.Elem.Size)
		}
	case t.Signed() && t.Size == 8:
		m.words[at].kind = intWord
		if t.Role == codec.Time {
			m.times = append(m.times, codec.At[int](p, offset))
		}
	case t.Scalar() || t.Kind == reflect.Complex128:
		for b := offset; b < offset+t.Size; b++ {
			var mask [8]byte
			mask[b%8] = 0xff
			m.words[first+int(b/8)].mask |= binary.NativeEndian.Uint64(mask[:])
		}
	case t.Kind == reflect.String:
		m.mark(at, t, textWord, len(m.texts))
		m.texts = append(m.texts, textLeaf{leaf: m.newLeaf(at, *codec.At[string](p, offset))})
	case m.housing != nil:
		m.markHeap(m.housing, at, t)
		outer := m.home
		outer.inner = append(outer.inner, m.addHome(t, codec.Add(p, offset)))
		m.home = outer
	default:
		m.addHeap(t, codec.Add(p, offset), at)
	}
}

func (m *mirror) mark(at int, t *codec.Type, kind wordKind, leaf int) {
	for i := range int(t.Size / 8) {
		m.words[at+i].kind, m.words[at+i].leaf = kind, int32(leaf)
	}
}

func (m *mirror) newLeaf(word int, value string) leaf {
	l := leaf{word: word, names: numbering{table: m.space.Table(word)}, saved: value}
	l.names.table.Intern(value) // every mirror does this first, so it gets the number 0
	return l
}

func (m *mirror) addHeap(t *codec.Type, p codec.Pointer, word int) {
	h := &heapLeaf{leaf: m.newLeaf(word, m.encoder.Bytes(t, p)), t: t, at: p, editor: editorFor(t)}
	m.heaps = append(m.heaps, h)
	m.markHeap(h, word, t)
	if t.Kind == reflect.Slice && hasHome(t, p, m.nesting) {
		m.housing = h
		h.home = m.addHome(t, p)
		m.housing = nil
	}
}

func (m *mirror) markHeap(h *heapLeaf, word int, t *codec.Type) {
	m.mark(word, t, heapWord, len(m.heaps)-1)
	for i := range int(t.Size / 8) {
		h.headers = append(h.headers, word+i)
	}
	m.heapsEnd = max(m.heapsEnd, word+int(t.Size/8))
}

// textLeaf is a string. Most are constants, so their numbers are remembered by address.
type textLeaf struct {
	leaf
	recent [16]struct {
		text   string
		number uint32
	}
}

func (l *textLeaf) number(text string) uint32 {
	at := codec.TextAddress(text)
	recent := &l.recent[uint64(uintptr(at))*0x9e3779b97f4a7c15>>60]
	if at == nil || codec.TextAddress(recent.text) != at || len(recent.text) != len(text) {
		recent.text, recent.number = text, l.names.number(text)
	}
	return recent.number
}

// numbering is one worker's cache of a table.
type numbering struct {
	table *tables.Table
	known []numbered // by hash
}

type numbered struct {
	hash   uint64
	value  string
	number uint32
}

// A cache grows with its table, between these sizes.
const fewestKnown, mostKnown = 1 << 5, 1 << 13

var knownSeed = maphash.MakeSeed()

func (n *numbering) number(value string) uint32 {
	if n.known == nil {
		n.known = make([]numbered, fewestKnown)
	}
	hash := maphash.String(knownSeed, value) | 1<<63
	known := &n.known[hash&uint64(len(n.known)-1)]
	if known.hash == hash && known.value == value {
		return known.number
	}
	number := n.table.Intern(value)
	*known = numbered{hash, n.table.Value(number), number}
	if len(n.known) < mostKnown && int(number) > len(n.known)/8 {
		n.known = make([]numbered, 4*len(n.known))
	}
	return number
}
