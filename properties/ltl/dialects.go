package ltl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
)

// unwrap drops the declaration around a formula, and reports whether that
// declares an invariant. The declarations are NuSMV's LTLSPEC NAME n := f;
// SPIN's ltl n { f }; and TLA+'s Name == f, if f starts so that this can be no comparison.
func (p *parser) unwrap() (invariant bool) {
	is := func(ahead int, texts ...string) bool {
		t := p.peek(ahead)
		return t.kind != OpAtom && slices.Contains(texts, t.text)
	}
	dropLast := func(text string) {
		if len(p.tokens) > 0 && is(len(p.tokens)-1, text) {
			p.tokens = p.tokens[:len(p.tokens)-1]
		}
	}
	dropLast(";")
	head := 0
	switch body := p.peek(2); {
	case slices.Contains(p.known, p.peek(0).text):
	case is(0, "LTLSPEC", "INVARSPEC"):
		head, invariant = 1, is(0, "INVARSPEC")
		if is(1, "NAME") && is(3, ":=") {
			head = 4
		}
	case is(0, "ltl") && (is(1, "{") || is(2, "{")) && is(len(p.tokens)-1, "}"):
		head = 3
		if is(1, "{") {
			head = 2
		}
		dropLast("}")
		dropLast(";")
	case is(1, "≜"), is(1, "==") && (isBullet(body) || body.kind == OpAlways || body.kind == OpEventually):
		head = 2
	}
	for range head {
		p.next()
	}
	return invariant
}

// foreign returns an error if t, which is no predicate, is an operator of another logic.
func (p *parser) foreign(t token) error {
	among := func(names ...string) bool { return slices.Contains(names, t.text) }
	switch {
	case strings.HasPrefix(t.text, "WF_"), strings.HasPrefix(t.text, "SF_"):
		return p.errorf(t, "%s is about an action; fairness is declared on the model's actions, and holds for every formula", t.text)
	case !p.operandFollows():
	case among("ENABLED", "enabled", "taken"):
		return p.errorf(t, "put the action in parentheses, as in %s(p0 enter)", strings.ToLower(t.text))
	case among("SPEC", "CTLSPEC"), strings.Trim(t.text, "AE"+prefixLetters) == "":
		return p.errorf(t, "%s is CTL; an LTL formula is about every run, so it has no A or E", t.text)
	case strings.Trim(t.text, "gfx") == "":
		return p.errorf(t, "operators are capitals; did you mean %s?", strings.ToUpper(t.text))
	case among("Y", "Z", "O", "H", "P", "once", "historically", "previous", "previously", "yesterday"):
		return p.past(t)
	}
	return nil
}

func isBullet(t token) bool {
	return (t.kind == OpAnd || t.kind == OpOr) && slices.Contains([]string{`/\`, `\/`, "∧", "∨", `\land`, `\lor`}, t.text)
}

// list reads TLA+'s bulleted list, whose items are set apart by their column.
func (p *parser) list(bullet token) (Formula, error) {
	if err := p.descend(bullet, 1); err != nil {
		return Formula{}, err
	}
	defer func(margin int) { p.margin = margin }(p.margin)
	p.margin = bullet.column
	var items []Formula
	for {
		c, err := p.chain()
		if err != nil {
			return Formula{}, err
		}
		item, err := p.reduce(c, levelArrow)
		if err != nil {
			return Formula{}, err
		}
		items = append(items, item)
		if len(p.tokens) > 0 && p.tokens[0].kind == bullet.kind && p.tokens[0].column == bullet.column {
			p.next()
			continue
		}
		// A list that lost its alignment in pasting reads as one item, and would mean something else.
		looser := slices.ContainsFunc(c.operators, func(t token) bool { return levels[t.kind] < levels[bullet.kind] })
		if len(items) == 1 && looser && c.has(bullet.kind) {
			return Formula{}, p.errorf(bullet, "it is not clear where this list's items end; put each %s under the first, or each item in parentheses", bullet.text)
		}
		return join(bullet.kind, Formula{}, items), nil
	}
}

// bounded reads the operand of X[n], F[n..m] or G[n..m], which look from n to m
// steps ahead, and writes them out with X.
func (p *parser) bounded(op Op, t token) (Formula, error) {
	m := bounds().FindStringSubmatch(t.text)
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // too many digits give the largest int
		return min(n, maxNesting)
	}
	from, endless := number(cmp.Or(m[1], "1")), m[2] != "" && m[3] == ""
	to := from
	if m[3] != "" {
		to = number(m[3])
	}
	if to < from || op == OpNext && m[2] != "" || op != OpNext && m[1] == "" {
		return Formula{}, p.errorf(t, "steps are counted as in X[2] p, F[0..3] p or G[1..] p")
	}
	if err := p.descend(t, to); err != nil {
		return Formula{}, err
	}
	before := p.size
	body, err := p.unary()
	if err != nil {
		return Formula{}, err
	}
	p.size += (to-from)*(p.size-before) + to
	if p.size > maxLength {
		return Formula{}, p.errorf(t, "written out, the formula is larger than the limit of %s parts", words.Number(maxLength))
	}
	f, junction := body, OpOr
	if op == OpAlways {
		junction = OpAnd
	}
	if endless {
		f = apply(op, f)
	}
	for range to - from {
		f = apply(junction, body, Next(f))
	}
	for range from {
		f = Next(f)
	}
	return f, nil
}
