package codec

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/syncmap"
)

// Universe numbers the values of one type that sets and bags have held in this
// process. The numbers depend on timing, so they must never decide a result.
// Reading it takes no lock.
type Universe struct {
	t    *Type
	flat bool // t has leaves
	// A value that fits in two words and has no string is its own key, under this mask.
	short bool
	mask  [2]uint64
	// Any other flat value is hashed and compared by its runs of scalars and its strings.
	runs  []run
	texts []uintptr

	values Pointer // an array of the flat values whose members are bits

	adding sync.Mutex
	known  syncmap.Map // string to *Member
	index  atomic.Pointer[index]
	orders [2]atomic.Pointer[order] // by sortKey
	// guesses has short members that are bits, each at the top bits of its key's hash, unless another came first.
	guesses [1 << guessBits]atomic.Pointer[Member]
}

const guessBits = 9

// Member is a value in a universe, or a further copy of one.
type Member struct {
	key    [2]uint64
	Number uint32
	Copy   int     // from 0
	value  Pointer // nil unless the type is flat
	next   atomic.Pointer[Member]

	universe     *Universe
	bytes, order string
}

// Bytes returns the bytes of the member's value.
func (m *Member) Bytes() string { return m.bytes }

// run is 1, 2, 4 or 8 bytes of scalars.
type run struct{ offset, size uintptr }

type index struct {
	members []*Member                // by number
	slots   []atomic.Pointer[Member] // open-addressed by key, and at most a quarter full
}

// sortKey is what members are put in order by.
type sortKey uint8

const (
	byValue sortKey = iota // for the model
	byBytes                // in the bytes of a set
)

func (by sortKey) compare(a, b *Member) int {
	if by == byBytes {
		return cmp.Compare(a.bytes, b.bytes)
	}
	return cmp.Compare(a.order, b.order)
}

func newOrder(by sortKey, members []*Member) *order {
	o := &order{sorted: slices.Clone(members)}
	slices.SortFunc(o.sorted, by.compare)
	for rank, m := range o.sorted {
		o.rank[m.Number], o.copies = uint8(rank), o.copies || m.Copy > 0
	}
	return o
}

// order ranks the members that are bits.
type order struct {
	rank   [LowMembers]uint8
	sorted []*Member
	copies bool // some are further copies
}

var universes syncmap.Map // reflect.Type to *Universe

func universeFor[T any]() *Universe { return universeOf(reflect.TypeFor[T]()) }

// UniverseOf returns the universe of a type that HasMembers. As a method, it would have every
// package that meets a Type compile the generic types in a Universe again.
func UniverseOf(t *Type) *Universe { return universeOf(t.Key.Go) }

func universeOf(member reflect.Type) *Universe {
	u, ok := universes.Load(member)
	if !ok {
		u, _ = universes.LoadOrStore(member, newUniverse(member))
	}
	return u.(*Universe)
}

func newUniverse(member reflect.Type) *Universe {
	t, err := ofMembers.Of(member)
	if err != nil {
		fatal.Panic(err)
	}
	u := &Universe{t: t, flat: t.leaves != nil}
	u.index.Store(&index{slots: make([]atomic.Pointer[Member], 64)})
	for _, leaf := range t.leaves {
		if leaf.Type.Kind == reflect.String {
			u.texts = append(u.texts, leaf.Offset)
		} else {
			u.runs = append(u.runs, run{leaf.Offset, leaf.Type.Size})
		}
	}
	if u.flat {
		u.values = reflect.MakeSlice(reflect.SliceOf(member), LowMembers, LowMembers).UnsafePointer()
	}
	u.short = u.flat && u.texts == nil && t.Size <= sizeOf(&u.mask)
	if u.short {
		for _, r := range u.runs {
			copy(BytesAt(Add(Pointer(&u.mask), r.offset), int(r.size)), "\xff\xff\xff\xff\xff\xff\xff\xff")
		}
	}
	return u
}

// Numbered returns the member with a number.
func (u *Universe) Numbered(number int) *Member { return u.index.Load().members[number] }

// Member returns a copy of the value with these bytes, adding it if it is new.
func (u *Universe) Member(bytes string, copies int) *Member {
	known, ok := u.known.Load(bytes)
	if !ok {
		known = u.addValue(strings.Clone(bytes))
	}
	m := known.(*Member)
	for range copies {
		m = m.nextCopy()
	}
	return m
}

func (u *Universe) addValue(bytes string) *Member {
	m := &Member{universe: u, bytes: bytes, order: string(appendOrder(nil, u.t, &Reader{Rest: bytes}))}
	if u.flat {
		m.value = Address(u.t.New(bytes))
		if u.short {
			copy(BytesAt(Pointer(&m.key), int(u.t.Size)), BytesAt(m.value, int(u.t.Size)))
		} else {
			m.key[0] = u.hash(m.value)
		}
	}
	u.adding.Lock()
	defer u.adding.Unlock()
	if known, ok := u.known.Load(bytes); ok {
		return known.(*Member)
	}
	u.add(m)
	u.known.Store(bytes, m)
	return m
}

func (m *Member) nextCopy() *Member {
	if next := m.next.Load(); next != nil {
		return next
	}
	u := m.universe
	u.adding.Lock()
	defer u.adding.Unlock()
	if m.next.Load() == nil {
		next := &Member{Copy: m.Copy + 1, value: m.value, universe: u, bytes: m.bytes, order: m.order}
		u.add(next)
		m.next.Store(next)
	}
	return m.next.Load()
}

// add numbers a member. Nobody can find it until the index and the order have it.
func (u *Universe) add(m *Member) {
	x := *u.index.Load()
	m.Number = uint32(len(x.members))
	x.members = append(x.members, m)
	if m.Number < LowMembers {
		if u.values != nil {
			(&Reader{Rest: m.bytes}).Decode(u.t, Add(u.values, uintptr(m.Number)*u.t.Size))
		}
		for by := range u.orders {
			u.orders[by].Store(newOrder(sortKey(by), x.members))
		}
	}
	if 4*len(x.members) > len(x.slots) && u.flat {
		x.slots = make([]atomic.Pointer[Member], 2*len(x.slots))
		for _, old := range x.members[:m.Number] {
			x.place(old)
		}
	}
	u.index.Store(&x)
	x.place(m)
	if u.short && m.Copy == 0 && m.Number < LowMembers {
		u.guesses[(m.key[0]*firstOdd+m.key[1]*secondOdd)>>(64-guessBits)].CompareAndSwap(nil, m)
	}
}

func (x *index) place(m *Member) {
	if m.Copy > 0 || m.value == nil {
		return
	}
	i := x.spread(m.key[0], m.key[1])
	for x.slot(i).Load() != nil {
		i++
	}
	x.slot(i).Store(m)
}

func (x *index) slot(i uint64) *atomic.Pointer[Member] { return &x.slots[i&uint64(len(x.slots)-1)] }

// A key's hash is the sum of its words' products with these.
const firstOdd, secondOdd = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93

// spread returns where to start looking for a key. The best bits of a product are its top ones.
func (x *index) spread(a, b uint64) uint64 {
	i, _ := bits.Mul64(a*firstOdd+b*secondOdd, uint64(len(x.slots)))
	return i
}

// keyOf returns the key of a short value.
func keyOf[T any](u *Universe, x *T) (a, b uint64) {
	words := (*[2]uint64)(Pointer(x))
	if sizeOf(x) != sizeOf(words) {
		var room struct {
			value T
			_     [2]uint64
		}
		room.value = *x
		words = (*[2]uint64)(Pointer(&room))
	}
	return words[0] & u.mask[0], words[1] & u.mask[1]
}

// guess returns the member with a key, which is a bit, or else nil. It is
// generic only because nothing else is inlined in the code that is compiled for a model's type.
func guess[_ any](u *Universe, a, b uint64) *Member {
	if m := u.guesses[(a*firstOdd+b*secondOdd)>>(64-guessBits)].Load(); m != nil && m.key[0] == a && m.key[1] == b {
		return m
	}
	return nil
}

// find returns the first copy of x, or nil if no set has ever held it.
func find[T any](u *Universe, x *T) *Member {
	switch {
	case u.short:
		return u.findShort(keyOf(u, x))
	case u.flat:
		return u.findFlat(Pointer(x))
	}
	known, _ := u.known.Load(bytesOf(u, *x))
	m, _ := known.(*Member)
	return m
}

// bytesOf takes a copy, so that the caller's value stays off the heap.
//
//go:noinline
func bytesOf[T any](u *Universe, x T) string { return string(new(Encoder).Encode(u.t, Pointer(&x))) }

func (u *Universe) findShort(a, b uint64) *Member {
	x := u.index.Load()
	for i := x.spread(a, b); ; i++ {
		if m := x.slot(i).Load(); m == nil || m.key[0] == a && m.key[1] == b {
			return m
		}
	}
}

func (u *Universe) findFlat(p Pointer) *Member {
	x, hash := u.index.Load(), u.hash(p)
	for i := x.spread(hash, 0); ; i++ {
		if m := x.slot(i).Load(); m == nil || m.key[0] == hash && u.equal(p, m.value) {
			return m
		}
	}
}

func (r run) load(p Pointer) uint64 {
	switch r.size {
	case 8:
		return *At[uint64](p, r.offset)
	case 1:
		return uint64(*At[uint8](p, r.offset))
	case 4:
		return uint64(*At[uint32](p, r.offset))
	}
	return uint64(*At[uint16](p, r.offset))
}

var textSeed = maphash.MakeSeed()

func (u *Universe) hash(p Pointer) (hash uint64) {
	for _, r := range u.runs {
		hash = hash*secondOdd + r.load(p)
	}
	for _, offset := range u.texts {
		hash = hash*secondOdd + maphash.String(textSeed, *At[string](p, offset))
	}
	return hash
}

func (u *Universe) equal(p, q Pointer) bool {
	for _, r := range u.runs {
		if r.load(p) != r.load(q) {
			return false
		}
	}
	for _, offset := range u.texts {
		if *At[string](p, offset) != *At[string](q, offset) {
			return false
		}
	}
	return true
}
