package plain

import (
	"math/bits"
	"sync"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/tables"
)

// keys says what the keys of a space stand for. All of its expanders share it.
type keys struct {
	once    sync.Once
	state   State
	t       *codec.Type
	space   *tables.Space
	base    string // the first initial state, which a mirror's fields are relative to
	nesting int    // how many slices deep a home may go
	whole   bool   // a key is only the number of a whole state
}

const deepestHome = 4

// formTable is the table of a space that says that its keys have today's form.
const formTable = -101

func (m *machine) keysOf(space *tables.Space) *keys {
	shared, ok := space.Memo.Load(m.Definition)
	if !ok {
		shared, _ = space.Memo.LoadOrStore(m.Definition, &keys{state: m.State, t: m.Type, space: space, base: m.first()})
	}
	k := shared.(*keys)
	k.once.Do(func() {
		k.nesting, k.whole = deepestHome, bits.UintSize != 64
		if !fromVersion1(space) {
			space.Table(formTable).Intern("2")
			return
		}
		// Its homes do not nest, and a system with renaming has no mirror.
		k.nesting, k.whole = 1, k.whole || m.prog.Renaming != ""
	})
	layer.KeepFacts(m.Type.Scope(), space)
	return k
}

// fromVersion1 reports whether a space was read from a checkpoint of that version.
func fromVersion1(space *tables.Space) bool {
	used := space.Layout.Bits() > 0
	for field, table := range space.Tables() {
		used = used || field >= 0 && table.Len() > 0
	}
	return used && space.Table(formTable).Len() == 0
}
