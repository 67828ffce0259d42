package search

import (
	"encoding/binary"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// An origin is a state whose steps made a dynamic type or a sentinel for the first time. A process can
// decode only those that it has made itself, and a reduction tries out messages from all over the search.
// So other ranks, and a run that resumes, take the steps of each origin too, or they would reduce less.

// originsTable is the table of a space that holds the keys of origins, each after those that it depends on.
const originsTable = -102

// notingOrigins returns a program whose expanders note origins in their space.
func notingOrigins(prog *model.Program) *model.Program {
	noting := *prog
	noting.NewExpander = func(space *tables.Space, cursor *guard.Cursor, words int) model.Expander {
		return &originNoter{Expander: prog.NewExpander(space, cursor, words), space: space}
	}
	return &noting
}

type originNoter struct {
	model.Expander
	space *tables.Space
	key   []uint64
}

func (n *originNoter) Load(key []uint64) {
	n.key = append(n.key[:0], key...)
	n.Expander.Load(key)
}

func (n *originNoter) Expand(sleep uint64, out *model.Out) bool {
	defer n.noteIfOrigin(codec.Met()) // also if keys prove too narrow, after which nothing is new
	return n.Expander.Expand(sleep, out)
}

func (n *originNoter) noteIfOrigin(metBefore int64) {
	if codec.Met() == metBefore {
		return
	}
	bytes, _ := binary.Append(nil, binary.LittleEndian, n.key) // words always have a size
	n.space.Table(originsTable).Intern(strings.TrimRight(string(bytes), "\x00"))
}

// visitOrigins takes the steps of the origins that have been noted since the last call. No worker may be running.
func (s *search) visitOrigins() {
	for table := s.workers.space.Table(originsTable); s.origins < table.Len(); s.origins++ {
		// A fault is for the search to report, when it comes to that state.
		_ = s.retracing(func() {
			key, out := make([]uint64, s.finder.words), s.workers.newOut(true)
			for i, b := range []byte(table.Value(uint32(s.origins))) {
				key[i/8] |= uint64(b) << (i % 8 * 8)
			}
			s.finder.expander.Load(key)
			s.finder.expander.Expand(0, &out)
		})
	}
}
