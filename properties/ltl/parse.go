package ltl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcheck/internal/base/atoms"
	"mcheck/internal/base/words"
)

const (
	maxLength  = 64 << 10
	maxNesting = 1000
)

// Parse reads a formula whose predicates are among the known ones. From the
// tightest binding to the loosest, the operators are:
//
//	! G F X     not, always (also []), eventually (also <>), next
//	U W R M     until, weak until, release, strong release
//	&&          and
//	|| xor      or, exclusive or
//	-> <-> ~>   implies, if and only if, leads to
//
// Where SPIN, Spot, NuSMV and TLA+ group operators in different ways, as in
// p U q U r and p -> q <-> r, the formula needs parentheses. Those tools'
// spellings, Unicode signs and English names work too, and G, F and X may be
// run together. A predicate's name goes in quotes if it is not one word.
//
// An atom may also be taken(ACTION), enabled(ACTION) or a comparison with a field, as
// [Taken], [Enabled] and [Compare] make them. Only a model can tell if those are misspelt.
//
// An error shows its place with a caret. The text may be up to 64 KiB long and
// nested 1,000 deep.
func Parse(text string, known []string) (Formula, error) {
	p := parser{text: text, known: known}
	return p.parse()
}

// Parenthesize returns text with the parentheses that [Parse] would ask for,
// placed as stored files of format 1 mean them: operators group to the right,
// -> binds more tightly than <->, and that more tightly than ~>.
// Text with any other fault is returned as it is.
func Parenthesize(text string) string {
	p := parser{text: text, lenient: true}
	if _, err := p.parse(); err != nil {
		return text
	}
	return withParentheses(text, p.implied)
}

type parser struct {
	text   string
	known  []string
	tokens []token // those not yet read
	read   int     // the offset at which the last token that was read ends
	depth  int
	margin int // the column of the bullet whose item is being read, or 0
	size   int // operands so far, with each copy that a bounded operator makes

	lenient bool   // group disputed chains, and take any word for a predicate
	implied []span // the groups that were so made
}

func (p *parser) parse() (Formula, error) {
	if len(p.text) > maxLength {
		return Formula{}, fmt.Errorf("the formula is longer than the limit of %d KiB", maxLength>>10)
	}
	if err := p.scan(); err != nil {
		return Formula{}, err
	}
	if p.lenient {
		for _, t := range p.tokens {
			p.known = append(p.known, t.text)
		}
	}
	invariant := p.unwrap()
	f, err := p.formula()
	switch t := p.peek(0); {
	case err != nil:
		return Formula{}, err
	case t.kind == tokenClose:
		return Formula{}, p.errorf(t, `this ")" closes nothing`)
	case t.kind != tokenEnd:
		return Formula{}, p.missingOperator(t)
	case invariant:
		return Always(f), nil
	}
	return f, nil
}

// peek returns a token that is not yet read. An item of a bulleted list ends
// before the first token that is no further right than its bullet.
func (p *parser) peek(ahead int) token {
	if ahead < len(p.tokens) && p.tokens[ahead].column > p.margin {
		return p.tokens[ahead]
	}
	return token{kind: tokenEnd, offset: p.read}
}

func (p *parser) next() token {
	t := p.tokens[0]
	p.tokens, p.read = p.tokens[1:], t.end
	return t
}

func (p *parser) errorf(at token, format string, args ...any) error {
	return errors.New(words.Safe(fmt.Sprintf(format, args...)) + "\n" + words.Caret(p.text, at.offset))
}

func (p *parser) missingOperator(t token) error {
	if t.kind == tokenWord && slices.Contains([]string{"S", "T", "since", "triggered"}, t.text) {
		return p.past(t)
	}
	return p.errorf(t, "expected an operator such as &&, || or U before %q", t.text)
}

func (p *parser) past(t token) error {
	return p.errorf(t, "%s looks at earlier states, and there are no past operators; say it forwards, as in !p W q for G (p -> O q)", t.text)
}

// descend counts levels of nesting; the caller restores p.depth.
func (p *parser) descend(at token, levels int) error {
	p.depth += levels
	if p.depth > maxNesting {
		return p.errorf(at, "the formula is nested deeper than the limit of %s", words.Number(maxNesting))
	}
	return nil
}

func (p *parser) unary() (Formula, error) {
	if t := p.peek(0); t.kind == tokenEnd {
		return Formula{}, p.errorf(t, "the formula ends where a predicate is expected")
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	p.size++
	switch t := p.next(); {
	case t.kind == tokenWord:
		return p.word(t)
	case t.kind == tokenOpen:
		return p.group(t)
	case t.kind == OpAtom:
		return p.atom(t)
	case t.kind == OpTrue, t.kind == OpFalse:
		return apply(t.kind), nil
	case t.kind == OpNot, t.kind == OpNext, t.kind == OpAlways, t.kind == OpEventually:
		return p.prefixed(t, t.kind)
	case t.kind == tokenPast:
		return Formula{}, p.past(t)
	case isBullet(t):
		return p.list(t)
	default:
		return Formula{}, p.errorf(t, "expected a predicate before %q", t.text)
	}
}

func (p *parser) prefixed(t token, op Op) (Formula, error) {
	if err := p.descend(t, 1); err != nil {
		return Formula{}, err
	}
	if op != OpNot && p.peek(0).kind == tokenBounds {
		return p.bounded(op, p.next())
	}
	f, err := p.unary()
	return apply(op, f), err
}

func (p *parser) group(open token) (Formula, error) {
	if err := p.descend(open, 1); err != nil {
		return Formula{}, err
	}
	defer func(margin int) { p.margin = margin }(p.margin)
	p.margin = 0
	f, err := p.formula()
	switch t := p.peek(0); {
	case err != nil:
		return f, err
	case t.kind == tokenEnd:
		return f, p.errorf(open, `this "(" is never closed`)
	case t.kind != tokenClose:
		return f, p.missingOperator(t)
	}
	p.next()
	return f, nil
}

func (p *parser) atom(t token) (Formula, error) {
	switch spaced := strings.Replace(t.text, "=", " == ", 1); {
	case slices.Contains(p.known, t.text), atoms.Is(t.text):
		return Atom(t.text), nil
	case t.kind == tokenWord && atoms.Is(spaced) && words.Nearest(t.text, p.known) == "":
		return Atom(spaced), nil
	}
	return Formula{}, p.errorf(t, "%v", words.Unknown("predicate", t.text, p.known))
}

// word reads a word that stands where an operand begins. A predicate may be
// named like an operator; it is the operator only if an operand follows.
func (p *parser) word(t token) (Formula, error) {
	op, reserved := keyword(t.text)
	constant := reserved && op <= OpTrue
	prefix := reserved && !constant && levels[op] == 0
	unprefixed := strings.TrimLeft(t.text, prefixLetters)
	switch {
	case t.text == "true", t.text == "false":
		return apply(op), nil
	case slices.Contains(p.known, t.text) && (!prefix && unprefixed != "" || !p.operandFollows()):
		return Atom(t.text), nil
	case constant:
		return apply(op), nil
	case prefix:
		return p.prefixed(t, op)
	case reserved:
		return Formula{}, p.errorf(t, "expected a predicate before %q", t.text)
	case unprefixed == "", p.prefixesOperand(t.text):
		p.tokens = slices.Insert(p.tokens, 0, token{tokenWord, t.text[1:], t.offset + 1, t.end, t.column + 1})
		return p.prefixed(t, letters[t.text[:1]])
	}
	if err := p.foreign(t); err != nil {
		return Formula{}, err
	}
	return p.atom(t)
}

// prefixesOperand reports whether word is like GFp, for a known predicate p.
func (p *parser) prefixesOperand(word string) bool {
	return slices.ContainsFunc(p.known, func(name string) bool {
		prefix, ok := strings.CutSuffix(word, name)
		return ok && prefix != "" && strings.Trim(prefix, prefixLetters) == ""
	})
}

func (p *parser) operandFollows() bool {
	t := p.peek(0)
	if levels[infix(t)] > 0 {
		// In "F R", with nothing after it, R can only be a predicate.
		after := p.peek(1)
		return t.kind == tokenWord && (levels[infix(after)] > 0 || after.kind == tokenEnd || after.kind == tokenClose)
	}
	return t.kind != tokenEnd && t.kind != tokenClose
}
