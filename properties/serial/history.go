// Package serial judges histories of transactions: whether they are
// conflict-serializable, view-serializable, recoverable, cascadeless and strict.
//
// A [History] is plain data, so a model can keep one in its state and report
// each operation as it happens. [Criterion.Judge] gives a verdict with its
// reason.
//
// A read sees the latest earlier write of its item by a transaction that has
// not aborted by then, or else the initial value. In a multiversion protocol a
// read names the version that it saw instead: see [History.ReadVersion].
package serial

import (
	"slices"
	"strconv"
	"strings"
)

// Kind says what an operation does.
type Kind uint8

// The kinds of operation.
const (
	Read Kind = iota
	Write
	Commit
	Abort
	ReadVersion // a read that names the version that it saw
)

// Initial is the version of an item that no transaction has written.
const Initial = -1

// Op is one operation of one transaction.
type Op struct {
	Kind    Kind
	Txn     int    // the transaction's number, 0 or more
	Item    string // what is read or written
	Version int    // for ReadVersion: the transaction whose write it saw, or Initial
}

// String writes r1(x), w1(x), c1 or a1. A read that names its version is
// r1(x@2) or r1(x@init).
func (o Op) String() string {
	txn := strconv.Itoa(o.Txn)
	switch {
	case o.Kind == Read:
		return "r" + txn + "(" + o.Item + ")"
	case o.Kind == Write:
		return "w" + txn + "(" + o.Item + ")"
	case o.Kind == Commit:
		return "c" + txn
	case o.Kind == Abort:
		return "a" + txn
	case o.Kind != ReadVersion:
		return "?" + txn
	case o.Version == Initial:
		return "r" + txn + "(" + o.Item + "@init)"
	}
	return "r" + txn + "(" + o.Item + "@" + strconv.Itoa(o.Version) + ")"
}

// History is operations in the order in which they took effect. The zero value
// is the empty history.
type History []Op

// Read reports that a transaction has read an item.
func (h *History) Read(txn int, item string) {
	*h = append(*h, Op{Kind: Read, Txn: txn, Item: item})
}

// ReadVersion reports that a transaction has read the version of an item that
// writer wrote last, or the [Initial] one.
//
// The versions of an item are ordered as their writes are in the history, so a
// protocol that buffers writes reports each one when it installs it. For
// serializability the read counts as if it came straight after the write that
// it saw, which makes the precedence graph the multiversion graph.
func (h *History) ReadVersion(txn int, item string, writer int) {
	*h = append(*h, Op{Kind: ReadVersion, Txn: txn, Item: item, Version: writer})
}

// Write reports that a transaction has written an item.
func (h *History) Write(txn int, item string) {
	*h = append(*h, Op{Kind: Write, Txn: txn, Item: item})
}

// Commit reports that a transaction has committed.
func (h *History) Commit(txn int) { *h = append(*h, Op{Kind: Commit, Txn: txn}) }

// Abort reports that a transaction has aborted. To run again it needs a new
// number, or [History.Erase].
func (h *History) Abort(txn int) { *h = append(*h, Op{Kind: Abort, Txn: txn}) }

// Erase removes a transaction's operations, so that it can start again under
// the same number and a model with restarts stays finite. Erasing a write that
// another transaction has read hides that read's source from every judgement.
func (h *History) Erase(txn int) {
	*h = slices.DeleteFunc(slices.Clone(*h), func(o Op) bool { return o.Txn == txn })
}

// Committed reports whether a transaction has committed.
func (h History) Committed(txn int) bool { return slices.Contains(h, Op{Kind: Commit, Txn: txn}) }

// Aborted reports whether a transaction has aborted.
func (h History) Aborted(txn int) bool { return slices.Contains(h, Op{Kind: Abort, Txn: txn}) }

// String writes the operations with spaces between them.
func (h History) String() string {
	if len(h) == 0 {
		return "empty"
	}
	ops := make([]string, len(h))
	for i, o := range h {
		ops[i] = o.String()
	}
	return strings.Join(ops, " ")
}

// Edge is a pair of operations that puts one transaction before another. Both
// are indexes into the history.
type Edge struct{ From, To int }

// ReadsFrom lists the reads that see another transaction's write, in order, as
// edges from the write to the read. It is empty for an invalid history.
func (h History) ReadsFrom() []Edge {
	x, err := newIndex(h)
	if err != nil {
		return nil
	}
	return slices.Collect(x.readsFrom)
}

// Validate returns an [*Error] for the first operation that cannot happen: one
// that follows the end of its transaction, or names a version that has not been
// written. Every judgement of such a history is Unknown.
func (h History) Validate() error {
	_, err := newIndex(h)
	return err
}

// Error says what is wrong with the operation at Index.
type Error struct {
	Index   int
	Problem string
}

func (e *Error) Error() string { return e.Problem }
