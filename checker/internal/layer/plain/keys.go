package plain

import (
	"math/bits"
	"sync"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/tables"
)

// keys says what the keys of a space stand for. All of its expanders share it.
type keys struct {
	once      sync.Once
	state     State
	t         *codec.Type
	space     *tables.Space
	base      string // the first initial state, which a mirror's fields are relative to
	flatHomes bool   // only slices of scalars and strings have homes
	foreign   bool   // they are in a form that is not read
	whole     bool   // a key is only the number of a whole state
}

// formTable is the table of a space that says which form its keys have.
const formTable, todaysForm = -101, "3"

func (m *machine) keysOf(space *tables.Space) *keys {
	shared, ok := space.Memo.Load(m.Definition)
	if !ok {
		shared, _ = space.Memo.LoadOrStore(m.Definition, &keys{state: m.State, t: m.Type, space: space, base: m.first()})
	}
	k := shared.(*keys)
	k.once.Do(func() {
		k.whole = bits.UintSize != 64
		if !fromVersion1(space) {
			k.foreign = space.Table(formTable).Intern(todaysForm) != 0
			return
		}
		// A system with renaming has no mirror.
		k.flatHomes, k.whole = true, k.whole || m.prog.Renaming != ""
	})
	if k.foreign {
		guard.Failf("has a checkpoint whose keys are in a form that this version does not read; remove it")
	}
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
