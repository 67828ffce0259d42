package ltl_test

import (
	"strings"
	"testing"

	"mcheck/properties/ltl"
)

var known = []string{"p", "q", "r", "a-holds", "critical0", "x=1", "2", "in use", "R", "Free", "next", "grün", "true"}

var readings = [][2]string{
	{`G(taken( p0  "ask again" )->ENABLED (p1.enter))`, "G (taken(p0 ask again) -> enabled(p1.enter))"},
	{`taken("f(x)") U p`, `taken("f(x)") U p`},
	{"G !p0.Log[0].Term>=-1&&len(Queue) = 2", "G !p0.Log[0].Term >= -1 && len(Queue) == 2"},
	{`p0.Phase=idle<->Got ≠ {p0, p1}||Name=="a b"`, `p0.Phase == idle <-> (Got != {p0, p1} || Name == "a b")`},
	{"G F p", "G F p"},
	{"GF p", "G F p"},
	{"GFp", "G F p"},
	{"GFFree", "G F Free"},
	{"Free", "Free"},
	{"[]<>p", "G F p"},
	{"\ufeff □◇ ¬p\r\n", "G F !p"},
	{"G(p→◊q)", "G (p -> F q)"},
	{`p /\ q \/ ~r => p`, "((p && q) || !r) -> p"},
	{"always (p IMPLIES eventually not q)", "G (p -> F !q)"},
	{"a-holds->a-holds", "a-holds -> a-holds"},
	{"a-holds<->p", "a-holds <-> p"},
	{"x=1=>F 2", "x=1 -> F 2"},
	{`"in use" ~> 'p' | “q”`, `"in use" ~> (p || q)`},
	{"p <-> q <-> r", "p <-> (q <-> r)"},
	{"p U q && q U r -> r W p", "((p U q) && (q U r)) -> (r W p)"},
	{"p M q", "!(!p W !q)"},
	{"p xor q && r", "!(p <-> (q && r))"},
	{"p || q xor r -> p", "!((p || q) <-> r) -> p"},
	{"p ^ q", "!(p <-> q)"},
	{"p xnor q", "p <-> q"},
	{"p * q + r --> 0", "((p && q) || r) -> false"},
	{"1 U !p", "true U !p"},
	{"FF p", "F F p"},
	{"(p weakuntil q) equivalent (q stronguntil r)", "(p W q) <-> (q U r)"},
	{"X[2] p && X[!] q", "X X p && X q"},
	{"F[1..2] p", "X (p || X p)"},
	{"G [0,2] p", "p && X (p && X p)"},
	{"GF[2:] p", "G X X F p"},
	{"LTLSPEC G !p", "G !p"},
	{"-- safety\nLTLSPEC NAME safe := G !p; -- always", "G !p"},
	{"INVARSPEC p -> q", "G (p -> q)"},
	{"ltl live { [] (p -> <> q) } /* response */", "G (p -> F q)"},
	{"\ufeff/\\ p => q \\* first\r/\\ r", "(p -> q) && r"},
	{"ltl {p;};", "p"},
	{`/\ []~p /\ []~q`, "G !p && G !q"},
	{"Live == /\\ p => q \\* first\n        /\\ \\/ q (* or *)\n           \\/ r ~> p", "(p -> q) && (q || (r ~> p))"},
	{"/\\ p\n/\\ q\n=> r", "(p && q) -> r"},
	{`\lnot p \land q \equiv TRUE`, "(!p && q) <-> true"},
	{`$\Box(p \to \top \;\mathcal{U}\; \Diamond q)$`, "G (p -> (true U F q))"},
	{"!p U q && r", "(!p U q) && r"},
	{"G p U q", "G p U q"},
	{"p && q & r || p", "(p && q && r) || p"},
	{"p && q ~> r || p", "(p && q) ~> (r || p)"},
	{"R R R", `"R" R "R"`},
	{"F R", `F "R"`},
	{"next next", `X "next"`},
	{"next R && p", `X "R" && p`},
	{`true U "true" || FALSE`, `(true U "true") || false`},
	{"XXgrün", "X X grün"},
}

func TestParse(t *testing.T) {
	for _, c := range readings {
		if f, err := ltl.Parse(c[0], known); err != nil || f.String() != c[1] {
			t.Errorf("Parse(%q) = %v, %v; want %s", c[0], f, err, c[1])
		}
	}
}

func TestErrorsPointAtThePlace(t *testing.T) {
	for _, c := range []struct {
		text, message string
		column        int
	}{
		{"", "ends where a predicate", 0},
		{"p &&  ", "ends where a predicate", 4},
		{"G (p -> F q", "never closed", 2},
		{"p)", "closes nothing", 1},
		{"(p q)", "expected an operator", 3},
		{"p && || q", "expected a predicate", 5},
		{"U p", "expected a predicate", 0},
		{"□ critcal0", `unknown predicate "critcal0"; did you mean "critical0"?`, 2},
		{"p # q", `unexpected "#"`, 2},
		{"p - q", `unexpected "-"`, 2},
		{`F "in use`, "not closed", 2},
		{"AG p", "CTL", 0},
		{"g p", "did you mean G?", 0},
		{"G (p -> O q)", "no past operators", 8},
		{"p S q", "no past operators", 2},
		{"□ ◆p", "no past operators", 2},
		{"CTLSPEC AG p", "CTL", 0},
		{"WF_vars(p)", "fairness", 0},
		{`\A i : p`, "no quantifiers", 0},
		{"G ENABLED enter", "as in enabled(p0 enter)", 2},
		{`/\ p => q /\ r`, "where this list's items end", 0},
		{"F[3..1] p", "steps are counted", 1},
		{"F[0..99] G[0..99] F[0..99] p", "limit", 1},
		{"p ~> q && q ~> r", "need parentheses", 12},
	} {
		_, err := ltl.Parse(c.text, known)
		caret := "\n  " + strings.Repeat(" ", c.column) + "^"
		if err == nil || !strings.Contains(err.Error(), c.message) || !strings.HasSuffix(err.Error(), caret) {
			t.Errorf("Parse(%q): %v\nwant %q at column %d", c.text, err, c.message, c.column)
		}
	}
}

// The readings differ as the grammars of SPIN, Spot, NuSMV and TLA+ do.
func TestDisputedChainsOfferBothReadings(t *testing.T) {
	for _, c := range [][3]string{
		{"p -> q -> r", "p -> (q -> r)", "(p -> q) -> r"},
		{"G (p U q U r && p)", "G (p U (q U r) && p)", "G ((p U q) U r && p)"},
		{"p U q R r W p", "p U (q R (r W p))", "((p U q) R r) W p"},
		{"p -> q && p <-> r", "(p -> q && p) <-> r", "p -> (q && p <-> r)"},
		{"p <-> q -> r", "p <-> (q -> r)", "(p <-> q) -> r"},
		{"p ~> q => r", "p ~> (q => r)", "(p ~> q) => r"},
		{"GFp => q ~> r", "(GFp => q) ~> r", "GFp => (q ~> r)"},
		{"p xor q | r", "p xor (q | r)", "(p xor q) | r"},
		{"p && q ^ r", "(p && q) ^ r", "p && (q ^ r)"},
	} {
		_, err := ltl.Parse(c[0], known)
		if want := "write either\n  " + c[1] + "\nor\n  " + c[2]; err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("Parse(%q): %v\nwant %s", c[0], err, want)
		}
		for _, reading := range c[1:] {
			if _, err := ltl.Parse(reading, known); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestParenthesize(t *testing.T) {
	for text, want := range map[string]string{
		"p U q U r -> q -> r <-> p ~> q": "((p U (q U r) -> (q -> r)) <-> p) ~> q",
		"G (p -> F q)":                   "G (p -> F q)",
		"GF R -> X next -> GFp":          "GF R -> (X next -> GFp)",
		"p -> q -> ":                     "p -> q -> ",
	} {
		if got := ltl.Parenthesize(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, unit := range []string{"(", "!", "G", "p U ", "p -> ", `/\ `, "X[9]"} {
		if _, err := ltl.Parse(strings.Repeat(unit, 5000)+"p", known); err == nil || !strings.Contains(err.Error(), "limit of 1,000") {
			t.Errorf("5,000 times %q: %v", unit, err)
		}
	}
	if _, err := ltl.Parse(strings.Repeat("p && ", 20000)+"p", known); err == nil || !strings.Contains(err.Error(), "64 KiB") {
		t.Errorf("a long formula: %v", err)
	}
	if _, err := ltl.Parse(strings.Repeat("(p U q) && ", 3000)+"p", known); err != nil {
		t.Errorf("a wide formula is not a deep one: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readings {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := ltl.Parse(text, known)
		if err != nil {
			if !strings.Contains(err.Error(), " ^") && !strings.Contains(err.Error(), "limit") {
				t.Fatalf("no caret: %v", err)
			}
			return
		}
		again, err := ltl.Parse(formula.String(), known)
		if err != nil && strings.Contains(err.Error(), "limit") {
			return // String adds parentheses
		}
		if err != nil || again.String() != formula.String() {
			t.Fatalf("%q prints as %v, which reads as %v, %v", text, formula, again, err)
		}
	})
}
