package store

import (
	"math"
	"slices"

	"mcheck/checker/internal/mem"
)

const (
	maxLoad = 0.85
	growth  = 1.5
	// logBytes is the size of a reference into a shard's log.
	logBytes = 5
)

// grow gives a shard its next size. The shards' sizes are staggered, so that
// they take turns to grow and the set's memory rises smoothly.
func (s *Set) grow(sh *shard, number int) {
	if sh.pages == nil {
		s.rebuild(sh, &s.format, &s.format, s.firstExtent(number), false)
		return
	}
	pages := 1
	for size := math.Pow(growth, float64(number*197%Shards)/Shards); sh.perPage != nurseryBuckets && pages <= len(sh.pages)+len(sh.pages)/4; size *= growth {
		pages = int(size)
	}
	if len(sh.pages) == 2 {
		pages = 3 // rounding would double some, which is too much of a small set
	}
	s.rebuild(sh, &s.format, &s.format, s.extentOf(&s.format, pages), false)
}

func (s *Set) extentOf(f *format, pages int) extent {
	e := extent{make([]*mem.Page, pages), f.perPage}
	for i := range e.pages {
		e.pages[i] = s.pool.Get()
	}
	return e
}

// rebuild moves a shard's keys to a new extent, from one format to another.
func (s *Set) rebuild(sh *shard, from, to *format, e extent, toLog bool) {
	pages := e.pages
	for _, old := range sh.pages {
		for index := range sh.perPage {
			source := from.bucket(old, index)
			sourceTags := tags(source)
			for i := range used(sourceTags) {
				slot := from.slot(i)
				middle, high := from.middle(source, slot), from.high(source, slot)
				if toLog {
					high = sh.log.add([]uint64{high})
				}
				page, index := e.place(middle)
				b := to.bucket(pages[page], index)
				for used(tags(b)) == slots {
					page, index = e.next(page, index)
					b = to.bucket(pages[page], index)
				}
				at := used(tags(b))
				to.put(b, at, tags(b), sourceTags>>(8*i&63)&0xff, middle, high)
				if to.numbered {
					to.putID(b, at, from.id(source, slot))
				}
			}
		}
	}
	sh.release(s.pool)
	sh.extent, sh.limit = e, e.capacity()
}

// Widen makes room for keys of so many bits. each must call its argument once
// for every shard, and may do so in parallel.
func (s *Set) Widen(bits int, each func(func(shard int))) {
	highBytes, toLog := max(0, (bits-64+7)/8), bits > 128
	if s.wide || highBytes <= int(s.highBytes) {
		return
	}
	if toLog {
		highBytes = logBytes
	}
	to := newFormat(highBytes, s.numbered)
	each(func(number int) {
		if sh := &s.shards[number]; sh.perPage == nurseryBuckets {
			s.rebuild(sh, &s.format, &to, to.firstExtent(number), toLog)
		} else if sh.pages != nil {
			// Aim at the middle of a shard's range of loads, but never shrink.
			load := maxLoad / (1.1 + 0.3*float64(number%16)/16)
			needed := int(float64(sh.count)/load/float64(to.perPage*slots)) + 1
			s.rebuild(sh, &s.format, &to, s.extentOf(&to, max(len(sh.pages), needed)), toLog)
		}
	})
	s.format, s.wide = to, toLog
}

// wordLog holds the words after the first of each wide key. A record's width
// is that of its block, so that it needs no length of its own.
type wordLog struct {
	blocks []logBlock
}

type logBlock struct {
	words []uint64
	width int
}

const blockBits = 10

func (l *wordLog) add(words []uint64) uint64 {
	last := len(l.blocks) - 1
	if last < 0 || l.blocks[last].width != len(words) || len(l.blocks[last].words) == cap(l.blocks[last].words) {
		records := 1 << min(2+len(l.blocks)/2, blockBits)
		l.blocks = append(l.blocks, logBlock{make([]uint64, 0, records*len(words)), len(words)})
		last++
	}
	block := &l.blocks[last]
	record := len(block.words) / len(words)
	block.words = append(block.words, words...)
	return uint64(last<<blockBits | record)
}

func (l *wordLog) at(reference uint64) []uint64 {
	block := &l.blocks[reference>>blockBits]
	return block.words[int(reference&(1<<blockBits-1))*block.width:][:block.width]
}

// equal compares a record with words that may have grown longer since.
func (l *wordLog) equal(reference uint64, words []uint64) bool {
	stored := l.at(reference)
	return slices.Equal(stored, words[:len(stored)]) && !slices.ContainsFunc(words[len(stored):], func(w uint64) bool { return w != 0 })
}
