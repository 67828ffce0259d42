package codec

import (
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

// Sketch describes where interchangeable IDs occur in a value, in terms that no
// renaming of them changes.
//
// A place is a hash of the way from the root to a piece of the value. The items
// of a collection that a renaming reorders all have one place, and are told
// apart by their outlines: hashes of their contents with the names left out.
type Sketch struct {
	// Groups gives each ID's group, from 1. An ID with 0, or past the end, is never renamed.
	Groups   []uint8
	Mentions []Mention
	// Links are the items that mention two IDs or more. Any two IDs outside all
	// links that have the same mentions can swap names without changing the value.
	Links []Link
}

// Mention is one occurrence of an ID, with a hash of its place and of the items around it.
type Mention struct {
	ID   int
	Hash uint64
}

// Link is a stretch of Sketch.Mentions.
type Link struct{ Start, End int }

// Mix hashes two numbers, in the same way in every run.
func Mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b + 0x2545f4914f6cdd1d
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// Digest hashes bytes, in the same way in every run.
func Digest(hash uint64, s string) uint64 {
	hash += uint64(len(s)) << 56
	for ; len(s) >= 8; s = s[8:] {
		hash = Mix(hash, uint64(s[0])|uint64(s[1])<<8|uint64(s[2])<<16|uint64(s[3])<<24|uint64(s[4])<<32|uint64(s[5])<<40|uint64(s[6])<<48|uint64(s[7])<<56)
	}
	var rest uint64
	for i := range len(s) {
		rest = rest<<8 | uint64(s[i])
	}
	return Mix(hash, rest)
}

// Renames reports whether an ID is interchangeable.
func (k *Sketch) Renames(id int) bool { return uint(id) < uint(len(k.Groups)) && k.Groups[id] != 0 }

// An interchangeable ID's outline is its group times this.
const groupOutline = 0xd6e8feb86659fd93

// Name notes an ID at a place, and returns its outline.
func (k *Sketch) Name(id int, place uint64) uint64 {
	if !k.Renames(id) {
		return uint64(id)
	}
	k.Mentions = append(k.Mentions, Mention{id, place})
	return uint64(k.Groups[id]) * groupOutline
}

// Item ends an item whose mentions begin at start. The outline of a collection is the sum of its results.
func (k *Sketch) Item(start int, outline uint64) uint64 {
	mentions, linked := k.Mentions[start:], false
	for i := range mentions {
		mentions[i].Hash = Mix(mentions[i].Hash, outline)
		linked = linked || mentions[i].ID != mentions[0].ID
	}
	if linked {
		k.Links = append(k.Links, Link{start, len(k.Mentions)})
	}
	return outline
}

// Value reads one value of type t at a place, and returns its outline.
func (k *Sketch) Value(t *Type, r *Reader, place uint64) (outline uint64) {
	switch t.Kind {
	case reflect.String, Marshalled:
		return Digest(0, r.Text())
	case reflect.Complex128:
		return Mix(r.Uint(), r.Uint())
	case reflect.Struct:
		for i := range t.Fields {
			if field := t.Fields[i].Type; field.Role == Plain && field.Scalar() {
				outline = Mix(outline, r.Scalar(field))
			} else {
				outline = Mix(outline, k.Value(field, r, Mix(place, uint64(i))))
			}
		}
		return outline
	case reflect.Array:
		return k.elements(t.Elem, r, t.Len, place)
	case reflect.Slice, reflect.Pointer:
		if t.Role == PerID {
			return k.perID(t.Elem, r, place)
		}
		return k.elements(t.Elem, r, int(r.Uint()), place)
	case reflect.Map:
		for range r.Uint() {
			start := len(k.Mentions)
			outline += k.Item(start, Mix(k.Value(t.Key, r, Mix(place, 0)), k.Value(t.Elem, r, Mix(place, 1))))
		}
		return outline
	case reflect.Interface:
		if dynamic := r.dynamic(t); dynamic != nil {
			return Digest(k.Value(dynamic, r, place), dynamic.dynamicName())
		}
		return 0
	}
	return k.scalar(t.Role, r.Scalar(t), place)
}

func (k *Sketch) scalar(role Role, v, place uint64) (outline uint64) {
	switch role {
	case ID:
		return k.Name(int(v), place)
	case Set:
		mentions, groups := k.Mentions, uint64(0)
		for ; v != 0; v &= v - 1 {
			if id := bits.TrailingZeros64(v); k.Renames(id) {
				mentions, groups = append(mentions, Mention{id, place}), groups+uint64(k.Groups[id])
			} else {
				outline += 1 << id
			}
		}
		k.Mentions = mentions
		return outline + groups*groupOutline
	}
	return v
}

func (k *Sketch) elements(elem *Type, r *Reader, count int, place uint64) uint64 {
	outline := uint64(count)
	for i := range count {
		outline = Mix(outline, k.Value(elem, r, Mix(place, uint64(i))))
	}
	return outline
}

func (k *Sketch) perID(elem *Type, r *Reader, place uint64) (outline uint64) {
	count, keys, values := int(r.Uint()), Mix(place, 0), Mix(place, 1)
	if count > 0 && count < len(k.Groups) && slices.Max(k.Groups[count:]) > 0 {
		panic(errShortPerID)
	}
	// Neighbours are mostly alike in a representative, and then one's hashes serve for the next.
	var previous string
	var item uint64
	for id := range count {
		start, rest := len(k.Mentions), r.Rest
		switch {
		case !k.Renames(id):
			outline += Mix(uint64(id), k.Value(elem, r, Mix(place, uint64(id+2))))
			previous = ""
			continue
		case previous != "" && previous[0] == rest[0] && k.Groups[id] == k.Groups[id-1] && (len(previous) == 1 || strings.HasPrefix(rest, previous)):
			k.Mentions, r.Rest = append(k.Mentions, Mention{id, k.Mentions[start-1].Hash}), rest[len(previous):]
		default:
			item = k.Item(start, Mix(k.Name(id, keys), k.Value(elem, r, values)))
			previous = ""
			if len(k.Mentions) == start+1 {
				previous = rest[:len(rest)-len(r.Rest)]
			}
		}
		outline += item
	}
	return outline
}
