package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/internal/report"
	"mcheck/properties/serial"
)

// A schedule is shown in columns up to this size.
const (
	maxRows    = 1000
	maxColumns = 30
)

// Report is a schedule with the five answers.
type Report struct {
	Schedule
	Answers map[serial.Criterion]serial.Answer

	transactions, committed, aborted, unfinished []int // each ascending

	locks []finding // if the schedule has locks
}

// Judge answers every question about a schedule.
func Judge(s Schedule) *Report {
	r := &Report{Schedule: s, Answers: serial.JudgeAll(s.History)}
	last := map[int]serial.Kind{}
	for _, o := range s.History {
		last[o.Txn] = o.Kind
	}
	for _, s := range r.locking {
		if _, ok := last[s.Txn]; !ok {
			last[s.Txn] = serial.Read
		}
	}
	if r.locking != nil {
		r.locks = judgeLocking(r.locking)
	}
	r.transactions = slices.Sorted(maps.Keys(last))
	for _, txn := range r.transactions {
		switch last[txn] {
		case serial.Commit:
			r.committed = append(r.committed, txn)
		case serial.Abort:
			r.aborted = append(r.aborted, txn)
		default:
			r.unfinished = append(r.unfinished, txn)
		}
	}
	return r
}

// Print shows the schedule in a column per transaction, and then the answers.
func (r *Report) Print(p report.Printer) {
	if max(len(r.History), len(r.locking)) <= maxRows && len(r.transactions) <= maxColumns {
		r.columns(p)
	} else {
		p.Text(report.Plain, fmt.Sprintf("%s of %s: too many to show in columns.",
			words.Count(len(r.History), "operation"), words.Count(len(r.transactions), "transaction")))
	}
	if notes := r.notes(); len(notes) > 0 {
		p.Wrap(report.Plain, "\n"+strings.Join(notes, "\n"))
	}
	p.Line()
	styles := map[serial.Verdict]report.Style{serial.Yes: report.Good, serial.No: report.Bad, serial.Unknown: report.Unsure}
	// A reason that lists the edges of a cycle gets a line for each.
	lines := strings.NewReplacer(": ", ":\n  ", "; ", "\n  ")
	var findings []finding
	for _, c := range serial.Criteria() {
		findings = append(findings, finding{c.String(), r.Answers[c].Verdict, r.Answers[c].Reason()})
	}
	for _, f := range append(findings, r.locks...) {
		p.Line(report.Cell{Text: f.question, Style: report.Bold}, report.Cell{Text: ": "}, report.Cell{Text: f.verdict.String(), Style: styles[f.verdict]})
		p.Indented().Wrap(report.Plain, lines.Replace(f.reason))
	}
}

// columns numbers the operations, and shows the locks between them.
func (r *Report) columns(p report.Printer) {
	steps := r.locking
	if steps == nil {
		for _, o := range r.History {
			steps = append(steps, step{Op: o})
		}
	}
	cells := make([]string, len(steps))
	widths := map[int]int{}
	for i, s := range steps {
		cells[i] = s.String()
		if r.ImpliedCommits && s.is(serial.Commit) {
			cells[i] = "(" + cells[i] + ")"
		}
		widths[s.Txn] = max(widths[s.Txn], words.Width(cells[i]), len(txnName(s.Txn)))
	}
	margin := len(strconv.Itoa(len(r.History)))
	row := func(number string, cell func(txn int) string) {
		line := fmt.Sprintf("%*s", margin, number)
		for _, txn := range r.transactions {
			line += "  " + cell(txn) + strings.Repeat(" ", widths[txn]-words.Width(cell(txn)))
		}
		p.Text(report.Plain, line)
	}
	row("", txnName)
	row("", func(txn int) string { return strings.Repeat("-", widths[txn]) })
	position := 0
	for i, o := range steps {
		number := ""
		if !o.locks() {
			position++
			number = strconv.Itoa(position)
		}
		row(number, func(txn int) string {
			if txn != o.Txn {
				return ""
			}
			return cells[i]
		})
	}
}

// notes say what the answers take for granted.
func (r *Report) notes() []string {
	notes := append([]string{}, r.readings...)
	if r.ImpliedCommits {
		notes = append(notes, "No transaction commits or aborts, so each is taken to commit right after its last operation.")
	}
	if len(r.unfinished) > 0 {
		notes = append(notes, "Left out of serializability as unfinished (no commit or abort): "+txnList(r.unfinished)+".")
	}
	if len(r.aborted) > 0 {
		notes = append(notes, "Left out of serializability as aborted: "+txnList(r.aborted)+".")
	}
	return notes
}

func txnName(txn int) string { return "T" + strconv.Itoa(txn) }

func txnList(txns []int) string {
	var names []string
	for _, txn := range txns[:min(len(txns), maxColumns)] {
		names = append(names, txnName(txn))
	}
	if more := len(txns) - len(names); more > 0 {
		names = append(names, words.Number(more)+" more")
	}
	return words.List(names)
}
