package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mcheck/properties/serial"
)

// finding answers one question about a schedule's locks.
type finding struct {
	question string
	verdict  serial.Verdict
	reason   string
}

// holding is one transaction's lock on one item.
type holding struct {
	txn  int
	item string
}

// lockTable follows who holds which locks. Each fault is the first of its kind.
type lockTable struct {
	holders     map[string]map[int]mode
	items       map[int][]string // that each transaction has locked
	lastUnlock  map[holding]int  // by position in the steps
	lastShared  map[holding]int  // the same for an unlock of the shared mode alone
	firstUnlock map[int]step
	finished    map[int]bool

	illegal, late, earlyExclusive, early string
}

// judgeLocking says whether the locking is legal, two-phase, strict and rigorous.
func judgeLocking(steps []step) []finding {
	t := lockTable{
		holders: map[string]map[int]mode{}, items: map[int][]string{}, firstUnlock: map[int]step{},
		lastUnlock: map[holding]int{}, lastShared: map[holding]int{}, finished: map[int]bool{},
	}
	for i, s := range steps {
		if s.action == unlock {
			t.lastUnlock[holding{s.Txn, s.Item}] = i
		}
		if s.action == unlock && s.mode == shared {
			t.lastShared[holding{s.Txn, s.Item}] = i
		}
	}
	for i, s := range steps {
		switch {
		case s.action == lock:
			t.lock(s)
		case s.locks():
			t.unlock(i, s)
		case s.finishes():
			t.finish(i, s.Txn)
		case s.is(serial.Write) && t.holders[s.Item][s.Txn]&exclusive == 0:
			note(&t.illegal, "%v comes while T%d has no exclusive lock on %s", s, s.Txn, s.Item)
		case t.holders[s.Item][s.Txn] == 0:
			note(&t.illegal, "%v comes while T%d has no lock on %s", s, s.Txn, s.Item)
		}
	}
	answer := func(question, fault, otherwise string) finding {
		if fault != "" {
			return finding{question, serial.No, fault}
		}
		return finding{question, serial.Yes, otherwise}
	}
	return []finding{
		answer("legal-locking", t.illegal, "every read and write has its lock, and no two locks conflict"),
		answer("two-phase", t.late, "no transaction takes a lock after it has released one"),
		answer("strict-two-phase", cmp.Or(t.late, t.earlyExclusive), "it is two-phase, and exclusive locks are held until the commit or abort"),
		answer("rigorous-two-phase", cmp.Or(t.late, t.early), "it is two-phase, and all locks are held until the commit or abort"),
	}
}

// note keeps the first fault of a kind.
func note(fault *string, format string, args ...any) {
	if *fault == "" {
		*fault = fmt.Sprintf(format, args...)
	}
}

func (t *lockTable) lock(s step) {
	if t.holders[s.Item] == nil {
		t.holders[s.Item] = map[int]mode{}
	}
	holders := t.holders[s.Item]
	// While the locking is legal, an exclusive lock has no other holder beside it.
	if t.illegal == "" && (s.mode == exclusive || len(holders) == 1) {
		for _, txn := range slices.Sorted(maps.Keys(holders)) {
			if txn != s.Txn && (holders[txn]|s.mode)&exclusive != 0 {
				note(&t.illegal, "%v comes while T%d holds a conflicting lock on %s", s, txn, s.Item)
			}
		}
	}
	if t.finished[s.Txn] {
		note(&t.illegal, "%v comes after T%d has ended", s, s.Txn)
	}
	if released, ok := t.firstUnlock[s.Txn]; ok {
		note(&t.late, "T%d is not two-phase, since %v comes after %v", s.Txn, s, released)
	}
	holders[s.Txn] |= s.mode
	t.items[s.Txn] = append(t.items[s.Txn], s.Item)
}

func (t *lockTable) unlock(i int, s step) {
	held, kept := t.holders[s.Item][s.Txn], mode(0)
	switch {
	case held == 0:
		note(&t.illegal, "%v comes while T%d has no lock on %s", s, s.Txn, s.Item)
		return
	case s.action == downgrade:
		kept = shared
	case s.mode == shared:
		kept = held & exclusive
	case s.mode == exclusive && t.lastShared[holding{s.Txn, s.Item}] > i:
		kept = held & shared
	}
	t.holders[s.Item][s.Txn] = kept
	if kept == 0 {
		delete(t.holders[s.Item], s.Txn)
	}
	if _, ok := t.firstUnlock[s.Txn]; !ok {
		t.firstUnlock[s.Txn] = s
	}
	if !t.finished[s.Txn] {
		note(&t.early, "%v releases a lock before T%d commits or aborts", s, s.Txn)
	}
	if !t.finished[s.Txn] && held&^kept&exclusive != 0 {
		note(&t.earlyExclusive, "%v releases an exclusive lock before T%d commits or aborts", s, s.Txn)
	}
}

// finish releases a transaction's locks, but for those that a later step releases.
func (t *lockTable) finish(i, txn int) {
	t.finished[txn] = true
	for _, item := range t.items[txn] {
		if t.lastUnlock[holding{txn, item}] < i {
			delete(t.holders[item], txn)
		}
	}
}
