package serial

import "fmt"

// Criterion is a question about a history.
//
// The two kinds of serializability look only at the transactions that commit.
// The other three look at all of them.
type Criterion uint8

const (
	// ConflictSerializable asks for a serial order that keeps every pair of
	// conflicting operations in order. Two operations conflict if they are of
	// different transactions and on one item, and one of them is a write.
	ConflictSerializable Criterion = iota
	// ViewSerializable asks for a serial order in which every read sees the same
	// write and every item has the same last write. That is NP-complete, so the
	// answer is Unknown past [MaxViewTransactions] or [MaxViewSteps].
	ViewSerializable
	// Recoverable asks that a transaction commits only after those it read from.
	Recoverable
	// Cascadeless asks that no transaction reads another's uncommitted write.
	Cascadeless
	// Strict asks that no transaction reads or overwrites another's write until
	// that one has committed or aborted.
	Strict
)

// Criteria lists all five.
func Criteria() []Criterion {
	return []Criterion{ConflictSerializable, ViewSerializable, Recoverable, Cascadeless, Strict}
}

// String is the criterion's name, such as "conflict-serializable".
func (c Criterion) String() string {
	return [...]string{"conflict-serializable", "view-serializable", "recoverable", "cascadeless", "strict"}[c]
}

// Verdict is Yes, No or Unknown.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Yes
	No
)

func (v Verdict) String() string { return [...]string{"unknown", "yes", "no"}[v] }

// Answer is a verdict with its evidence. It refers to the history, which must
// not change while the answer is in use.
type Answer struct {
	Verdict Verdict

	// Order is an equivalent serial order of the committed transactions, if the
	// history is serializable.
	Order []int

	// Cycle is a ring of transactions of which each must come before the next.
	// For ConflictSerializable it is a shortest cycle of the precedence graph,
	// unless the graph is so large and tangled that the reason says otherwise.
	Cycle []Edge

	// Offence is the write and the later read or write that make the verdict
	// No, where there is such a pair and no cycle.
	Offence *Edge

	reason func() string
}

// Reason explains the verdict in a sentence.
func (a Answer) Reason() string {
	if a.reason == nil {
		return ""
	}
	return a.reason()
}

// String is the verdict and its reason.
func (a Answer) String() string { return fmt.Sprintf("%v: %s", a.Verdict, a.Reason()) }

// Judge answers the question for a history. Apart from the bounded search of
// the view test, time and memory grow about linearly with its length.
func (c Criterion) Judge(h History) Answer {
	x, err := newIndex(h)
	if err != nil {
		return invalid(err)
	}
	return x.judge(c)
}

// JudgeAll answers all five questions, and does the work that they share once.
func JudgeAll(h History) map[Criterion]Answer {
	answers := map[Criterion]Answer{}
	x, err := newIndex(h)
	for _, c := range Criteria() {
		if err != nil {
			answers[c] = invalid(err)
		} else {
			answers[c] = x.judge(c)
		}
	}
	return answers
}

func invalid(err error) Answer { return because(Unknown, "the history is not valid: "+err.Error()) }

func (x *index) judge(c Criterion) Answer {
	switch c {
	case ConflictSerializable:
		return x.conflictSerializable()
	case ViewSerializable:
		return x.viewSerializable(MaxViewSteps)
	case Recoverable:
		return x.recoverable()
	case Cascadeless:
		return x.cascadeless()
	case Strict:
		return x.strict()
	}
	return Answer{}
}
