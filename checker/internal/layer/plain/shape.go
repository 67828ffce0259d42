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
	base  uint64 // what it holds in the first initial state, where every field but a set's is 0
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

// survey adds the words and the pieces of so many values that lie side by side, inside so many homes.
func (m *mirror) survey(t *codec.Type, p codec.Pointer, count, depth int) {
	b := block{mirror: m, at: p, first: len(m.words), depth: depth}
	for offset := uintptr(0); offset < t.Size*uintptr(count); offset += 8 {
		m.words = append(m.words, word{at: codec.At[uint64](p, offset)})
	}
	b.add(t, 0, count)
}

// block is memory whose words begin at first.
type block struct {
	*mirror
	at           codec.Pointer
	first, depth int
}

// add marks the words of so many values from an offset on, and adds their pieces.
func (b block) add(t *codec.Type, offset uintptr, count int) {
	if t.Flat {
		b.addValues(t, codec.Add(b.at, offset), count)
	}
	for i := range uintptr(count) {
		offset := offset + i*t.Size
		at, word := codec.Add(b.at, offset), b.first+int(offset/8)
		switch {
		case t.Flat:
			b.markFlat(t, offset)
		case t.Size == 0:
			b.addConstant(t.Zero())
		case t.HasMembers():
			b.addValues(t, at, 1)
			b.mark(word, t, setWord, len(b.sets))
			b.sets = append(b.sets, newSetLeaf(b.space, t, codec.At[codec.Members](at, 0), word))
		case t.Kind == reflect.Struct:
			for _, f := range t.Fields {
				b.add(f.Type, offset+f.Offset, 1)
			}
		case t.Kind == reflect.Array:
			b.add(t.Elem, offset, t.Len)
		default:
			b.addHeap(t, at, word, b.depth)
		}
	}
}

func (b block) markFlat(t *codec.Type, offset uintptr) {
	at := b.first + int(offset/8)
	switch {
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			b.markFlat(f.Type, offset+f.Offset)
		}
	case t.Kind == reflect.Array:
		for i := range uintptr(t.Len) {
			b.markFlat(t.Elem, offset+i*t.Elem.Size)
		}
	case t.Kind == reflect.String:
		b.mark(at, t, textWord, len(b.texts))
		b.texts = append(b.texts, textLeaf{leaf: b.newLeaf(at, *codec.At[string](b.at, offset))})
	case t.Signed() && t.Size == 8:
		b.words[at].kind = intWord
		if t.Role == codec.Time {
			b.times = append(b.times, codec.At[int](b.at, offset))
		}
	default:
		for i := offset; i < offset+t.Size; i++ {
			var mask [8]byte
			mask[i%8] = 0xff
			b.words[b.first+int(i/8)].mask |= binary.NativeEndian.Uint64(mask[:])
		}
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

func (m *mirror) addHeap(t *codec.Type, p codec.Pointer, word, depth int) {
	h := &heapLeaf{leaf: m.newLeaf(word, m.encoder.Bytes(t, p)), t: t, at: p, index: len(m.heaps), editor: editorFor(t)}
	m.heaps, m.pieces = append(m.heaps, h), append(m.pieces, piece{heap: h})
	m.mark(word, t, heapWord, h.index)
	for i := range int(t.Size / 8) {
		h.headers = append(h.headers, word+i)
	}
	m.heapsEnd = max(m.heapsEnd, word+int(t.Size/8))
	m.addHome(h, depth)
	h.end = len(m.heaps)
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
