package checker_test

import (
	"fmt"
	"slices"
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/properties"
	"mcheck/properties/ltl"
)

func TestFormulasAboutSteps(t *testing.T) {
	for formula, verdict := range map[string]string{
		"!taken(go) && X taken(go)":            "holds",
		"G (taken(go) <-> s1 && !taken(spin))": "holds",
		"G (enabled(spin) <-> s1)":             "holds",
		"G (taken(end) -> X !taken(end))":      "holds",
		"G F taken(end)":                       "violated by 0 1 (2)",
		"F G !taken(spin)":                     "holds",
		"G !taken(spin)":                       "violated by 0 1 1",
		"taken(spin) ~> taken(end)":            "holds",
	} {
		if got := story(judge(t, drawn("go 0>1", "spin? 1>1", "end 1>2"), formula)); got != verdict {
			t.Errorf("%s: got %s, want %s", formula, got, verdict)
		}
	}
}

func TestAPrefixBreaksAFormulaInAnEndlessModel(t *testing.T) {
	in, err := checker.Model{Name: "counter", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("inc", checker.Obligatory, nil, func(n *int) { *n++ })
		sys.Predicate("small", func(n *int) bool { return *n < 3 })
		return sys
	}}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	for formula, verdict := range map[string]string{
		"G small": "violated by 0 1 2 3", "small U state == 5": "violated by 0 1 2 3", "F[0..2] !small": "violated by 0 1 2",
		"G F small && G (state == 1 -> X X small)": "violated by 0 1 2 3",
	} {
		for _, o := range []checker.Options{{MaxStates: 1000}, {}, {Search: checker.DepthFirst}, {Search: checker.Random}} {
			o.LTL = formula
			r, err := in.Check(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			want(t, story(r.Property("ltl")), verdict)
			if again, err := in.Replay(t.Context(), r.Trace()); err != nil || !again.Stands {
				t.Errorf("%+v: the replay gives %+v, %v", o, again, err)
			}
		}
	}
}

func TestAComparisonWithAProcessAgreesWithItsPredicate(t *testing.T) {
	for formula, verdict := range map[string]checker.Verdict{
		"G (p0.Phase != critical)":                   checker.Violated,
		"G (p0.Phase == critical <-> critical0)":     checker.Holds,
		"G (taken(p1 enter) -> p1.Phase = critical)": checker.Holds,
	} {
		want(t, check(t, exclusion.Attempt3.Build, checker.Options{LTL: formula}).Verdict(), verdict)
	}
}

func TestAStringIsSpeltRightIfSomeStateHasIt(t *testing.T) {
	for _, o := range []checker.Options{{}, {Search: checker.DepthFirst}, {MaxStates: 10_000}, keptIn(t.TempDir(), checker.Options{})} {
		o.LTL = "G (p0.Phase != critcal)"
		wantText(t, errOf(attempt(exclusion.RicartAgrawala.Build, o, "n=2", "requesters=2")), `unknown value "critcal"; did you mean "critical"?`)
	}
	for formula, doubted := range map[string]bool{"G (p1.Phase != critical)": false, `G (p1.Phase != "critical")`: false, `G (p0.Phase != "lost")`: true} {
		j := check(t, exclusion.RicartAgrawala.Build, checker.Options{LTL: formula}, "n=2", "requesters=1").Property("ltl")
		want(t, j.Verdict, checker.Holds)
		want(t, slices.Contains(j.Assumes, `that "lost", which was not seen, is spelt right`), doubted)
	}
}

type colour uint8

func (c colour) String() string { return [...]string{"red", "green"}[c] }

type cell struct {
	Colour colour
	Next   *cell
}

type assorted struct {
	N      int
	Ratio  float64
	On     bool
	Name   string
	Owner  checker.ID
	Seen   checker.Set
	Marks  checker.PerID[int]
	Cells  []cell
	ByName map[string]cell
	Clock  checker.Time
}

func assortment(*checker.Settings) checker.Checkable {
	sys := checker.New(assorted{
		N: -2, Ratio: 0.1, On: true, Name: "a b", Owner: 1, Seen: checker.SetOf(0, 1), Marks: []int{7, 8},
		Cells: []cell{{1, &cell{}}}, ByName: map[string]cell{"x": {Colour: 1}}, Clock: 1,
	})
	sys.NameIDs("t0", "t1")
	sys.ShiftTimes()
	sys.Action("rest", checker.Optional, nil, nil).By("t0")
	sys.Require(properties.LTL[assorted]("own", ltl.Always(ltl.Compare("N", "<", "0"))))
	return sys
}

func TestComparisons(t *testing.T) {
	want(t, check(t, assortment, checker.Options{}).Verdict(), checker.Holds)
	for _, comparison := range []string{
		"N == -2", "N < 1", "N <= -2", "!N > -2", "N != 2", "Ratio == 0.10", "Ratio >= N", "On == TRUE", `Name == "a b"`, `Name != "a"`,
		"Owner == t1", "Owner == 1", "Owner != nobody", "Seen == {t1, t0}", "Seen != {t0}", "Seen != {}", "len(Seen) == 2", "len(Marks) == 2",
		"Marks[t1] == 8", "Marks[0] < Marks[1]", "Cells[0].Colour == green", "Cells[0].Next.Colour == red", "Cells[0].Next.Next == none",
		"Cells[1].Colour != red", "!Cells[1].Colour == red", "!Marks[2] >= 0", "ByName[x].Colour == Cells[0].Colour", `ByName["y"].Colour != red`, "Clock != 0",
	} {
		for formula, verdict := range map[string]checker.Verdict{comparison: checker.Holds, fmt.Sprintf("!(%s)", comparison): checker.Violated} {
			if got := check(t, assortment, checker.Options{LTL: formula}).Verdict(); got != verdict {
				t.Errorf("%s: %s", formula, got)
			}
		}
	}
}

func TestMisspeltAtoms(t *testing.T) {
	for formula, says := range map[string]string{
		"F taken(rset)":             `unknown action "rset"; did you mean "rest"?`,
		"F enabled(t1 rest)":        `did you mean "t0 rest"?`,
		"Ownr == t0":                `unknown field "Ownr"; did you mean "Owner"?`,
		"Cells[0].Color == red":     `did you mean "Colour"?`,
		"Cells[0].Colour != gren":   `unknown value "gren"; did you mean "green"?`,
		"Name != Cells[0].Color":    `did you mean "Colour"?`,
		"Name != Cells[0].Colour":   "cannot be compared",
		"Cells[0].Colour < green":   "only with == and !=",
		"Owner != t2":               `unknown value "t2"`,
		"Seen != {t0, t2}":          `unknown value "t2"`,
		"Marks[t2] != 0":            `unknown ID "t2"`,
		"N != many":                 "neither a number",
		"On != 1":                   `unknown value "1"`,
		"N.Size == 1":               "has no part Size",
		"G Name != ab":              `unknown value "ab"; did you mean "a b"?`,
		"F Name == Nme":             "put it in quotes",
		"G ByName[y].Colour != red": `unknown value "y"`,
		"Cells == 1":                "cannot spell",
		"len(N) == 1":               "needs a list",
		"G Clock < 3":               "renames its logical times",
	} {
		_, err := attempt(assortment, checker.Options{LTL: formula})
		wantText(t, err, says)
	}
}
