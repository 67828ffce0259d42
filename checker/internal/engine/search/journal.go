package search

import (
	"encoding/binary"
	"sort"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/mem"
)

// journal is every state's record on disk, in the order of their numbers. It is
// the checkpoint of the set and of the queue, and takes their place when they
// no longer fit in memory.
type journal struct {
	keys, notes *checkpoint.File // notes has the word that follows each key
	noted       int              // the first state with a note: those of an earlier run have none
	segments    []segment
	count       int
	buffer      []byte
}

// segment is a run of keys that take the same number of bytes.
type segment struct {
	First  int   `json:"first"`
	Bytes  int   `json:"bytes"`
	Offset int64 `json:"offset"`
}

// append writes the queue's states up to end, whose keys have at most so many bits.
func (j *journal) append(q *queue, end, bits int) {
	size := min(max(1, (bits+7)/8), 8*(q.stride-1))
	if n := len(j.segments); n == 0 || j.segments[n-1].Bytes != size {
		j.segments = append(j.segments, segment{j.count, size, j.keys.Len()})
	}
	for j.count < end {
		records := q.from(j.count)
		records = records[:min(len(records), (end-j.count)*q.stride)]
		n := len(records) / q.stride
		j.buffer = append(j.buffer[:0], make([]byte, n*(size+8)+8)...)
		notes, keys := j.buffer[:8*n], j.buffer[8*n:]
		for i := range n {
			record := records[i*q.stride:][:q.stride]
			for w := 0; 8*w < size; w++ {
				binary.LittleEndian.PutUint64(keys[i*size+8*w:], record[w])
			}
			binary.LittleEndian.PutUint64(notes[8*i:], record[q.stride-1])
		}
		j.keys.Append(keys[:n*size])
		j.notes.Append(notes)
		j.count += n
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

// fill reads the states from first to end into a queue.
func (j *journal) fill(q *queue, first, end int) {
	q.extend(end)
	for first < end {
		records := q.from(first)
		records = records[:min(len(records), (end-first)*q.stride)]
		j.buffer = j.read(records, q.stride, first, j.buffer)
		notes := make([]uint64, len(records)/q.stride)
		if from := max(first, j.noted); from < first+len(notes) {
			j.notes.Read(mem.Raw(notes[from-first:]), 8*int64(from-j.noted))
		}
		for i, note := range notes {
			records[(i+1)*q.stride-1] = note
		}
		first += len(notes)
	}
}
