package codec

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"sort"
)

// Members is the memory of a set or a bag. It has one form for each value and
// shares nothing that can change, so Go's own assignment and == are right for it.
//
// Every value that has been in a set of its type has a number in that type's
// Universe. The low numbers are bits. A bag holds a member for each copy of a value.
type Members struct {
	universe *Universe // nil if there are no members
	low      [2]uint64
	high     string // the other numbers, in order, in four bytes each
}

// LowMembers is how many members of a universe are bits.
const LowMembers = 128

// Low returns the bits, and whether those are all the members.
func (s *Members) Low() (low *[2]uint64, all bool) { return &s.low, s.high == "" }

// SetLow makes the members those of some bits.
func (s *Members) SetLow(u *Universe, first, second uint64) {
	if first|second == 0 {
		u = nil
	}
	s.universe, s.low[0], s.low[1], s.high = u, first, second, ""
}

// Len returns the number of members.
func (s *Members) Len() int {
	return bits.OnesCount64(s.low[0]) + bits.OnesCount64(s.low[1]) + len(s.high)/4
}

func (s *Members) highAt(i int) uint32 {
	b := s.high[4*i:][:4]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

// search returns where in high a number is, or would be.
func (s *Members) search(number uint32) (at int, found bool) {
	i := sort.Search(len(s.high)/4, func(i int) bool { return s.highAt(i) >= number })
	return 4 * i, 4*i < len(s.high) && s.highAt(i) == number
}

func (s *Members) has(m *Member) bool {
	if m.Number < LowMembers {
		return s.low[m.Number>>6&1]>>(m.Number&63)&1 != 0
	}
	_, found := s.search(m.Number)
	return found
}

// Insert adds a member.
func (s *Members) Insert(m *Member) {
	s.universe = m.universe
	if m.Number < LowMembers {
		s.low[m.Number>>6&1] |= 1 << (m.Number & 63)
	} else if at, found := s.search(m.Number); !found {
		var number [4]byte
		binary.LittleEndian.PutUint32(number[:], m.Number)
		s.high = s.high[:at] + string(number[:]) + s.high[at:]
	}
}

func (s *Members) remove(m *Member) {
	if m.Number < LowMembers {
		s.low[m.Number>>6&1] &^= 1 << (m.Number & 63)
	} else if at, found := s.search(m.Number); found {
		s.high = s.high[:at] + s.high[at+4:]
	}
	if s.Len() == 0 {
		*s = Members{}
	}
}

// All yields the members in an order that depends on timing.
func (s *Members) All(yield func(*Member) bool) {
	if s.universe == nil {
		return
	}
	members := s.universe.index.Load().members
	for w, word := range s.low {
		for ; word != 0; word &= word - 1 {
			if !yield(members[64*w+bits.TrailingZeros64(word)]) {
				return
			}
		}
	}
	for i := range len(s.high) / 4 {
		if !yield(members[s.highAt(i)]) {
			return
		}
	}
}

// distinct is All without a bag's further copies.
func (s *Members) distinct() iter.Seq[*Member] {
	return func(yield func(*Member) bool) {
		for m := range s.All {
			if m.Copy == 0 && !yield(m) {
				return
			}
		}
	}
}

// Copies returns how many copies of a value there are, given the first.
func (s *Members) Copies(m *Member) (n int) {
	for ; m != nil && s.has(m); m = m.next.Load() {
		n++
	}
	return n
}

// Has reports whether x is a member.
func Has[T any](s *Members, x T) bool {
	u := s.universe
	if u == nil {
		return false
	}
	a, b := keyOf(u, &x)
	if m := guess[T](u, a, b); m != nil {
		return s.low[m.Number>>6&1]>>(m.Number&63)&1 != 0
	}
	m := find(u, &x)
	return m != nil && s.has(m)
}

// Count returns the number of copies of x.
func Count[T any](s *Members, x T) int {
	if s.universe == nil {
		return 0
	}
	return s.Copies(find(s.universe, &x))
}

// Put adds x or, if again is set and it is there already, another copy.
func Put[T any](s *Members, x T, again bool) {
	u := s.universe
	if u == nil {
		u = universeFor[T]()
	}
	a, b := keyOf(u, &x)
	m := guess[T](u, a, b)
	if m != nil && !again {
		s.universe = u
		s.low[m.Number>>6&1] |= 1 << (m.Number & 63)
		return
	}
	m = find(u, &x)
	if m == nil {
		m = u.Member(bytesOf(u, x), 0)
	}
	for again && s.has(m) {
		m = m.nextCopy()
	}
	s.Insert(m)
}

// Drop removes a copy of x, if there is one.
func Drop[T any](s *Members, x T) {
	if s.universe == nil {
		return
	}
	var last *Member
	for m := find(s.universe, &x); m != nil && s.has(m); m = m.next.Load() {
		last = m
	}
	if last != nil {
		s.remove(last)
	}
}

// Value returns a copy of a member's value.
func Value[T any](m *Member) T {
	if m.value != nil {
		return *At[T](m.value, 0)
	}
	return *m.universe.t.New(m.bytes).(*T)
}

// Keep leaves only the members that meet a condition, which may be nil.
func Keep[T any](s *Members, condition func(T) bool) {
	u := s.universe
	if u == nil || condition == nil {
		return
	}
	if values := (*[LowMembers]T)(u.values); values != nil {
		for w := range s.low {
			for word := s.low[w]; word != 0; word &= word - 1 {
				if !condition(values[(64*w+bits.TrailingZeros64(word))%LowMembers]) {
					s.low[w] &^= word & -word
				}
			}
		}
	}
	if u.values == nil || s.high != "" {
		s.keepOthers(func(m *Member) bool { return condition(Value[T](m)) })
	}
	if s.low[0]|s.low[1] == 0 && s.high == "" {
		s.universe = nil
	}
}

// keepOthers is Keep for the members whose values are not in the universe's array.
func (s *Members) keepOthers(condition func(*Member) bool) {
	members := s.universe.index.Load().members
	for w := range s.low {
		for word := s.low[w]; word != 0 && s.universe.values == nil; word &= word - 1 {
			if !condition(members[64*w+bits.TrailingZeros64(word)]) {
				s.low[w] &^= word & -word
			}
		}
	}
	var high []byte
	for i := range len(s.high) / 4 {
		if condition(members[s.highAt(i)]) {
			high = append(high, s.high[4*i:][:4]...)
		}
	}
	s.high = View(high)
}

// Chooser is a step that can branch.
type Chooser interface {
	Choose(n int) int
	Reject()
}

// Choose returns the first copy of any value, by its place in their order. If there is none it rejects the step, and returns nil.
func (s *Members) Choose(step Chooser) *Member {
	if s.universe == nil {
		step.Reject()
		return nil
	}
	order := s.universe.orders[byValue].Load()
	if s.high != "" || order.copies {
		options := s.InOrder(make([]*Member, 0, FewMembers))
		return options[step.Choose(len(options))]
	}
	low, high := order.ranks(s)
	for range step.Choose(s.Len()) {
		if low != 0 {
			low &= low - 1
		} else {
			high &= high - 1
		}
	}
	if low != 0 {
		return order.sorted[bits.TrailingZeros64(low)]
	}
	return order.sorted[64+bits.TrailingZeros64(high)]
}

// FewMembers is as many as are put in order without allocating.
const FewMembers = 32

// ranks has a bit for the rank of each member that is a bit.
func (o *order) ranks(s *Members) (low, high uint64) {
	for w, word := range s.low {
		for ; word != 0; word &= word - 1 {
			rank := o.rank[(64*w+bits.TrailingZeros64(word))%LowMembers]
			low, high = low|1<<rank, high|1<<(rank-64)
		}
	}
	return low, high
}

// InOrder appends the members in the order of their values, without a bag's further copies.
func (s *Members) InOrder(members []*Member) []*Member { return s.sorted(byValue, members) }

func (s *Members) sorted(by sortKey, members []*Member) []*Member {
	if s.universe == nil {
		return members
	}
	if s.high != "" {
		for m := range s.distinct() {
			members = append(members, m)
		}
		slices.SortFunc(members, by.compare)
		return members
	}
	order := s.universe.orders[by].Load()
	var ranks [2]uint64
	ranks[0], ranks[1] = order.ranks(s)
	for w := range ranks {
		for word := ranks[w]; word != 0; word &= word - 1 {
			if m := order.sorted[64*w+bits.TrailingZeros64(word)]; m.Copy == 0 {
				members = append(members, m)
			}
		}
	}
	return members
}

// Numbers returns the members with some numbers, which it sorts.
func (u *Universe) Numbers(numbers []uint32) (s Members) {
	slices.Sort(numbers)
	var high []byte
	for i, number := range numbers {
		if number < LowMembers {
			s.low[number>>6] |= 1 << (number & 63)
		} else {
			high = binary.LittleEndian.AppendUint32(slices.Grow(high, 4*(len(numbers)-i)), number)
		}
		s.universe = u
	}
	s.high = View(high)
	return s
}
