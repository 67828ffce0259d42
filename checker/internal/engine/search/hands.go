package search

import "sync/atomic"

// hands deals chunks to the workers that last wrote them, whose caches still
// hold their buffers. A worker that has run out takes from the others.
type hands []hand

type hand struct {
	chunks []*chunk
	next   atomic.Int64
	_      [96]byte
}

func (hs hands) deal(chunks []*chunk) {
	for i := range hs {
		hs[i].chunks = hs[i].chunks[:0]
		hs[i].next.Store(0)
	}
	for _, c := range chunks {
		hs[c.owner].chunks = append(hs[c.owner].chunks, c)
	}
}

// take must be called once for each chunk that was dealt.
func (hs hands) take(member int) *chunk {
	for i := member; ; i = (i + 1) % len(hs) {
		if h := &hs[i]; h.next.Load() < int64(len(h.chunks)) {
			if at := h.next.Add(1) - 1; at < int64(len(h.chunks)) {
				h.chunks[at].owner = member
				return h.chunks[at]
			}
		}
	}
}

// eachChunk calls job for every chunk, in parallel and in no fixed order.
func (s *search) eachChunk(chunks []*chunk, job func(*chunk)) {
	s.hands.deal(chunks)
	s.crew.each(len(chunks), func(member, _ int) { job(s.hands.take(member)) })
}

// expandInParallel fills the chunks in order, each in whichever buffers its worker has at hand.
func (s *search) expandInParallel(chunks []*chunk) {
	type span struct{ first, parents int }
	spans := make([]span, len(chunks))
	for i, c := range chunks {
		spans[i] = span{c.first, c.parents}
	}
	s.hands.deal(chunks)
	s.crew.each(len(chunks), func(member, i int) {
		c := s.hands.take(member)
		chunks[i], c.first, c.parents = c, spans[i].first, spans[i].parents
		s.expandChunk(member, i)
	})
}
