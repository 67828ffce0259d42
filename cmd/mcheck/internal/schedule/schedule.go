// Package schedule reads a transaction schedule as people write it, and reports
// what kind of schedule it is.
package schedule

import (
	"errors"
	"fmt"
	"strings"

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
}

// SyntaxError is a fault at a byte offset of the text. Its message shows the
// line, with a caret under the place.
type SyntaxError struct {
	Text    string
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string {
	line := 1 + strings.Count(e.Text[:e.Offset], "\n")
	return fmt.Sprintf("line %d: %s\n%s", line, words.Safe(e.Problem), words.Caret(e.Text, e.Offset))
}

// Parse reads a schedule. Any error is a [*SyntaxError].
func Parse(text string) (Schedule, error) {
	p := parser{scanner: scanner{text: text}, spellings: map[string]string{}}
	if err := p.schedule(); err != nil {
		return Schedule{}, err
	}
	if invalid, ok := errors.AsType[*serial.Error](p.history.Validate()); ok {
		return Schedule{}, p.fault(p.offsets[invalid.Index], "%s", invalid.Problem)
	}
	last := map[int]int{}
	for i, o := range p.history {
		if o.Kind == serial.Commit || o.Kind == serial.Abort {
			return Schedule{History: p.history}, nil
		}
		last[o.Txn] = i
	}
	h := make(serial.History, 0, len(p.history)+len(last))
	for i, o := range p.history {
		if h = append(h, o); last[o.Txn] == i {
			h.Commit(o.Txn)
		}
	}
	return Schedule{History: h, ImpliedCommits: true}, nil
}
