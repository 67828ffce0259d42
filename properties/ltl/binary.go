package ltl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcheck/internal/base/words"
)

// The levels of binding on which all tools agree, from the loosest.
const (
	levelArrow = 1 + iota
	levelOr
	levelAnd
	levelUntil
)

// levels has 0 for a token that is no binary operator.
var levels = [tokenEnd + 1]int{
	OpLeadsTo: levelArrow, OpIff: levelArrow, OpImplies: levelArrow,
	OpOr: levelOr, tokenXor: levelOr, tokenXnor: levelOr,
	OpAnd:   levelAnd,
	OpUntil: levelUntil, OpWeakUntil: levelUntil, OpRelease: levelUntil, tokenStrongRelease: levelUntil,
}

// infix returns what t is where it follows an operand.
func infix(t token) Op {
	if op, ok := keyword(t.text); ok && t.kind == tokenWord {
		return op
	}
	return t.kind
}

// span is a range of bytes of the text.
type span struct{ start, end int }

type operand struct {
	Formula
	span
}

// chain is operands with a binary operator between each two.
type chain struct {
	operands  []operand
	operators []token
}

// part is the chain from one operand to another.
func (c chain) part(first, last int) chain {
	return chain{c.operands[first : last+1], c.operators[first:last]}
}

func (c chain) span() span { return span{c.operands[0].start, c.operands[len(c.operators)].end} }

func (c chain) has(op Op) bool {
	return slices.ContainsFunc(c.operators, func(t token) bool { return t.kind == op })
}

func (p *parser) formula() (Formula, error) {
	c, err := p.chain()
	if err != nil {
		return Formula{}, err
	}
	return p.reduce(c, levelArrow)
}

func (p *parser) chain() (c chain, err error) {
	for {
		start := p.peek(0).offset
		f, err := p.unary()
		if err != nil {
			return c, err
		}
		c.operands = append(c.operands, operand{f, span{start, p.read}})
		op := infix(p.peek(0))
		if levels[op] == 0 {
			return c, nil
		}
		t := p.next()
		t.kind = op
		c.operators = append(c.operators, t)
	}
}

// reduce makes a formula of a chain that has no operator looser than level.
func (p *parser) reduce(c chain, level int) (Formula, error) {
	if len(c.operators) == 0 {
		return c.operands[0].Formula, nil
	}
	var outer chain
	first := 0
	for last := range c.operands {
		if last < len(c.operators) && levels[c.operators[last].kind] > level {
			continue
		}
		inner := c.part(first, last)
		f, err := p.reduce(inner, level+1)
		if err != nil {
			return f, err
		}
		outer.operands = append(outer.operands, operand{f, inner.span()})
		if last < len(c.operators) {
			outer.operators = append(outer.operators, c.operators[last])
		}
		first = last + 1
	}
	if level == levelOr {
		if err := p.checkCaret(c); err != nil {
			return Formula{}, err
		}
	}
	return p.combine(outer)
}

// combine makes a formula of a chain whose operators are of one level.
func (p *parser) combine(c chain) (Formula, error) {
	if len(c.operators) == 0 {
		return c.operands[0].Formula, nil
	}
	op := c.operators[0].kind
	uniform := !slices.ContainsFunc(c.operators, func(t token) bool { return t.kind != op })
	if uniform && (op == OpAnd || op == OpOr) {
		operands := make([]Formula, len(c.operands))
		for i, o := range c.operands {
			operands[i] = o.Formula
		}
		return apply(op, operands...), nil
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	if err := p.descend(c.operators[0], len(c.operators)); err != nil {
		return Formula{}, err
	}
	f, groups := c.tree(loosest)
	at, disputed := c.dispute()
	switch {
	case !disputed:
	case p.lenient:
		p.implied = append(p.implied, groups...)
	default:
		return f, p.refuse(c, at, groups)
	}
	return f, nil
}

// dispute finds an operator that the tools group with the one before it in
// different ways. Either grouping of <-> or of xor means the same, and those
// that have xor agree on p || q xor r.
func (c chain) dispute() (at int, found bool) {
	for at = 1; at < len(c.operators); at++ {
		before, op := c.operators[at-1].kind, c.operators[at].kind
		agreed := before == OpIff && op == OpIff || levels[op] == levelOr && (before == OpOr || op != OpOr)
		if !agreed {
			return at, true
		}
	}
	return 0, false
}

// loosest picks the outermost operator by mcheck's own rule.
func loosest(operators []token) int {
	for _, ops := range [][]Op{{OpLeadsTo}, {OpIff}, {tokenXor, tokenXnor}} {
		if i := slices.IndexFunc(operators, func(t token) bool { return slices.Contains(ops, t.kind) }); i >= 0 {
			return i
		}
	}
	return 0
}

func leftmost([]token) int            { return 0 }
func rightmost(operators []token) int { return len(operators) - 1 }

// tree groups a chain by a rule that picks the outermost operator, and returns
// the inner groups as well.
func (c chain) tree(outermost func([]token) int) (f Formula, groups []span) {
	var build func(chain) Formula
	build = func(c chain) Formula {
		if len(c.operators) == 0 {
			return c.operands[0].Formula
		}
		groups = append(groups, c.span())
		i := outermost(c.operators)
		return binary(c.operators[i].kind, build(c.part(0, i)), build(c.part(i+1, len(c.operators))))
	}
	f = build(c)
	return f, groups[1:]
}

func binary(op Op, p, q Formula) Formula {
	switch op {
	case tokenXor:
		return Not(Iff(p, q))
	case tokenXnor:
		return Iff(p, q)
	case tokenStrongRelease:
		return Not(WeakUntil(Not(p), Not(q)))
	default:
		return apply(op, p, q)
	}
}

// refuse offers mcheck's own grouping of a disputed chain, and another.
func (p *parser) refuse(c chain, at int, own []span) error {
	before, t := c.operators[at-1], c.operators[at]
	if before.kind == OpLeadsTo && t.kind == OpLeadsTo {
		return p.errorf(t, "two leads-to operators need parentheses, as in (a ~> b) && (c ~> d)")
	}
	_, other := c.tree(rightmost)
	if slices.Equal(own, other) {
		_, other = c.tree(leftmost)
	}
	return p.twoReadings(before, t, own, other)
}

// checkCaret refuses ^ beside a tighter operator: it is loose in Spot, and the tightest in SPIN.
func (p *parser) checkCaret(c chain) error {
	for i := 1; i < len(c.operators); i++ {
		before, t := c.operators[i-1], c.operators[i]
		left, right := []span{c.part(i-1, i).span()}, []span{c.part(i, i+1).span()}
		switch {
		case before.text == "^" && t.kind != tokenXor:
			return p.twoReadings(before, t, right, left)
		case t.text == "^" && before.kind != tokenXor:
			return p.twoReadings(before, t, left, right)
		}
	}
	return nil
}

func (p *parser) twoReadings(before, t token, own, other []span) error {
	reading := func(groups []span) string {
		lines := strings.Split(strings.TrimSpace(withParentheses(p.text, groups)), "\n")
		for i, line := range lines {
			lines[i] = "  " + words.Safe(strings.TrimRightFunc(line, isBlank))
		}
		return strings.Join(lines, "\n")
	}
	problem := p.errorf(t, "tools group %s and then %s in different ways, so they need parentheses", before.text, t.text)
	return errors.Join(problem, fmt.Errorf("write either\n%s\nor\n%s", reading(own), reading(other)))
}

func withParentheses(text string, groups []span) string {
	type mark struct {
		offset int
		text   string
	}
	var marks []mark
	for _, g := range groups {
		marks = append(marks, mark{g.start, "("}, mark{g.end, ")"})
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.offset, b.offset) })
	var b strings.Builder
	done := 0
	for _, m := range marks {
		b.WriteString(text[done:m.offset] + m.text)
		done = m.offset
	}
	return b.String() + text[done:]
}
