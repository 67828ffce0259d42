package cuts

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// splitClockLine splits a trimmed line of the form `host {...}`.
func splitClockLine(line string) (host, clock string, ok bool) {
	space := strings.IndexFunc(line, unicode.IsSpace)
	if space < 0 {
		return "", "", false
	}
	clock = strings.TrimSpace(line[space:])
	return line[:space], clock, strings.HasPrefix(clock, "{") && strings.HasSuffix(clock, "}")
}

// isClockLine is stricter than splitClockLine: the clock must count its own host.
func isClockLine(line string) bool {
	host, clock, ok := splitClockLine(line)
	return ok && countsHost(clock, host)
}

// findClock finds a host and its clock at the end of a line, after any prefix, as ShiViz does.
func findClock(line string) (host, clock string, ok bool) {
	open := strings.LastIndex(line, " {")
	if open < 0 {
		return "", "", false
	}
	before := strings.TrimSpace(line[:open])
	host, clock = before[strings.LastIndexAny(before, " \t")+1:], line[open+1:]
	return host, clock, countsHost(clock, host)
}

func countsHost(clock, host string) bool {
	counts, err := parseClock(nil, clock)
	return err == nil && slices.ContainsFunc(counts, func(c namedCount) bool { return c.host == host })
}

// onlyClocks reports whether every line is a clock line, and none quotes another.
func onlyClocks(s span) bool {
	seen := map[string]bool{}
	for s = s.skipBlank(); s.text != ""; s = s.skipBlank() {
		var line string
		line, s = s.cutLine()
		if seen[line] || !isClockLine(line) {
			return false
		}
		seen[line] = true
	}
	return true
}

// clockRecords reads a log of onlyClocks, whose events have no text.
func clockRecords(s span) iter.Seq[record] {
	return func(yield func(record) bool) {
		for s = s.skipBlank(); s.text != ""; s = s.skipBlank() {
			r, line := record{line: s.line}, ""
			line, s = s.cutLine()
			r.host, r.clock, _ = splitClockLine(line)
			if !yield(r) {
				return
			}
		}
	}
}

// clockFirstRecords reads the usual layout, a clock line and then a line of
// text. It is much faster than a regular expression, and forgives spacing.
func clockFirstRecords(s span, skipped *lineTally) iter.Seq[record] {
	return func(yield func(record) bool) {
		for s = s.skipBlank(); s.text != ""; s = s.skipBlank() {
			r, line, ok := record{line: s.line}, "", false
			line, s = s.cutLine()
			r.host, r.clock, ok = splitClockLine(line)
			if !ok {
				r.host, r.clock, ok = findClock(line)
			}
			if !ok {
				skipped.add(r.line)
				continue
			}
			if text, rest := s.skipBlank().cutLine(); !isClockLine(text) {
				r.text, s = text, rest
			} else if following, _ := rest.skipBlank().cutLine(); rest.line == r.line+2 && (following == "" || isClockLine(following)) {
				r.text, s = text, rest // text that quotes a clock, since no text of its own follows
			}
			if !yield(r) {
				return
			}
		}
	}
}

// textFirstRecords reads the other usual layout, a line of text and then a clock line.
func textFirstRecords(s span, skipped *lineTally) iter.Seq[record] {
	return func(yield func(record) bool) {
		for s = s.skipBlank(); s.text != ""; s = s.skipBlank() {
			r := record{line: s.line}
			r.text, s = s.cutLine()
			s = s.skipBlank()
			next, rest := s.cutLine()
			host, clock, paired := splitClockLine(next)
			if following, _ := rest.cutLine(); !paired && !isClockLine(following) {
				host, clock, paired = findClock(next)
			}
			if paired && (!isClockLine(r.text) || s.line == r.line+1 && isClockLine(next)) {
				r.line, r.host, r.clock, s = s.line, host, clock, rest
			} else if host, clock, ok := splitClockLine(r.text); ok && isClockLine(r.text) {
				r.host, r.clock, r.text = host, clock, ""
			} else {
				skipped.add(r.line)
				continue
			}
			if !yield(r) {
				return
			}
		}
	}
}

// groups are the named groups that an event pattern needs.
var groups = [...]string{"host", "clock", "event"}

// pattern is a user's regular expression for one event.
type pattern struct {
	re                *regexp.Regexp // for whole lines
	inside            *regexp.Regexp // for what is left between those
	host, clock, text int            // group numbers
	breaks            int            // the most line breaks in a match, or manyBreaks
}

const manyBreaks = 1 << 10

// compileLines compiles an expression that has to match whole lines, but for
// the space around them.
func compileLines(source string) (*regexp.Regexp, error) {
	if _, err := syntax.Parse(source, syntax.Perl); err != nil {
		for _, lookaround := range []string{"(?=", "(?!", "(?<=", "(?<!"} {
			if strings.Contains(source, lookaround) {
				return nil, errors.New("patterns cannot look ahead or behind, as with " + lookaround)
			}
		}
		return nil, err
	}
	return regexp.Compile(`(?m)^[ \t]*?(?:` + source + `)[ \t]*$`)
}

func compilePattern(source string) (*pattern, error) {
	re, err := compileLines(source)
	if err != nil {
		return nil, err
	}
	for _, name := range groups {
		if re.SubexpIndex(name) < 0 {
			return nil, fmt.Errorf("the pattern has no group (?<%s>...); it needs host, clock and event, as in %s", name, clockFirst)
		}
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	inside, err := regexp.Compile(`(?m)` + source)
	if err != nil {
		return nil, err
	}
	p := &pattern{re, inside, re.SubexpIndex("host"), re.SubexpIndex("clock"), re.SubexpIndex("event"), lineBreaks(tree)}
	if p.breaks < manyBreaks {
		p.re, err = regexp.Compile(`\A` + re.String())
	}
	return p, err
}

// lineBreaks bounds the number of line breaks in a match, up to manyBreaks.
func lineBreaks(re *syntax.Regexp) int {
	n := 0
	for _, sub := range re.Sub {
		n += lineBreaks(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		n = strings.Count(string(re.Rune), "\n")
	case syntax.OpAnyChar:
		n = 1
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			if pair[0] <= '\n' && '\n' <= pair[1] {
				n = 1
			}
		}
	case syntax.OpStar, syntax.OpPlus:
		n *= manyBreaks
	case syntax.OpRepeat:
		if re.Max < 0 {
			n *= manyBreaks
		} else {
			n *= re.Max
		}
	default:
	}
	return min(n, manyBreaks)
}

// find returns the first match in text. Where it can, it tries a few lines at a
// time, because package regexp is several times faster on short text.
func (p *pattern) find(text string) []int {
	if p.breaks == manyBreaks {
		return p.re.FindStringSubmatchIndex(text)
	}
	for rest := text; rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		beyond := rest
		for range p.breaks + 1 {
			_, beyond, _ = strings.Cut(beyond, "\n")
		}
		if m := p.re.FindStringSubmatchIndex(rest[:len(rest)-len(beyond)]); m != nil {
			for i := range m {
				if m[i] >= 0 {
					m[i] += len(text) - len(rest)
				}
			}
			return m
		}
	}
	return nil
}

func (p *pattern) records(s span, skipped *lineTally) iter.Seq[record] {
	return func(yield func(record) bool) {
		for s.text != "" {
			m, before := p.find(s.text), s
			if m != nil {
				before.text = s.text[:m[0]]
			}
			if !p.recordsInside(before, skipped, yield) || m == nil || !yield(p.record(s, m)) {
				return
			}
			s = s.from(min(m[1]+1, len(s.text)))
		}
	}
}

// recordsInside yields the matches that begin or end inside a line. Such a match
// may be chance, so its clock must count its host.
func (p *pattern) recordsInside(s span, skipped *lineTally, yield func(record) bool) bool {
	if s.text == "" {
		return true
	}
	whole, rest, done, tallied := s.text, s, 0, 0 // rest starts at done, and s at tallied
	for _, m := range p.inside.FindAllStringSubmatchIndex(whole, -1) {
		rest, done = rest.from(m[0]-done), m[0]
		for i := range m {
			m[i] -= done // a group that took no part stays negative
		}
		r := p.record(rest, m)
		if !countsHost(r.clock, r.host) {
			continue
		}
		lines := whole[min(tallied, done):done]
		skipped.addAll(span{lines[:strings.LastIndexByte(lines, '\n')+1], s.line})
		if end := done + m[1]; end > tallied {
			tail, _, _ := strings.Cut(whole[end-1:], "\n")
			next := min(end+len(tail), len(whole))
			s, tallied = s.from(next-tallied), next
		}
		if !yield(r) {
			return false
		}
	}
	skipped.addAll(s)
	return true
}

func (p *pattern) record(s span, m []int) record {
	return record{
		line:  s.from(max(m[0], m[2*p.clock])).line,
		host:  strings.TrimSpace(submatch(s.text, m, p.host)),
		clock: submatch(s.text, m, p.clock),
		text:  submatch(s.text, m, p.text),
	}
}

func submatch(text string, m []int, group int) string {
	if group < 0 || m[2*group] < 0 {
		return ""
	}
	return text[m[2*group]:m[2*group+1]]
}
