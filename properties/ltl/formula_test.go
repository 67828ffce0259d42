package ltl_test

import (
	"fmt"
	"strings"
	"testing"

	"mcheck/properties/ltl"
)

func mustParse(t *testing.T, text string) ltl.Formula {
	t.Helper()
	f, err := ltl.Parse(text, known)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestHoldsOn(t *testing.T) {
	// A run is its stem, "|" and its cycle; a word has the predicates true at a position.
	for _, c := range []struct{ formula, holds, fails string }{
		{"p", "p | -", "- | p"},
		{"X p", "| p", "p | - p"},
		{"X X X p", "- | p -", "p | - p"},
		{"G p", "p | p", "p | p -"},
		{"F p", "- | - p", "| -"},
		{"G F p", "- | p - -", "p | -"},
		{"F G p", "- | p", "| - p p"},
		{"p U q", "p p | q", "| p"},
		{"G (p U q)", "| q p p", "| - q p"},
		{"p W q", "| p", "p - | q"},
		{"p R q", "q pq | -", "q p | q"},
		{"p R q", "| q", "| q -"},
		{"p ~> q", "| q - p", "q p | -"},
		{"p ~> q", "pq | -", "| p"},
		{"p <-> q", "| -", "| q"},
		{"p -> q && r || false", "| pqr", "| pq"},
	} {
		for run, want := range map[string]bool{c.holds: true, c.fails: false} {
			stem, _, _ := strings.Cut(run, "|")
			states := strings.Fields(strings.Replace(run, "|", "", 1))
			truth := func(i int, atom string) bool { return strings.Contains(states[i], atom) }
			if got := mustParse(t, c.formula).HoldsOn(len(states), len(strings.Fields(stem)), truth); got != want {
				t.Errorf("%s on %s is %v", c.formula, run, got)
			}
		}
	}
}

func TestPremises(t *testing.T) {
	for text, want := range map[string]string{
		"p && q ~> r":                  "[p && q]",
		"G (p -> F q) && (!r ~> q)":    "[p !r]",
		"G ((p -> F q) && (q -> F r))": "[p q]",
		"p -> F q":                     "[]",
		"F p ~> q":                     "[]",
		"!(p ~> q)":                    "[]",
		"(p ~> q) || r":                "[]",
	} {
		if got := fmt.Sprint(mustParse(t, text).Premises()); got != want {
			t.Errorf("premises of %s are %s, want %s", text, got, want)
		}
	}
}

func ExampleParse() {
	predicates := []string{"wants0", "critical0"}
	f, _ := ltl.Parse("[](wants0 -> <>critical0)", predicates)
	fmt.Println(f, f.Atoms())

	_, err := ltl.Parse("GF critcal0", predicates)
	fmt.Println(err)
	// Output:
	// G (wants0 -> F critical0) [wants0 critical0]
	// unknown predicate "critcal0"; did you mean "critical0"?
	//   GF critcal0
	//      ^
}

func ExampleFormula_HoldsOn() {
	run := []string{"idle", "asked", "served"} // and then back to position 1
	truth := func(position int, atom string) bool { return run[position] == atom }

	fmt.Println(ltl.LeadsTo(ltl.Atom("asked"), ltl.Atom("served")).HoldsOn(len(run), 1, truth))
	fmt.Println(ltl.Always(ltl.Eventually(ltl.Atom("idle"))).HoldsOn(len(run), 1, truth))
	// Output:
	// true
	// false
}
