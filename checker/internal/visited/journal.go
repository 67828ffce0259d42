package visited

import (
	"encoding/binary"
	"slices"
	"sort"

	"mcheck/checker/internal/checkpoint"
)

// journal is every state's key on disk, in the order of their numbers.
type journal struct {
	keys     *checkpoint.File
	segments []Segment
	written  int
	buffer   []byte

	// sleep has the sleep sets of the states from asleep on, if keeping. They are for this run alone.
	// A journal whose states are never expanded has no such file.
	sleep   *checkpoint.File
	asleep  int
	keeping bool
}

// Segment is a run of keys that take the same number of bytes.
type Segment struct {
	First  int   `json:"first"`
	Bytes  int   `json:"bytes"`
	Offset int64 `json:"offset"`
}

func (j *journal) saved() Saved { return Saved{Count: j.written, Segments: j.segments} }

// append writes the queue's new states, up to end. Their keys have at most so many bits.
func (j *journal) append(q *Queue, end, bits int) {
	size := min(max(1, (bits+7)/8), 8*q.Words())
	if n := len(j.segments); j.written < end && (n == 0 || j.segments[n-1].Bytes != size) {
		j.segments = append(j.segments, Segment{j.written, size, j.keys.Len()})
	}
	if j.keeping {
		j.appendSleepSets(q, j.written, end)
	}
	for records := range q.between(j.written, end) {
		n := len(records) / q.stride
		j.buffer = slices.Grow(j.buffer[:0], n*size+8)[:n*size+8]
		for i := range n {
			for w := 0; 8*w < size; w++ {
				binary.LittleEndian.PutUint64(j.buffer[i*size+8*w:], records[i*q.stride+w])
			}
		}
		j.keys.Append(j.buffer[:n*size])
	}
	j.written = end
}

// keepSleepSets writes those of the queue's states from first on, and of all that are appended later.
func (j *journal) keepSleepSets(q *Queue, first int) {
	j.keeping, j.asleep = j.sleep != nil, first
	j.appendSleepSets(q, first, j.written)
}

func (j *journal) appendSleepSets(q *Queue, first, end int) {
	for records := range q.between(first, end) {
		j.buffer = j.buffer[:0]
		for at := q.stride - 1; at < len(records); at += q.stride {
			j.buffer = binary.LittleEndian.AppendUint64(j.buffer, records[at])
		}
		j.sleep.Append(j.buffer)
	}
}

// read fills records, of so many words each, with the keys of the states from
// first on, and with 0 after each. It returns buffer for reuse.
func (j *journal) read(records []uint64, stride, first int, buffer []byte) []byte {
	clear(records)
	for len(records) > 0 {
		next := sort.Search(len(j.segments), func(i int) bool { return j.segments[i].First > first })
		s, n := j.segments[next-1], len(records)/stride
		if next < len(j.segments) {
			n = min(n, j.segments[next].First-first)
		}
		if cap(buffer) < n*s.Bytes+8 {
			buffer = make([]byte, n*s.Bytes+8)
		}
		buffer = buffer[:n*s.Bytes+8]
		j.keys.Read(buffer[:n*s.Bytes], s.Offset+int64(first-s.First)*int64(s.Bytes))
		for w := 0; 8*w < s.Bytes; w++ {
			mask := uint64(1)<<(8*(s.Bytes-8*w)) - 1
			for i := range n {
				records[i*stride+w] = binary.LittleEndian.Uint64(buffer[i*s.Bytes+8*w:]) & mask
			}
		}
		records, first = records[n*stride:], first+n
	}
	return buffer
}

// fill reads the states from first to end into a queue. Nothing sleeps in one whose sleep set was not kept.
func (j *journal) fill(q *Queue, first, end int) {
	q.extend(end)
	for records := range q.between(first, end) {
		j.buffer = j.read(records, q.stride, first, j.buffer)
		next := first + len(records)/q.stride
		if from := max(first, j.asleep); j.keeping && from < next {
			j.buffer = slices.Grow(j.buffer[:0], 8*(next-from))[:8*(next-from)]
			j.sleep.Read(j.buffer, 8*int64(from-j.asleep))
			for state := from; state < next; state++ {
				records[(state-first+1)*q.stride-1] = binary.LittleEndian.Uint64(j.buffer[8*(state-from):])
			}
		}
		first = next
	}
}
