package ltl

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/internal/base/words"
)

const (
	maxLength  = 64 << 10
	maxNesting = 1000
)

// Parse reads a formula whose predicates are among the known ones. From the
// tightest binding to the loosest, the operators are:
//
//	! G F X   not, always (also []), eventually (also <>), next
//	U W R     until, weak until, release
//	&&        and
//	||        or
//	->        implies
//	<->       if and only if
//	~>        leads to
//
// Binary operators group to the right, except that a chain of ~> needs
// parentheses. Unicode signs and English names work too, and G, F and X may be
// run together. A predicate's name goes in quotes if it is not one word.
//
// An error shows its place with a caret. The text may be up to 64 KiB long and
// nested 1,000 deep.
func Parse(text string, known []string) (Formula, error) {
	if len(text) > maxLength {
		return Formula{}, fmt.Errorf("the formula is longer than the limit of %d KiB", maxLength>>10)
	}
	p := parser{text: text, known: known}
	if err := p.scan(); err != nil {
		return Formula{}, err
	}
	f, err := p.binary(0)
	switch t := p.tokens[0]; {
	case err != nil:
		return Formula{}, err
	case t.kind == tokenClose:
		return Formula{}, p.errorf(t, `this ")" closes nothing`)
	case t.kind != tokenEnd:
		return Formula{}, p.missingOperator(t)
	}
	return f, nil
}

type parser struct {
	text   string
	known  []string
	tokens []token // those not yet read; the last is tokenEnd
	depth  int
}

func (p *parser) errorf(at token, format string, args ...any) error {
	return fmt.Errorf("%s\n%s", words.Safe(fmt.Sprintf(format, args...)), words.Caret(p.text, at.offset))
}

func (p *parser) missingOperator(t token) error {
	return p.errorf(t, "expected an operator such as &&, || or U before %q", t.text)
}

// infix returns the binary operator that t is, and how tightly it binds; 0 if it is none.
func infix(t token) (op Op, strength int) {
	if op = t.kind; op == tokenWord {
		op, _ = keyword(t.text)
	}
	strengths := [tokenEnd + 1]int{OpLeadsTo: 1, OpIff: 2, OpImplies: 3, OpOr: 4, OpAnd: 5, OpUntil: 6, OpWeakUntil: 6, OpRelease: 6}
	return op, strengths[op]
}

// descend counts a level of nesting; the caller restores p.depth.
func (p *parser) descend(at token) error {
	if p.depth++; p.depth > maxNesting {
		return p.errorf(at, "the formula is nested deeper than the limit of %s", words.Number(maxNesting))
	}
	return nil
}

// binary reads a formula whose outer operators bind more tightly than above.
func (p *parser) binary(above int) (Formula, error) {
	defer func(depth int) { p.depth = depth }(p.depth)
	left, err := p.unary()
	for err == nil {
		op, strength := infix(p.tokens[0])
		if strength <= above {
			break
		}
		left, err = p.chain(left, op, strength)
	}
	return left, err
}

// chain reads the operator op, and the operands that it joins to left.
func (p *parser) chain(left Formula, op Op, strength int) (Formula, error) {
	if err := p.descend(p.tokens[0]); err != nil {
		return Formula{}, err
	}
	if op != OpAnd && op != OpOr && op != OpLeadsTo {
		strength--
	}
	operands := []Formula{left}
	for next := op; next == op; next, _ = infix(p.tokens[0]) {
		if op == OpLeadsTo && len(operands) == 2 {
			return Formula{}, p.errorf(p.tokens[0], "two leads-to operators need parentheses, as in (a ~> b) && (c ~> d)")
		}
		p.tokens = p.tokens[1:]
		right, err := p.binary(strength)
		if err != nil {
			return Formula{}, err
		}
		operands = append(operands, right)
	}
	return apply(op, operands...), nil
}

func (p *parser) unary() (Formula, error) {
	t := p.tokens[0]
	if t.kind == tokenEnd {
		return Formula{}, p.errorf(t, "the formula ends where a predicate is expected")
	}
	p.tokens = p.tokens[1:]
	switch t.kind {
	case tokenWord:
		return p.word(t)
	case tokenOpen:
		return p.group(t)
	case OpAtom:
		return p.atom(t)
	case OpTrue, OpFalse:
		return apply(t.kind), nil
	case OpNot, OpNext, OpAlways, OpEventually:
		return p.prefixed(t, t.kind)
	default:
		return Formula{}, p.errorf(t, "expected a predicate before %q", t.text)
	}
}

func (p *parser) prefixed(t token, op Op) (Formula, error) {
	if err := p.descend(t); err != nil {
		return Formula{}, err
	}
	f, err := p.unary()
	p.depth--
	return apply(op, f), err
}

func (p *parser) group(open token) (Formula, error) {
	if err := p.descend(open); err != nil {
		return Formula{}, err
	}
	f, err := p.binary(0)
	p.depth--
	switch t := p.tokens[0]; {
	case err != nil:
		return f, err
	case t.kind == tokenEnd:
		return f, p.errorf(open, `this "(" is never closed`)
	case t.kind != tokenClose:
		return f, p.missingOperator(t)
	}
	p.tokens = p.tokens[1:]
	return f, nil
}

func (p *parser) atom(t token) (Formula, error) {
	if !slices.Contains(p.known, t.text) {
		return Formula{}, p.errorf(t, "%v", words.Unknown("predicate", t.text, p.known))
	}
	return Atom(t.text), nil
}

// word reads a word that stands where an operand begins. A predicate may be
// named like an operator; it is the operator only if an operand follows.
func (p *parser) word(t token) (Formula, error) {
	op, reserved := keyword(t.text)
	_, strength := infix(t)
	constant := reserved && op <= OpTrue
	prefix := reserved && !constant && strength == 0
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
		op, _ = keyword(t.text[:1])
		p.tokens = slices.Insert(p.tokens, 0, token{tokenWord, t.text[1:], t.offset + 1})
		return p.prefixed(t, op)
	case strings.Trim(t.text, "AE"+prefixLetters) == "" && p.operandFollows():
		return Formula{}, p.errorf(t, "%s is CTL; an LTL formula is about every run, so it has no A or E", t.text)
	case strings.Trim(t.text, "gfx") == "" && p.operandFollows():
		return Formula{}, p.errorf(t, "operators are capitals; did you mean %s?", strings.ToUpper(t.text))
	}
	return p.atom(t)
}

// prefixesOperand reports whether word is like GFp, for a known predicate p.
func (p *parser) prefixesOperand(word string) bool {
	return slices.ContainsFunc(p.known, func(name string) bool {
		letters, ok := strings.CutSuffix(word, name)
		return ok && letters != "" && strings.Trim(letters, prefixLetters) == ""
	})
}

func (p *parser) operandFollows() bool {
	t := p.tokens[0]
	if _, strength := infix(t); strength > 0 {
		// In "F R", with nothing after it, R can only be a predicate.
		_, next := infix(p.tokens[1])
		return t.kind == tokenWord && (next > 0 || p.tokens[1].kind == tokenEnd || p.tokens[1].kind == tokenClose)
	}
	return t.kind != tokenEnd && t.kind != tokenClose
}
