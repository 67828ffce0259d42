package serial

import (
	"fmt"
	"math"
	"slices"
)

const (
	none  = -1
	never = math.MaxInt32
)

// index is a valid history with its transactions and items numbered densely.
type index struct {
	h       History
	ops     []indexed
	numbers []int   // of each transaction, ascending
	end     []int32 // each transaction's commit or abort, or never
	items   int

	projected *projection // once it has been asked for
}

type indexed struct {
	txn, item int32
	sees      int32 // the write that a read sees, or none
}

func newIndex(h History) (*index, error) {
	x := &index{h: h, ops: make([]indexed, len(h))}
	x.number()
	for i, o := range h {
		end := &x.end[x.ops[i].txn]
		switch {
		case o.Kind > ReadVersion || o.Txn < 0:
			return nil, &Error{i, fmt.Sprintf("%v is not an operation of a transaction numbered 0 or more", o)}
		case *end != never && h[*end].Kind == Commit:
			return nil, &Error{i, fmt.Sprintf("%v comes after T%d has committed", o, o.Txn)}
		case *end != never:
			return nil, &Error{i, fmt.Sprintf("%v comes after T%d has aborted", o, o.Txn)}
		case o.Kind == Commit || o.Kind == Abort:
			*end = int32(i)
		}
	}
	x.resolveReads()
	return x, x.resolveVersions()
}

func (x *index) number() {
	x.numbers = make([]int, len(x.h))
	for i, o := range x.h {
		x.numbers[i] = o.Txn
	}
	slices.Sort(x.numbers)
	x.numbers = slices.Compact(x.numbers)
	x.end = slices.Repeat([]int32{never}, len(x.numbers))
	items := map[string]int32{}
	for i, o := range x.h {
		txn, _ := slices.BinarySearch(x.numbers, o.Txn)
		x.ops[i] = indexed{txn: int32(txn), item: none, sees: none}
		if o.Kind == Commit || o.Kind == Abort {
			continue
		}
		item, known := items[o.Item]
		if !known {
			item = int32(len(items))
			items[o.Item] = item
		}
		x.ops[i].item = item
	}
	x.items = len(items)
}

// resolveReads keeps a stack of writes per item, and pops the aborted ones
// when a read finds them on top.
func (x *index) resolveReads() {
	top := slices.Repeat([]int32{none}, x.items)
	below := make([]int32, len(x.h))
	for i, o := range x.h {
		switch item := x.ops[i].item; o.Kind {
		case Write:
			below[i], top[item] = top[item], int32(i)
		case Read:
			for top[item] != none && x.endsBefore(int(top[item]), Abort, i) {
				top[item] = below[top[item]]
			}
			x.ops[i].sees = top[item]
		}
	}
}

func (x *index) resolveVersions() error {
	if !x.multiversion() {
		return nil
	}
	type version struct {
		txn  int
		item int32
	}
	written := map[version]int32{}
	for i, o := range x.h {
		switch item := x.ops[i].item; {
		case o.Kind == Write:
			written[version{o.Txn, item}] = int32(i)
		case o.Kind == ReadVersion && o.Version != Initial:
			write, ok := written[version{o.Version, item}]
			if !ok {
				return &Error{i, fmt.Sprintf("%v names a version that T%d has not written", o, o.Version)}
			}
			x.ops[i].sees = write
		}
	}
	return nil
}

func (x *index) multiversion() bool {
	return slices.ContainsFunc(x.h, func(o Op) bool { return o.Kind == ReadVersion })
}

// endOf is the commit or abort of an operation's transaction, or never.
func (x *index) endOf(op int) int { return int(x.end[x.ops[op].txn]) }

// endsBefore reports whether op's transaction ends in that way before a position.
func (x *index) endsBefore(op int, how Kind, position int) bool {
	end := x.endOf(op)
	return end < position && x.h[end].Kind == how
}

func (x *index) readsFrom(yield func(Edge) bool) {
	for i, o := range x.ops {
		if o.sees != none && x.ops[o.sees].txn != o.txn && !yield(Edge{int(o.sees), i}) {
			return
		}
	}
}
