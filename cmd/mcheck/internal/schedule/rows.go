package schedule

import (
	"slices"
	"strings"
)

// placed is a step with its place across the page.
type placed struct {
	step
	row, left, right int
	apart            bool // it is set apart from the step before it in its row
}

// cellWidth stands for the width of a cell between delimiters.
const cellWidth = 10

// staggered puts the steps in order from left to right, if each transaction has
// a row and the rows leave room for each other's steps. Lines that do not look
// like that keep their order, and those that half do are refused.
func (p *parser) staggered() error {
	rows := p.rows()
	if len(rows) < 2 {
		return nil
	}
	seen, repeated := map[int]bool{}, false
	for _, row := range rows {
		repeated = repeated || seen[row[0].Txn]
		seen[row[0].Txn] = true
	}
	headed := !slices.ContainsFunc(rows, func(row []placed) bool { return row[0].naming != labelled })
	listed := headed && slices.ContainsFunc(p.steps, func(s step) bool { return s.naming == inherited })
	steps := slices.Concat(rows...)
	slices.SortStableFunc(steps, func(a, b placed) int { return a.left - b.left })
	clash := firstClash(steps)
	switch {
	case clash < 0 && !repeated && (headed || interleaved(rows)):
		for i, s := range steps {
			p.steps[i] = s.step
		}
		p.notes = append(p.notes, "Each transaction has a row, so time runs from left to right.")
	case interleaved(rows), listed && !repeated:
		return p.fault(steps[max(clash, 0)].from,
			"the order of these rows is not clear; give each transaction one row and each step a column of its own, or write the steps on one line, as in r1(x) w2(x)")
	}
	return nil
}

// rows returns the steps of each line, or nothing if a line has two transactions.
func (p *parser) rows() (rows [][]placed) {
	var lines []span
	for i, s := range p.steps {
		switch {
		case s.Txn == unnumbered:
			return nil
		case i == 0 || s.from > lines[len(lines)-1].to:
			lines = append(lines, lineAt(p.text, s.from))
		case s.Txn != p.steps[i-1].Txn:
			return nil
		}
	}
	if len(lines) < 2 || len(lines) == len(p.steps) && p.steps[0].naming != labelled {
		return nil
	}
	delimiter, steps := p.rowDelimiter(lines), p.steps
	for n, line := range lines {
		var row []placed
		column, at, parts := 0, line.from, cells(p.text, line, delimiter)
		reach := func(offset int) int {
			for _, r := range p.text[at:offset] {
				column = advance(column, r)
			}
			at = offset
			return column
		}
		for ; len(steps) > 0 && steps[0].from < line.to; steps = steps[1:] {
			s := placed{step: steps[0], row: n}
			if delimiter == spaces {
				s.apart = strings.Contains(p.text[at:s.from], "   ") || strings.Contains(p.text[at:s.from], "\t")
				s.left = reach(s.from)
				s.right = reach(s.to)
			} else {
				for len(parts) > 1 && parts[0].to <= s.from {
					parts = parts[1:]
				}
				s.left, s.right = parts[0].left*cellWidth, parts[0].right*cellWidth
				s.apart = len(row) > 0 && s.left > row[len(row)-1].right
			}
			row = append(row, s)
		}
		rows = append(rows, row)
	}
	return rows
}

// rowDelimiter returns the delimiter that follows the label of every line, as
// in "| T1 |" or "T1,".
func (p *parser) rowDelimiter(lines []span) rune {
	for _, delimiter := range delimiters {
		lacks := func(line span) bool {
			parts := cells(p.text, line, delimiter)
			return len(parts) < 2 || transaction(p.text, parts[0]) == unnumbered
		}
		if strings.ContainsRune(p.text[lines[0].from:lines[0].to], delimiter) && !slices.ContainsFunc(lines, lacks) {
			return delimiter
		}
	}
	return spaces
}

// firstClash returns a step that stands under or over one of another row, or -1. One character of overlap is let pass.
func firstClash(sorted []placed) int {
	furthest := sorted[0]
	for i, s := range sorted {
		if s.row != furthest.row && furthest.right-s.left > 1 {
			return i
		}
		if s.right > furthest.right {
			furthest = s
		}
	}
	return -1
}

// interleaved reports whether a row leaves a gap between two steps, and the middle of another transaction's step is there.
func interleaved(rows [][]placed) bool {
	const nearby = maxColumns
	for n, row := range rows {
		for i := 1; i < len(row); i++ {
			from, to := row[i-1].right, row[i].left
			if !row[i].apart {
				continue
			}
			for _, other := range rows[max(0, n-nearby):min(len(rows), n+nearby)] {
				k, _ := slices.BinarySearchFunc(other, from, func(s placed, at int) int { return (s.left+s.right)/2 - at })
				if k < len(other) && other[k].Txn != row[0].Txn && (other[k].left+other[k].right)/2 < to {
					return true
				}
			}
		}
	}
	return false
}
