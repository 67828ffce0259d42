package serial

import (
	"fmt"
	"slices"
)

func (x *index) recoverable() Answer {
	reason := "no transaction reads from another"
	for e := range x.readsFrom {
		reason = "no transaction commits before one that it read from has committed"
		commit := x.endOf(e.To)
		if !x.endsBefore(e.To, Commit, never) || x.endsBefore(e.From, Commit, commit) {
			continue
		}
		return offence(e, func() string {
			h, when := x.h, "before %s has committed"
			if x.endsBefore(e.From, Abort, commit) {
				when = "although %s has aborted"
			} else if x.endsBefore(e.From, Abort, never) {
				when = "and then %s aborts"
			}
			return fmt.Sprintf("%s reads from %s, but %s commits "+when, h.name(e.To), h.name(e.From), h.txn(e.To), h.txn(e.From))
		})
	}
	return because(Yes, reason)
}

func (x *index) cascadeless() Answer {
	for e := range x.readsFrom {
		if !x.endsBefore(e.From, Commit, e.To) {
			return x.dirtyRead(e)
		}
	}
	return because(Yes, "no transaction reads another's uncommitted write")
}

func (x *index) dirtyRead(e Edge) Answer {
	return offence(e, func() string {
		return fmt.Sprintf("%s reads from %s while %s has not committed", x.h.name(e.To), x.h.name(e.From), x.h.txn(e.From))
	})
}

// strict looks only at each item's latest write: up to the first offence, every
// other transaction that wrote the item has ended.
func (x *index) strict() Answer {
	latest := slices.Repeat([]int{none}, x.items)
	for i, o := range x.ops {
		if o.item == none {
			continue
		}
		e, kind := Edge{latest[o.item], i}, x.h[i].Kind
		switch kind {
		case Write:
			latest[o.item] = i
		case ReadVersion:
			e.From = int(o.sees)
		}
		switch {
		case e.From == none || x.ops[e.From].txn == o.txn:
		case kind == Write && x.endOf(e.From) > i:
			return offence(e, func() string {
				return fmt.Sprintf("%s overwrites %s before %s has committed or aborted", x.h.name(e.To), x.h.name(e.From), x.h.txn(e.From))
			})
		case kind == Read && x.endOf(e.From) > i, kind == ReadVersion && !x.endsBefore(e.From, Commit, i):
			return x.dirtyRead(e)
		}
	}
	return because(Yes, "no transaction reads or overwrites another's uncommitted write")
}
