package schedule

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mcheck/internal/base/lazy"
	"mcheck/internal/base/words"
	"mcheck/properties/serial"
)

// A table's header is among this many first lines, and no longer than this many bytes.
const headerLines, maxHeaderBytes = 20, 1 << 16

// delimiters may stand between the cells of a line, and so may runs of spaces.
const delimiters, spaces = "|│&\t;,", ' '

// cell is a part of a line that is not blank.
type cell struct {
	span
	left, right int // its place: columns on the screen, or between delimiters its number and the next
}

// cells splits a line at a delimiter, outside brackets.
func cells(text string, line span, delimiter rune) (all []cell) {
	column, depth, open := 0, 0, false
	for i, r := range text[line.from:line.to] {
		at := line.from + i
		width := 0
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth = max(0, depth-1)
		case r == '#' && depth == 0 && delimiter == spaces:
			return all
		}
		if delimiter == spaces {
			width = advance(column, r) - column
		}
		switch {
		case delimiter != spaces && r == delimiter && depth == 0:
			column, open = column+1, false
		case isBlank(r):
			open = open && (delimiter != spaces || depth > 0 || r != '\t' && at == all[len(all)-1].to)
		case open:
			all[len(all)-1].to, all[len(all)-1].right = at+runeLength(text[at:]), column+max(1, width)
		default:
			all, open = append(all, cell{span{at, at + runeLength(text[at:])}, column, column + max(1, width)}), true
		}
		column += width
	}
	return all
}

// advance returns the column on the screen after a character.
func advance(column int, r rune) int {
	if r == '\t' {
		return column + 8 - column%8
	}
	return column + words.Width(string(r))
}

func runeLength(text string) int {
	_, size := (&scanner{text: text}).peek()
	return size
}

func lineAt(text string, offset int) span {
	rest, _, _ := strings.Cut(text[offset:], "\n")
	return span{strings.LastIndexByte(text[:offset], '\n') + 1, offset + len(rest)}
}

// table has a column for each transaction, and perhaps others.
type table struct {
	header    span
	delimiter rune
	columns   []cell
	owners    []int // of each column; unnumbered if it is no transaction's
}

// transaction returns the number of the transaction that a cell names, and nothing else.
func transaction(text string, c cell) int {
	s := scanner{text[:c.to], c.from}
	s.gap()
	txn, _ := s.label()
	s.gap()
	if s.at < c.to {
		return unnumbered
	}
	return txn
}

// findTable looks for a header that names transactions.
func findTable(text string) (table, bool) {
	for n, from := 0, 0; n < headerLines && from < len(text); n++ {
		line := lineAt(text, from)
		from = min(line.to+1, len(text))
		if line.to-line.from > maxHeaderBytes || strings.HasPrefix(strings.TrimSpace(text[line.from:line.to]), "#") {
			continue
		}
		for _, delimiter := range delimiters + string(spaces) {
			if t, ok := readHeader(text, line, delimiter); ok {
				return t, true
			}
		}
	}
	return table{}, false
}

func readHeader(text string, line span, delimiter rune) (table, bool) {
	t := table{header: line, delimiter: delimiter, columns: cells(text, line, delimiter)}
	named := 0
	for i, c := range t.columns {
		txn := transaction(text, c)
		if txn != unnumbered {
			named++
		} else if (scanner{text[:c.to], c.from}).atOperation() {
			return t, false
		}
		if delimiter == '\t' && i > 0 && c.left != t.columns[i-1].right { // the tabs only line things up
			return t, false
		}
		t.owners = append(t.owners, txn)
	}
	below := scanner{text, line.to}
	ruled := strings.Contains(below.run(func(r rune) bool { return !unicode.IsLetter(r) }), "--")
	_, rows := below.label() // the header counts time, and each transaction has a row
	return t, !rows && (named > 1 || named == 1 && ruled && len(t.columns) == 1)
}

// column returns the column that a cell is in, or -1 if that is not clear.
func (t table) column(c cell) int {
	if i := slices.IndexFunc(t.columns, func(h cell) bool { return h.left == c.left }); i >= 0 || t.delimiter != spaces {
		return i
	}
	distance := func(h cell) int { return max(0, h.left-c.right+1, c.left-h.right+1) }
	nearest := slices.MinFunc(t.columns, func(a, b cell) int { return distance(a) - distance(b) })
	if slices.ContainsFunc(t.columns, func(h cell) bool { return h != nearest && distance(h) <= 2*distance(nearest) }) {
		return -1
	}
	return slices.Index(t.columns, nearest)
}

// columns reads a table, from the top down.
func (p *parser) columns(t table) error {
	text := p.text
	defer func() { p.text = text }()
	p.text = text[:t.header.from]
	if err := p.sequence(unnumbered); err != nil {
		return err
	}
	body := text
	if answers := strings.Index(text[t.header.to:], "\n"+serial.ConflictSerializable.String()+": "); answers >= 0 { // a whole report
		rows, _, _ := strings.Cut(text[t.header.to:][:answers], "\n\n")
		body = text[:t.header.to+len(rows)]
	}
	for line := t.header; line.to < len(body); {
		line = lineAt(body, line.to+1)
		if content := body[line.from:line.to]; rule().MatchString(content) || strings.HasPrefix(strings.TrimSpace(content), "#") {
			continue
		}
		p.text = text
		if err := p.row(t, line); err != nil {
			return err
		}
	}
	return nil
}

// margin matches a row's number or time.
var margin = lazy.Regexp(`^(?:\d+[.):]?|t_?[\d₀-₉]+:?)(?:\s+|$)`)

func (p *parser) row(t table, line span) error {
	text, first := p.text, len(p.steps)
	for i, c := range cells(text, line, t.delimiter) {
		if number := margin().FindString(text[c.from:c.to]); i == 0 && number != "" {
			p.text, p.at = text[:c.from+len(number)], c.from
			if _, err := p.ordinal(true); err != nil {
				return err
			}
			c.from += len(number)
			if t.delimiter == spaces {
				c.left += words.Width(number)
			}
		}
		p.text, p.at = text[:c.to], c.from
		p.gap()
		switch column := t.column(c); {
		case p.at == c.to:
		case column < 0:
			return p.fault(p.at, "it is not clear which transaction's column this is in; put it under the transaction's name")
		case t.owners[column] != unnumbered:
			if err := p.sequence(t.owners[column]); err != nil {
				return err
			}
		case p.atOperation():
			return p.fault(p.at, "this operation is in a column whose heading is no transaction, such as T1")
		}
	}
	return p.checkSimultaneous(p.steps[first:])
}

// checkSimultaneous looks at steps that a table puts at one time. They are
// taken in the order written, unless they conflict.
func (p *parser) checkSimultaneous(steps []step) error {
	const note = "Steps of different transactions in one row are taken from left to right"
	effective := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.action == begin || s.action == compute })
	first := map[string]step{} // on each item; a write, if there is one
	for _, s := range effective {
		other, met := first[s.Item]
		if met && s.Item != "" && other.Txn != s.Txn && (!s.reads() || !other.reads()) {
			return p.fault(s.from, "%v and %v are in one row, so their order is not clear; give each a row of its own", other, s)
		}
		if !met || !s.reads() {
			first[s.Item] = s
		}
		if s.Txn != effective[0].Txn && !slices.ContainsFunc(p.notes, func(n string) bool { return strings.HasPrefix(n, note) }) {
			p.notes = append(p.notes, fmt.Sprintf("%s, as on line %d.", note, lineNumber(p.text, s.from)))
		}
	}
	return nil
}
