package schedule

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const endOfText = -1

// scanner moves through text. It sees subscript digits and full-width
// characters as the plain ones that they stand for.
type scanner struct {
	text string
	at   int
}

func (s *scanner) fault(offset int, format string, args ...any) error {
	return &SyntaxError{Text: s.text, Offset: offset, Problem: fmt.Sprintf(format, args...)}
}

func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
	case '₀' <= r && r <= '₉':
		return '0' + r - '₀'
	case width.LookupRune(r).Kind() == width.EastAsianFullwidth:
		return width.LookupRune(r).Narrow()
	}
	return r
}

func (s *scanner) peek() (r rune, size int) {
	if s.at == len(s.text) {
		return endOfText, 0
	}
	r, size = utf8.DecodeRuneInString(s.text[s.at:])
	return plain(r), size
}

// take moves past the next character if it is one of those given.
func (s *scanner) take(oneOf string) bool {
	r, size := s.peek()
	if r == endOfText || !strings.ContainsRune(oneOf, r) {
		return false
	}
	s.at += size
	return true
}

// run moves past the characters that fit, and returns them as written.
func (s *scanner) run(fits func(rune) bool) string {
	start := s.at
	for r, size := s.peek(); r != endOfText && fits(r); r, size = s.peek() {
		s.at += size
	}
	return s.text[start:s.at]
}

func (s *scanner) blanks() { s.run(isBlank) }

// gap moves past comments, and whatever may stand between or around operations.
func (s *scanner) gap() {
	for {
		s.run(isSeparator)
		switch start := s.at; {
		case s.take("<"):
			if s.take("-=") { // an arrow that points back does not say "then"
				s.at = start
				return
			}
		case s.take("#"):
			s.run(func(r rune) bool { return r != '\n' && r != '\r' })
		case s.take(`\`):
			if !texSeparators[s.run(unicode.IsLetter)] {
				s.at = start
				return
			}
		case s.take("="):
			s.run(func(r rune) bool { return r == '=' })
			if !s.take(">") {
				s.at = start
				return
			}
		default:
			return
		}
	}
}

var texSeparators = map[string]bool{"": true, "to": true, "rightarrow": true, "Rightarrow": true, "quad": true, "hline": true}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isBlank(r rune) bool {
	return r == ' ' || r == '\t' || r >= utf8.RuneSelf && unicode.In(r, unicode.Zs, unicode.Cf)
}

func isSeparator(r rune) bool {
	const marks = ",;.|│&*•…->–—{}⟨⟩$`\"'“”‘’、→⇒⟶⟹↦⇨➔➜➝➞➡\ufe0f"
	return unicode.IsSpace(r) || isBlank(r) || strings.ContainsRune(marks, r)
}

func isItemPart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || strings.ContainsRune("_.-'′", r)
}
