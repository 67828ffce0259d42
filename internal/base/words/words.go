// Package words phrases things for people: suggestions, counts, and users'
// text made safe for a terminal or a shell.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Nearest returns the candidate that name is most likely a slip for, or "".
func Nearest(name string, candidates []string) string {
	typed := strings.ToLower(name)
	best, least := "", max(2, len(typed)/3)+1
	for _, candidate := range candidates {
		known := strings.ToLower(candidate)
		if len(typed) > 4*len(known)+8 {
			continue
		}
		d := distance([]rune(typed), []rune(known))
		if len(typed) >= 3 && strings.Contains(known, typed) {
			d = min(d, 2)
		}
		if d < least && d < max(len(typed), len(known)) {
			best, least = candidate, d
		}
	}
	return best
}

func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Unknown is the error for a name that is not among the known ones. It
// suggests the nearest, or else lists them if they are few.
func Unknown(what, name string, known []string) error {
	if near := Nearest(name, known); near != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, near)
	}
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q; there is none to choose from", what, name)
	}
	if len(known) > 16 {
		return fmt.Errorf("unknown %s %q", what, name)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
}

// Number writes n with commas between thousands.
func Number[N ~int | ~int64](n N) string { return Grouped(strconv.FormatInt(int64(n), 10)) }

// Grouped is Number for a number that is already in digits.
func Grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 step" or "2,000 steps".
func Count[N ~int | ~int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "ty"), strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List writes "a", "a and b" or "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Safe escapes whatever would act on a terminal instead of showing on one line.
func Safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Width is the number of terminal columns that safe text takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

// ProseWidth is the number of columns that sentences for a terminal are kept within.
const ProseWidth = 88

// Wrap breaks one line of text between words, into lines that keep its
// indentation and take at most so many columns, unless a single word takes more.
func Wrap(text string, columns int) []string {
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	var lines []string
	line := ""
	for _, word := range strings.SplitAfter(text, " ") {
		if strings.TrimSpace(line) != "" && Width(line+word) > columns {
			lines, line = append(lines, strings.TrimRight(line, " ")), indent
		}
		line += word
	}
	return append(lines, line)
}

// Caret shows the line of text around a byte offset, with a caret under it.
func Caret(text string, offset int) string {
	const context = 60
	show := func(s string) []rune { return []rune(Safe(strings.ReplaceAll(s, "\t", " "))) }
	offset = min(offset, len(text))
	rest, _, _ := strings.Cut(text[offset:], "\n")
	before, after := show(text[strings.LastIndexByte(text[:offset], '\n')+1:offset]), show(rest)
	if len(before) > context {
		before = append([]rune("…"), before[len(before)-context:]...)
	}
	if len(after) > context {
		after = append(after[:context], '…')
	}
	return "  " + string(before) + string(after) + "\n  " + strings.Repeat(" ", Width(string(before))) + "^"
}

// Command joins arguments into one line that a shell splits back into them.
func Command(args ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=,:+@", r)
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		switch {
		case Safe(arg) != arg:
			quoted[i] = "$'" + Safe(strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(arg)) + "'"
		case arg == "" || strings.ContainsFunc(arg, special):
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		default:
			quoted[i] = arg
		}
	}
	return strings.Join(quoted, " ")
}
