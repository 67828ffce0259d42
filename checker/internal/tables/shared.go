package tables

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"mcheck/checker/internal/codec"
)

// Several processes can keep their spaces equal, so that a key means the same to
// all. None then numbers a value or places a bit by itself. It publishes an entry, and
// waits until that comes back to Adopt, which every process calls in the same order.

// publisher holds the function that publishes an entry, if there is one.
type publisher struct {
	atomic.Pointer[func(entry []byte)]
}

// layoutNumber stands in an entry in place of a table's number.
const layoutNumber = math.MinInt32

func (p *publisher) isSet() bool { return p != nil && p.Load() != nil }

func (p *publisher) publish(number int, value string) {
	(*p.Load())(append(binary.AppendVarint(nil, int64(number)), value...))
}

// Share has the space publish whatever it lacks. If publish returns without that
// having been adopted, the space goes on by itself, and its keys are its own again.
func (s *Space) Share(publish func(entry []byte)) { s.Layout.publisher.Store(&publish) }

// Adopt adds what some process has published, unless it is there. Calls must not overlap.
func (s *Space) Adopt(entry []byte) {
	number, n := binary.Varint(entry)
	if number == layoutNumber {
		s.Layout.put(int32(binary.LittleEndian.Uint32(entry[n:])), true)
	} else {
		s.Table(int(number)).intern(string(entry[n:]), true)
	}
}

// Digest sums up the meaning of the space's keys, while nobody is adding to it.
func (s *Space) Digest() uint64 {
	h, tables := fnv.New64a(), s.Tables()
	_ = binary.Write(h, binary.LittleEndian, s.Layout.Owners()) // a hash cannot fail
	var buffer []byte
	for _, number := range slices.Sorted(maps.Keys(tables)) {
		for id := range uint32(tables[number].Len()) {
			buffer = codec.AppendText(binary.AppendVarint(buffer[:0], int64(number)), tables[number].Value(id))
			h.Write(buffer)
		}
	}
	return h.Sum64()
}
