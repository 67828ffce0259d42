package plain

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/tables"
)

// setLeaf is a set or a bag. A universe's numbers mean nothing to another
// process, so each member gets a slot: its number in a table of the space. The
// leaf's first two fields have a bit for each low slot, and the third numbers the list of the others.
type setLeaf struct {
	word     int
	t        *codec.Type
	at       *codec.Members
	saved    codec.Members
	fields   [setFields]uint64 // those of saved
	universe *codec.Universe

	slots   *tables.Table
	lists   numbering
	slotOf  []uint32        // 1 + a member's slot, by its number, or 0 if not known here yet
	members []*codec.Member // by slot
	list    []uint32
	buf     []byte
}

const setFields, lowSlots = 3, 128

func newSetLeaf(space *tables.Space, t *codec.Type, at *codec.Members, word int) *setLeaf {
	*at = codec.Members{} // the value whose fields are 0
	s := &setLeaf{word: word, t: t, at: at, universe: codec.UniverseOf(t), slots: space.Table(word), lists: numbering{table: space.Table(word + 1)}}
	s.lists.table.Intern("")
	return s
}

// slot returns the slot of the member with a number.
func (s *setLeaf) slot(number int) uint32 {
	if number >= len(s.slotOf) || s.slotOf[number] == 0 {
		s.learnSlot(number)
	}
	return s.slotOf[number] - 1
}

func (s *setLeaf) learnSlot(number int) {
	m := s.universe.Numbered(number)
	s.slotOf = append(s.slotOf, make([]uint32, max(0, number+1-len(s.slotOf)))...)
	s.slotOf[number] = 1 + s.slots.Intern(string(binary.AppendUvarint(nil, uint64(m.Copy)))+m.Bytes())
}

func (s *setLeaf) member(slot int) *codec.Member {
	if slot >= len(s.members) || s.members[slot] == nil {
		s.learnMember(slot)
	}
	return s.members[slot]
}

func (s *setLeaf) learnMember(slot int) {
	r := codec.Reader{Rest: s.slots.Value(uint32(slot))}
	copies := int(r.Uint())
	s.members = append(s.members, make([]*codec.Member, max(0, slot+1-len(s.members)))...)
	s.members[slot] = s.universe.Member(r.Rest, copies)
}

// load makes the value that of some fields.
func (s *setLeaf) load(fields []uint64) {
	saved, all := s.saved.Low()
	low := *saved
	all = all && fields[2] == s.fields[2]
	for w := range low {
		for diff := fields[w] ^ s.fields[w]; diff != 0 && all; diff &= diff - 1 {
			number := s.member(64*w + bits.TrailingZeros64(diff)).Number
			low[number>>6&1] ^= 1 << (number & 63)
			all = number < codec.LowMembers
		}
	}
	s.fields = [setFields]uint64(fields)
	if all {
		s.saved.SetLow(s.universe, low[0], low[1])
	} else {
		s.rebuild()
	}
	*s.at = s.saved
}

func (s *setLeaf) rebuild() {
	s.list = s.list[:0]
	for w, word := range s.fields[:2] {
		for ; word != 0; word &= word - 1 {
			s.list = append(s.list, s.member(64*w+bits.TrailingZeros64(word)).Number)
		}
	}
	for r := (codec.Reader{Rest: s.lists.table.Value(uint32(s.fields[2]))}); r.Rest != ""; {
		s.list = append(s.list, s.member(int(r.Uint())).Number)
	}
	s.saved = s.universe.Numbers(s.list)
}

// changes returns by how much the fields of the value, as a step has left it, differ from those loaded.
func (s *setLeaf) changes() (first, second, third uint64) {
	now, all := s.at.Low()
	was, wasAll := s.saved.Low()
	var diff [2]uint64
	all = all && wasAll
	for w := range now {
		for rest := now[w] ^ was[w]; rest != 0 && all; rest &= rest - 1 {
			slot := s.slot(64*w + bits.TrailingZeros64(rest))
			diff[slot>>6&1] ^= 1 << (slot & 63)
			all = slot < lowSlots
		}
	}
	if all {
		return diff[0], diff[1], 0
	}
	return s.allChanges()
}

func (s *setLeaf) allChanges() (first, second, third uint64) {
	var low [2]uint64
	s.list, s.buf = s.list[:0], s.buf[:0]
	for m := range s.at.All {
		if slot := s.slot(int(m.Number)); slot < lowSlots {
			low[slot>>6] |= 1 << (slot & 63)
		} else {
			s.list = append(s.list, slot)
		}
	}
	slices.Sort(s.list)
	for _, slot := range s.list {
		s.buf = binary.AppendUvarint(s.buf, uint64(slot))
	}
	return low[0] ^ s.fields[0], low[1] ^ s.fields[1], uint64(s.lists.number(codec.View(s.buf))) ^ s.fields[2]
}
