package dotmodel

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcheck/internal/base/words"
)

// lineError is a fault at a known line of the file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %s", e.line, e.message) }

func errorAt(line int, format string, args ...any) error {
	return &lineError{line, words.Safe(fmt.Sprintf(format, args...))}
}

// token is a piece of DOT. Its kind is one of the three below, or else the
// punctuation or keyword itself, in lower case.
type token struct {
	kind, text string
	line       int
	html       bool
}

const (
	identifier = "identifier"
	endOfFile  = "end of file"
	invalid    = "invalid"
)

// scanner reads tokens. After a fault, every token is invalid.
type scanner struct {
	token // the next one
	rest  string
	lines int // that end before rest
	err   error
}

// fail keeps the first fault.
func (s *scanner) fail(line int, format string, args ...any) {
	if s.err == nil {
		s.err = errorAt(line, format, args...)
	}
	s.kind = invalid
}

func (s *scanner) skip(n int) string {
	skipped := s.rest[:n]
	s.rest, s.lines = s.rest[n:], s.lines+strings.Count(skipped, "\n")
	return skipped
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// space moves past white space and comments.
func (s *scanner) space() {
	for {
		s.skip(len(s.rest) - len(strings.TrimLeftFunc(s.rest, isSpace)))
		switch {
		case strings.HasPrefix(s.rest, "#"), strings.HasPrefix(s.rest, "//"):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.skip(len(comment))
		case strings.HasPrefix(s.rest, "/*"):
			comment, _, closed := strings.Cut(s.rest[2:], "*/")
			if !closed {
				s.fail(s.lines+1, "this comment is never closed")
				return
			}
			s.skip(len(comment) + 4)
		default:
			return
		}
	}
}

// advance returns the next token, and reads the one after it.
func (s *scanner) advance() token {
	taken := s.token
	s.space()
	s.token = token{kind: identifier, line: s.lines + 1}
	switch r, size := utf8.DecodeRuneInString(s.rest); {
	case s.err != nil:
		s.kind = invalid
	case s.rest == "":
		s.kind = endOfFile
	case r == '"':
		s.quoted()
	case r == '<':
		s.markup()
	case strings.HasPrefix(s.rest, "--"):
		s.fail(s.line, "the edge -- is undirected; a model is a digraph, with -> for its edges")
	case strings.HasPrefix(s.rest, "->"):
		s.kind, s.text = "->", s.skip(2)
	case strings.ContainsRune(lookalikes, r):
		s.fail(s.line, `%c is not DOT; type " for a quotation mark and -> for an arrow`, r)
	case unicode.IsControl(r):
		s.fail(s.line, "the control character %q is not DOT; save the graph as plain text", r)
	case r == '-' || isWordPart(r):
		s.word(size)
	default:
		s.text = s.skip(size)
		s.kind = s.text
	}
	return taken
}

// lookalikes are what an editor makes of quotation marks and arrows.
const lookalikes = "“”‘’→"

func isWordPart(r rune) bool {
	if r >= utf8.RuneSelf {
		return !isSpace(r) && !unicode.IsControl(r) && !strings.ContainsRune(lookalikes, r)
	}
	return r == '_' || r == '.' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

// word refuses a name such as 1a or s-1, which Graphviz would split into two nodes.
func (s *scanner) word(first int) {
	s.text = s.skip(len(s.rest) - len(strings.TrimLeftFunc(s.rest[first:], isWordPart)))
	digits := strings.Replace(strings.TrimPrefix(s.text, "-"), ".", "", 1)
	numeral := digits != "" && strings.Trim(digits, "0123456789") == ""
	hyphen := strings.HasPrefix(s.rest, "-") && !strings.HasPrefix(s.rest, "->") && !strings.HasPrefix(s.rest, "--")
	switch lower := strings.ToLower(s.text); {
	case hyphen, s.text[0] == '-' && !numeral:
		s.fail(s.line, "a name with a hyphen needs double quotes, and an edge is written ->")
	case !numeral && (s.text[0] <= '9' || strings.Contains(s.text, ".")):
		s.fail(s.line, "DOT reads %.60s as two names; put it in double quotes", s.text)
	case lower == "node", lower == "edge", lower == "graph", lower == "digraph", lower == "subgraph", lower == "strict":
		s.kind = lower
	}
}

// escapes are all that DOT itself undoes in a string. The rest is left for labels.
var escapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

// quoted reads a string, and those that + joins to it.
func (s *scanner) quoted() {
	var parts []string
	for {
		end := 1
		for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
			if s.rest[end] == '\\' {
				end++
			}
		}
		if end >= len(s.rest) {
			s.fail(s.lines+1, "this quotation mark is never closed")
			return
		}
		parts = append(parts, escapes.Replace(s.skip(end + 1)[1:end]))
		s.space()
		if !strings.HasPrefix(s.rest, "+") {
			s.text = strings.Join(parts, "")
			return
		}
		s.skip(1)
		s.space()
		if !strings.HasPrefix(s.rest, `"`) {
			s.fail(s.lines+1, "+ joins two strings in double quotes")
			return
		}
	}
}

func (s *scanner) markup() {
	depth := 0
	for i := range len(s.rest) {
		switch s.rest[i] {
		case '<':
			depth++
		case '>':
			depth--
		}
		if depth == 0 {
			s.text, s.html = s.skip(i + 1)[1:i], true
			return
		}
	}
	s.fail(s.line, "this < is never closed")
}

// accept takes the next token if it is of that kind.
func (s *scanner) accept(kind string) bool {
	if s.kind != kind {
		return false
	}
	s.advance()
	return true
}

// expect takes the next token, which must be of that kind.
func (s *scanner) expect(kind string) token {
	switch {
	case s.kind == kind:
		return s.advance()
	case s.kind == endOfFile:
		s.fail(s.line, "the file ends in the middle of the graph; is a } or ] missing?")
	case s.kind == "]" || kind == "=" && s.kind == ",":
		s.fail(s.line, "DOT syntax error at %q (every attribute needs a value, as in [initial=true])", s.text)
	default:
		s.fail(s.line, "DOT syntax error at %.60q (a name or value with spaces or punctuation needs double quotes)", s.text)
	}
	return s.token
}
