// Package schedule reads a transaction schedule as people write it, and reports
// what kind of schedule it is.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mcheck/internal/base/words"
	"mcheck/properties/serial"
)

// MaxBytes is the size of the largest schedule file.
const MaxBytes = 64 << 20

// Schedule is a valid history with at least one operation.
type Schedule struct {
	History serial.History
	// ImpliedCommits says that the text had no commit and no abort, so that
	// History has a commit added after each transaction's last operation.
	ImpliedCommits bool

	readings []string // how the text was understood, where that is not plain
	locking  []step   // the operations and the locks, if there are any
}

// SyntaxError is a fault at a byte offset of the text. Its message shows the
// line, with a caret under the place.
type SyntaxError struct {
	Text    string
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d: %s\n%s", lineNumber(e.Text, e.Offset), words.Safe(e.Problem), words.Caret(e.Text, e.Offset))
}

func lineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// Parse reads a schedule. Any error is a [*SyntaxError].
func Parse(text string) (Schedule, error) {
	p := parser{scanner: scanner{text: text}, spellings: map[string]string{}, assigned: map[string]bool{}}
	for _, pass := range []func() error{p.layout, p.checkComputation, p.checkUnlocks, p.complete, p.numberedVersions, p.validate, p.valuedVersions} {
		if fault, ok := errors.AsType[*SyntaxError](pass()); ok {
			fault.Text = text // and not just a cell of it
			return Schedule{}, fault
		}
	}
	p.noteInitialNames()
	s := Schedule{History: history(p.steps), ImpliedCommits: p.impliedCommits, readings: p.notes}
	if len(p.steps) > len(s.History) {
		s.locking = p.steps
	}
	return s, nil
}

// layout reads the steps, in the order in which they run.
func (p *parser) layout() error {
	if t, found := findTable(p.text); found {
		return p.columns(t)
	}
	if err := p.sequence(unnumbered); err != nil {
		return err
	}
	return p.staggered()
}

// checkUnlocks refuses a ul that releases nothing, since some books mean an update lock by it.
func (p *parser) checkUnlocks() error {
	locked := map[holding]bool{}
	for _, s := range p.steps {
		if s.action == lock {
			locked[holding{s.Txn, s.Item}] = true
		} else if strings.EqualFold(s.word, "ul") && !locked[holding{s.Txn, s.Item}] {
			return p.fault(s.from, "%v unlocks an item that T%d has not locked; if it is an update lock, only shared and exclusive locks can be judged", s, s.Txn)
		}
	}
	return nil
}

// complete leaves only operations and locks, and adds the operations that the text implies.
func (p *parser) complete() error {
	steps := slices.DeleteFunc(p.steps, func(s step) bool { return s.action == begin || s.action == compute })
	onlyLocks := !slices.ContainsFunc(steps, func(s step) bool { return s.reads() || s.is(serial.Write) }) && slices.ContainsFunc(steps, step.locks)
	if onlyLocks {
		p.notes = append(p.notes, "Nothing is read or written, so a shared lock is taken to read its item, and an exclusive lock to write it.")
	}
	last, finished := map[int]int{}, map[int]bool{}
	for i, s := range steps {
		if s.action != unlock {
			last[s.Txn] = i
		}
		if s.finishes() {
			finished[s.Txn] = true
		}
	}
	p.impliedCommits, p.steps = len(finished) == 0, make([]step, 0, len(steps)+len(last))
	for i, s := range steps {
		imply := func(kind serial.Kind, item string) {
			p.steps = append(p.steps, step{Op: serial.Op{Kind: kind, Txn: s.Txn, Item: item}, span: s.span})
		}
		if s.action != end {
			p.steps = append(p.steps, s)
		}
		if onlyLocks && s.action == lock {
			imply(map[mode]serial.Kind{shared: serial.Read, exclusive: serial.Write}[s.mode], s.Item)
		}
		if at, ok := last[s.Txn]; ok && at == i && p.impliedCommits || s.action == end && !finished[s.Txn] {
			imply(serial.Commit, "")
		}
	}
	if !slices.ContainsFunc(p.steps, func(s step) bool { return s.action == operate }) {
		return p.fault(len(strings.TrimRightFunc(p.text, unicode.IsSpace)), "the schedule is empty; write operations such as r1(x) w2(x) c1 c2")
	}
	nameInitial(p.steps)
	return nil
}

func (p *parser) validate() error {
	invalid, ok := errors.AsType[*serial.Error](history(p.steps).Validate())
	if !ok {
		return nil
	}
	operations := slices.DeleteFunc(p.steps, step.locks)
	return p.fault(operations[invalid.Index].from, "%s", invalid.Problem)
}

func history(steps []step) serial.History {
	h := make(serial.History, 0, len(steps))
	for _, s := range steps {
		if s.action == operate {
			h = append(h, s.Op)
		}
	}
	return h
}
