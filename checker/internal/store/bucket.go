package store

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"mcheck/checker/internal/mem"
)

// A bucket is 8 tag bytes and then 8 slots, filled in order. A key's hash is
// spread over three places: 9 bits choose the shard, 48 are in the slot, and 7
// are the tag, whose top bit says that the slot is in use. A slot is the key's
// High bytes, those 48 bits, and in a numbered set 4 bytes of ID.
type bucket = unsafe.Pointer

const (
	slots          = 8
	nurseryBuckets = 4
	lowBytes       = 0x0101010101010101
	topBits        = 0x8080808080808080
	mask48         = 1<<48 - 1
)

// format is the shape of a set's buckets.
type format struct {
	highBytes, slotSize, size uintptr
	highMask, perPage         uint64
	numbered                  bool
	// nursery has a few buckets for each shard to begin with, so that a small
	// search does not pay to clear a page for each.
	nursery []uint64
}

func newFormat(highBytes int, numbered bool) format {
	if highBytes == 1 {
		highBytes = 2 // put writes 8 bytes at once, which must stay inside the bucket
	}
	f := format{highBytes: uintptr(highBytes), highMask: 1<<(8*highBytes) - 1, numbered: numbered}
	f.slotSize = f.highBytes + 6
	if numbered {
		f.slotSize += 4
	}
	f.size = max(slots+slots*f.slotSize, 64)
	f.perPage = uint64(mem.PageSize / f.size)
	f.nursery = make([]uint64, Shards*nurseryBuckets*f.size/8+mem.PageSize/8)
	return f
}

// firstExtent returns a shard's place in the nursery, as if it were a short page.
func (f *format) firstExtent(number int) extent {
	return extent{[]*mem.Page{(*mem.Page)(f.nursery[uintptr(number)*nurseryBuckets*f.size/8:])}, nurseryBuckets}
}

// extent is the memory of one shard.
type extent struct {
	pages   []*mem.Page
	perPage uint64 // how many buckets each has
}

func (e *extent) capacity() int { return int(float64(len(e.pages)*int(e.perPage)*slots) * maxLoad) }

func (e *extent) release(pool *mem.Pool) {
	if e.perPage != nurseryBuckets {
		pool.Put(e.pages...)
	}
}

func bytesAt(b bucket, offset uintptr) []byte { return (*[8]byte)(unsafe.Add(b, offset))[:] }

func shortAt(b bucket, offset uintptr) []byte { return (*[4]byte)(unsafe.Add(b, offset))[:] }

func tags(b bucket) uint64 { return binary.LittleEndian.Uint64(bytesAt(b, 0)) }

func used(tags uint64) uintptr { return uintptr(bits.Len64(tags) >> 3) }

// matches has the top bit set in each byte of tags that equals tag, and rarely in another in use.
func matches(tags, tag uint64) uint64 {
	x := tags ^ tag*lowBytes
	return (x - lowBytes) &^ x & topBits
}

func (f *format) slot(i uintptr) uintptr { return slots + i*f.slotSize }

func (f *format) middle(b bucket, slot uintptr) uint64 {
	return binary.LittleEndian.Uint64(bytesAt(b, slot+f.highBytes-2)) >> 16
}

func (f *format) high(b bucket, slot uintptr) uint64 {
	return binary.LittleEndian.Uint64(bytesAt(b, slot)) & f.highMask
}

func (f *format) id(b bucket, slot uintptr) uint32 {
	if !f.numbered {
		return 0
	}
	return binary.LittleEndian.Uint32(shortAt(b, slot+f.highBytes+6))
}

// put fills the slot i. It writes all the tags at once, since a load of them could not be forwarded from a store of one.
func (f *format) put(b bucket, i uintptr, tags, tag, middle, high uint64) {
	slot := f.slot(i)
	binary.LittleEndian.PutUint64(bytesAt(b, 0), tags|tag<<(8*i&63))
	binary.LittleEndian.PutUint64(bytesAt(b, slot), high)
	binary.LittleEndian.PutUint32(shortAt(b, slot+f.highBytes), uint32(middle))
	binary.LittleEndian.PutUint32(shortAt(b, slot+f.highBytes+2), uint32(middle>>16))
}

func (f *format) putID(b bucket, i uintptr, id uint32) {
	binary.LittleEndian.PutUint32(shortAt(b, f.slot(i)+f.highBytes+6), id)
}

// place finds a key's first bucket. The order of places is that of the hashes,
// so that growing a shard reads and writes in sequence.
func (e *extent) place(middle uint64) (page, index uint64) {
	page, fraction := bits.Mul64(middle<<16, uint64(len(e.pages)))
	index, _ = bits.Mul64(fraction, e.perPage)
	return page, index
}

func (f *format) bucket(page *mem.Page, index uint64) bucket {
	return unsafe.Add(unsafe.Pointer(page), uintptr(index)*f.size)
}

// next is the place after one whose bucket is full.
func (e *extent) next(page, index uint64) (uint64, uint64) {
	switch {
	case index+1 < e.perPage:
		return page, index + 1
	case page+1 < uint64(len(e.pages)):
		return page + 1, 0
	}
	return 0, 0
}
