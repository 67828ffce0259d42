package cuts

import (
	"cmp"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mcheck/internal/base/words"
)

// The two usual layouts, as ShiViz writes them.
const (
	clockFirst = `(?<host>\S*) (?<clock>{.*})\n(?<event>.*)`
	textFirst  = `(?<event>.*)\n(?<host>\S*) (?<clock>{.*})`
)

// timestamped is GoVector's layout when it is told to use timestamps.
const timestamped = `(?<timestamp>\d+) ` + clockFirst

func isTimestamped(line string) bool {
	stamp, rest, _ := strings.Cut(line, " ")
	return stamp != "" && strings.Trim(stamp, "0123456789") == "" && !isClockLine(line) && isClockLine(rest)
}

// span is part of a log, with the line on which it starts.
type span struct {
	text string
	line int
}

// cutLine returns the first line, trimmed, and what follows it.
func (s span) cutLine() (string, span) {
	line, rest, _ := strings.Cut(s.text, "\n")
	return strings.TrimSpace(line), span{rest, s.line + 1}
}

// from returns what follows an offset.
func (s span) from(offset int) span {
	return span{s.text[offset:], s.line + strings.Count(s.text[:offset], "\n")}
}

// skipBlank drops the blank lines at the start.
func (s span) skipBlank() span {
	for s.text != "" {
		line, rest := s.cutLine()
		if line != "" {
			break
		}
		s = rest
	}
	return s
}

// firstEventLine returns the first line that is not blank, a banner, or the time that GoVector writes before one.
func (s span) firstEventLine() (line string) {
	for s.text != "" && (strings.Trim(line, "0123456789") == "" || isBanner(line)) {
		line, s = s.cutLine()
	}
	return line
}

// record is the text of one event, with the line that its clock is on.
type record struct {
	line              int
	host, clock, text string
}

// layout says how events are written.
type layout struct {
	source    string         // the event pattern, or "" if the log does not give it
	pattern   *pattern       // nil for the usual layouts
	separator *regexp.Regexp // between executions; may be nil
	blank     bool           // the log's first line is blank
}

func hasGroup(line string) bool {
	return strings.Contains(line, "(?<") || strings.Contains(line, "(?P<")
}

// isPattern tells an event pattern, even a faulty one, from a separator or an event.
func isPattern(line string) bool {
	named := func(group string) bool { return strings.Contains(line, "<"+group+">") }
	return hasGroup(line) && slices.ContainsFunc(groups[:], named) && !isClockLine(line)
}

// readHeader takes the event pattern and the separator off the log, if it has them.
func readHeader(whole span, override string) (form layout, body span, err error) {
	body = whole
	start, hasHeader := body.skipBlank(), false
	form.blank = start.line > whole.line
	if first, rest := start.cutLine(); isPattern(first) {
		form.source, body, hasHeader = first, rest, true
	} else if isTimestamped(start.firstEventLine()) {
		form.source = timestamped
	} else if start.line == whole.line+1 { // a blank first line stands for a pattern
		body, hasHeader = start, true
	}
	form.source = strings.ReplaceAll(cmp.Or(override, form.source), "(?P<", "(?<")
	if form.source != "" && form.source != clockFirst && form.source != textFirst {
		form.pattern, err = compilePattern(form.source)
		if err != nil && override != "" {
			return form, body, errors.New("--regex: " + words.Safe(err.Error()))
		} else if err != nil {
			return form, body, errorAt(start.line, "%v", err)
		}
	}
	// A log that was typed often lacks the second line of its header.
	second, rest := body.cutLine()
	if !hasHeader || second == "" || isBanner(second) || !hasGroup(second) && form.startsWithEvent(body) {
		return form, body, nil
	}
	form.separator, err = compileLines(second)
	if err != nil {
		return form, body, errorAt(body.line, "the separator of executions: %v", err)
	}
	return form, rest, nil
}

func (f layout) startsWithEvent(s span) bool {
	if f.pattern != nil {
		m := f.pattern.find(s.text)
		return m != nil && m[0] == 0
	}
	first, rest := s.cutLine()
	second, _ := rest.cutLine()
	return isClockLine(first) || f.source != clockFirst && isClockLine(second)
}

// records yields the events in s, and tallies the lines that belong to none.
func (f layout) records(s span, skipped *lineTally) iter.Seq[record] {
	switch {
	case f.pattern != nil:
		return f.pattern.records(s, skipped)
	case f.source == "" && onlyClocks(s):
		return clockRecords(s)
	case f.source == textFirst, f.source == "" && f.textComesFirst(s):
		return textFirstRecords(s, skipped)
	}
	return clockFirstRecords(s, skipped)
}

// textComesFirst picks the layout of a log that gives no pattern. Text comes
// first if the log starts with text, and has a blank header or ends with a clock.
func (f layout) textComesFirst(s span) bool {
	first, _ := s.skipBlank().cutLine()
	text := strings.TrimRightFunc(s.text, unicode.IsSpace)
	last := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	_, _, startsWithClock := findClock(first)
	_, _, endsWithClock := findClock(last)
	return !isClockLine(first) && (f.blank && !isBanner(first) || isClockLine(last) || endsWithClock && !startsWithClock)
}

func (f layout) nothingMatches(s span, first int) error {
	s = s.skipBlank()
	if s.text == "" {
		return errorAt(max(first, s.line-1), "the log ends without any event")
	}
	if f.pattern != nil {
		return errorAt(s.line, "nothing from here on matches the pattern %s", f.source)
	}
	return errorAt(s.line, `nothing from here on matches an event: a line such as p0 {"p0":1}, then a line of text; for another layout, give --regex`)
}
