package dotmodel

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"mcheck/internal/base/words"
)

const (
	maxBytes   = 64 << 20
	maxNesting = 100
	maxEdges   = 2_000_000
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

// source is a pass over the text ahead of gonum's parser, which keeps no
// positions, recurses without limit, and lacks two things that Graphviz reads:
// "a" + "b", which is joined here, and the list a, b, which is passed on as
// a -- b. No line changes its number.
type source struct {
	rest             string
	out              strings.Builder
	line             int
	braces, brackets int

	// The lines of the attributes and of the edge operators, in the order written.
	attributes, operators []int
}

// parse returns the one directed graph that text describes.
func parse(text string) (*ast.Graph, *source, error) {
	s := &source{rest: text, line: 1}
	s.out.Grow(len(text))
	for s.rest != "" {
		if err := s.step(); err != nil {
			return nil, nil, err
		}
	}
	if strings.TrimSpace(s.out.String()) == "" {
		return nil, nil, errors.New("the file has no graph; a model looks like digraph { a [initial=true]; a -> b }")
	}
	file, err := dot.ParseString(s.out.String())
	switch {
	case err != nil:
		return nil, nil, syntaxError(err)
	case len(file.Graphs) > 1:
		return nil, nil, fmt.Errorf("the file has %d graphs, and a model is one", len(file.Graphs))
	case !file.Graphs[0].Directed:
		return nil, nil, errors.New(undirected)
	}
	return file.Graphs[0], s, nil
}

const undirected = "the graph is undirected; a model is a digraph, with -> for its edges"

func syntaxError(err error) error {
	if strings.HasPrefix(err.Error(), "undirected graph") {
		return errors.New(undirected)
	}
	match := regexp.MustCompile(`(?s)^(\d+):\d+: error: .*?; got: (?:unknown/invalid token )?(.*)`).FindStringSubmatch(err.Error())
	if match == nil {
		return errors.New(words.Safe(err.Error()))
	}
	line, _ := strconv.Atoi(match[1])
	switch got := match[2]; got {
	case "end-of-file":
		return errorAt(line, "the file ends in the middle of the graph; is a } or ] missing?")
	case `"]"`:
		return errorAt(line, `DOT syntax error at "]" (every attribute needs a value, as in [initial=true])`)
	case `"--"`:
		return errorAt(line, `DOT syntax error at ","`)
	default:
		return errorAt(line, "DOT syntax error at %.60s (a name or value with spaces or punctuation needs double quotes)", got)
	}
}

// replace consumes n bytes, and writes text and the line breaks that they had.
func (s *source) replace(n int, text, lineBreak string) {
	breaks := strings.Count(s.rest[:n], "\n")
	s.out.WriteString(text)
	s.out.WriteString(strings.Repeat(lineBreak, breaks))
	s.rest, s.line = s.rest[n:], s.line+breaks
}

func (s *source) keep(n int) { s.replace(n, s.rest[:n], "") }

func (s *source) step() error {
	r, size := utf8.DecodeRuneInString(s.rest)
	switch {
	case r == '"':
		return s.quoted()
	case r == '<':
		return s.html()
	case r == '#', strings.HasPrefix(s.rest, "//"):
		comment, _, _ := strings.Cut(s.rest, "\n")
		s.replace(len(comment), "", "")
	case strings.HasPrefix(s.rest, "/*"):
		end := strings.Index(s.rest[2:], "*/")
		if end < 0 {
			return errorAt(s.line, "this comment is never closed")
		}
		s.replace(end+4, " ", "\n")
	case strings.HasPrefix(s.rest, "--"):
		return errorAt(s.line, "the edge -- is undirected; a model is a digraph, with -> for its edges")
	case strings.HasPrefix(s.rest, "->"):
		return s.operator(2, "->")
	case r == ',' && s.brackets == 0:
		return s.operator(1, " -- ")
	case r == '“', r == '”', r == '‘', r == '’', r == '→':
		return errorAt(s.line, `%c is not DOT; type " for a quotation mark and -> for an arrow`, r)
	case unicode.IsSpace(r), r == '\u200b', r == '\ufeff':
		s.replace(size, " ", "\n")
	case unicode.IsControl(r):
		return errorAt(s.line, "the control character %q is not DOT; save the graph as plain text", r)
	case r < utf8.RuneSelf && !isWordByte(byte(r)):
		return s.punctuation(r)
	default:
		return s.word(size)
	}
	return nil
}

func isWordByte(c byte) bool {
	return c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// word refuses a name such as 1a or s1.5, which DOT would split into two nodes.
func (s *source) word(n int) error {
	for n < len(s.rest) && isWordByte(s.rest[n]) {
		n++
	}
	word := s.rest[:n]
	numeral := strings.Count(word, ".") <= 1 && strings.Trim(word, ".0123456789") == ""
	if !numeral && (word[0] <= '9' || strings.Contains(word, ".")) {
		return errorAt(s.line, "DOT reads %.60s as two names; put it in double quotes", word)
	}
	s.keep(n)
	return nil
}

func (s *source) punctuation(r rune) error {
	switch r {
	case '=':
		s.attributes = append(s.attributes, s.line)
	case '[':
		s.brackets++
	case ']':
		s.brackets--
	case '{':
		if s.braces++; s.braces > maxNesting {
			return errorAt(s.line, "subgraphs are nested deeper than the limit of %d", maxNesting)
		}
	case '}':
		s.braces--
	case '-':
		if before := s.out.String(); before != "" && isWordByte(before[len(before)-1]) {
			return errorAt(s.line, "a name with a hyphen needs double quotes, and an edge is written ->")
		}
	}
	s.keep(1)
	return nil
}

func (s *source) operator(n int, text string) error {
	if s.operators = append(s.operators, s.line); len(s.operators) > maxEdges {
		return tooManyEdges(s.line)
	}
	s.replace(n, text, "")
	return nil
}

func tooManyEdges(line int) error {
	return errorAt(line, "the graph has more than the limit of %s edges", words.Number(maxEdges))
}

func (s *source) quoted() error {
	line := s.line
	s.keep(1)
	for i := 0; i < len(s.rest); i++ {
		switch s.rest[i] {
		case '\\':
			i++
		case '"':
			s.keep(i)
			after, joined := strings.CutPrefix(strings.TrimLeft(s.rest[1:], " \t\n"), "+")
			if after = strings.TrimLeft(after, " \t\n"); !joined || !strings.HasPrefix(after, `"`) {
				s.keep(1)
				return nil
			}
			s.replace(len(s.rest)-len(after)+1, "", "\\\n")
			i = -1
		}
	}
	return errorAt(line, "this quotation mark is never closed")
}

func (s *source) html() error {
	depth := 0
	for i := range len(s.rest) {
		switch s.rest[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				s.keep(i + 1)
				return nil
			}
		}
	}
	return errorAt(s.line, "this < is never closed")
}

// unquote returns the text of a DOT identifier.
func unquote(id string) string {
	if strings.HasPrefix(id, `"`) {
		return strings.ReplaceAll(id[1:len(id)-1], `\"`, `"`)
	}
	if strings.HasPrefix(id, "<") {
		return id[1 : len(id)-1]
	}
	return id
}
