// Package atoms spells the atoms of formulas that are no named predicate: those
// about a step, and comparisons with a field. Each has one name, however it is typed.
package atoms

import (
	"cmp"
	"strconv"
	"strings"

	"mcheck/internal/base/lazy"
)

// Step is true just after an action is taken, or else where it is enabled.
type Step struct {
	Enabled bool
	Action  string // with the actor in front, if it is about one
}

func (s Step) String() string {
	action := s.Action
	if strings.ContainsAny(action, `()"`) || action != strings.Join(strings.Fields(action), " ") {
		action = strconv.Quote(action)
	}
	if s.Enabled {
		return "enabled(" + action + ")"
	}
	return "taken(" + action + ")"
}

// Comparison compares a field with a value or another field. Op is spelt as in Go.
type Comparison struct{ Left, Op, Right string }

func (c Comparison) String() string { return c.Left + " " + c.Op + " " + c.Right }

const (
	quoted = `"(?:[^"\\\n]|\\.)*"`
	word   = `[\pL\pN_]+(?:-[\pL\pN_]+)*`
	path   = word + `(?:\.` + word + `|\[[^\[\]]+\])*`
	term   = `len\(\s*` + path + `\s*\)|` + path
	// A lone = with no space beside it belongs to a predicate's name.
	operator = `\s*(?:==|!=|/=|<=|>=|[≠≤≥<>])\s*|\s+=\s*|=\s+`
)

var (
	step       = lazy.Prefix(`(?i:(taken|enabled))\s*\(((?:` + quoted + `|[^()"])*)\)`)
	stepWord   = lazy.Regexp(quoted + `|[^\s"]+`)
	comparison = lazy.Prefix(`(` + term + `)(` + operator + `)(-?(?:` + term + `)|` + quoted + `|\{[^{}]*\})`)
)

// StepAt returns the step atom that text starts with, and its length, which is 0 if there is none.
func StepAt(text string) (Step, int) {
	m := step().FindStringSubmatch(text)
	if m == nil {
		return Step{}, 0
	}
	parts := stepWord().FindAllString(m[2], -1)
	for i, part := range parts {
		parts[i] = Unquote(part)
	}
	return Step{strings.EqualFold(m[1], "enabled"), strings.Join(parts, " ")}, len(m[0])
}

// ComparisonAt is the same for a comparison.
func ComparisonAt(text string) (Comparison, int) {
	m := comparison().FindStringSubmatch(text)
	if m == nil {
		return Comparison{}, 0
	}
	op := strings.TrimSpace(m[2])
	op = cmp.Or(map[string]string{"=": "==", "/=": "!=", "≠": "!=", "≤": "<=", "≥": ">="}[op], op)
	return Comparison{m[1], op, m[3]}, len(m[0])
}

// At returns the name of the atom of either kind that text starts with, and its length.
func At(text string) (name string, length int) {
	if s, length := StepAt(text); length > 0 {
		return s.String(), length
	}
	c, length := ComparisonAt(text)
	return c.String(), length
}

// Is reports whether a name is that of an atom of either kind.
func Is(name string) bool {
	spelt, _ := At(name)
	return spelt == name && strings.TrimSpace(name) != ""
}

// Unquote returns text without the double quotes that it may have.
func Unquote(text string) string {
	if bare, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return bare
	}
	return text
}
