package tables

import "math/bits"

// Parts packs a state by giving each part a field that holds its number.
type Parts struct {
	Packer
	Space  *Space
	Tables []*Table
	// Nonzero has a bit for each field that is not zero.
	Nonzero []uint64

	// A small key is unpacked whole, by a plan that covers the bits in planned.
	small   bool
	plan    []gathering
	planned [2]uint64
	masks   [][]Mask // by field and difference
}

// gathering says where one field lies in a key of two words.
type gathering struct {
	low, high      uint64 // its bits in each word
	lowBits, field uint32
	flag           uint64
}

// NewParts returns a packer for states of so many parts.
func NewParts(space *Space, parts, words int) Parts {
	p := Parts{
		Packer: NewPacker(&space.Layout, parts, words), Space: space, Tables: make([]*Table, parts),
		Nonzero: Padded[uint64](parts/64 + 1), small: canGather && words <= 2 && parts <= 64,
	}
	p.counting, p.masks = true, make([][]Mask, parts)
	for i := range p.Tables {
		p.Tables[i] = space.Table(i)
	}
	return p
}

// Load moves to the state with a key.
func (p *Parts) Load(key []uint64) {
	if !p.small {
		p.loadChanges(key)
		return
	}
	low, high := key[0], uint64(0)
	p.Key[0] = low
	if len(key) > 1 {
		high = key[1]
		p.Key[1] = high
	}
	if low&^p.planned[0]|high&^p.planned[1] != 0 {
		p.replan()
	}
	p.Nonzero[0] = gather(p.plan, &p.Fields[0], low, high)
}

func (p *Parts) loadChanges(key []uint64) {
	p.Packer.Load(key)
	for w, dirty := range p.Dirty {
		nonzero := p.Nonzero[w] &^ dirty
		for ; dirty != 0; dirty &= dirty - 1 {
			i := bits.TrailingZeros64(dirty)
			nonzero |= -p.Fields[64*w+i] >> 63 << (i & 63)
		}
		p.Dirty[w], p.Nonzero[w] = 0, nonzero
	}
}

func (p *Parts) replan() {
	masks := make([][2]uint64, len(p.Fields))
	owners := p.layout.Owners()
	for place, owner := range owners[:min(len(owners), 128)] {
		masks[owner>>6][place>>6] |= 1 << (place & 63)
		p.planned[place>>6] |= 1 << (place & 63)
	}
	p.plan = p.plan[:0]
	for field, mask := range masks {
		if mask != [2]uint64{} {
			p.plan = append(p.plan, gathering{mask[0], mask[1], uint32(bits.OnesCount64(mask[0])), uint32(field), 1 << field})
		}
	}
}

// Pack makes the key of a state.
func (p *Parts) Pack(s []string, key []uint64) {
	clear(key)
	for i, part := range s {
		p.Flip(key, i, uint64(p.Tables[i].Intern(part)))
	}
}

// Current returns the loaded state.
func (p *Parts) Current() []string {
	s := make([]string, len(p.Fields))
	for i, id := range p.Fields {
		s[i] = p.Tables[i].Value(uint32(id))
	}
	return s
}

// Unpack loads a key, and returns its state.
func (p *Parts) Unpack(key []uint64) []string {
	p.Load(key)
	return p.Current()
}

// Mask turns one key of at most two words into another, by XOR.
type Mask struct{ Low, High uint64 }

// Xor returns the mask that does what both do.
func (m Mask) Xor(other Mask) Mask { return Mask{m.Low ^ other.Low, m.High ^ other.High} }

// Hash has its best bits at the top.
func (m Mask) Hash() uint64 { return (m.Low ^ m.Low>>29 + m.High*0xd6e8feb86659fd93) * golden }

// Narrow reports whether keys are short enough for masks.
func (p *Parts) Narrow() bool { return len(p.Key) <= 2 }

// maskBits is how many bits of a difference one look-up takes.
const maskBits = 8

// Mask returns the mask that changes a field by diff, as in field ^= diff. It is empty unless keys are narrow.
func (p *Parts) Mask(field int, diff uint64) Mask {
	if known := p.masks[field]; diff < uint64(len(known)) {
		return known[diff]
	}
	return p.makeMask(field, diff)
}

func (p *Parts) makeMask(field int, diff uint64) Mask {
	if !p.Narrow() {
		return Mask{}
	}
	flipped := func(diff uint64) Mask {
		var key [2]uint64
		p.Packer.Flip(key[:], field, diff)
		return Mask{key[0], key[1]}
	}
	low := diff % (1 << maskBits)
	for len(p.masks[field]) <= int(low) { // these need no bit that diff does not
		p.masks[field] = append(p.masks[field], flipped(uint64(len(p.masks[field]))))
	}
	return p.masks[field][low].Xor(flipped(diff - low))
}

// Flip is Packer.Flip, by masks where it can.
func (p *Parts) Flip(key []uint64, field int, diff uint64) {
	if !p.Narrow() {
		p.Packer.Flip(key, field, diff)
		return
	}
	mask := p.Mask(field, diff)
	key[0] ^= mask.Low
	if len(key) > 1 {
		key[1] ^= mask.High
	}
}
