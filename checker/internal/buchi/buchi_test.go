package buchi

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcheck/properties/ltl"
)

// The languages of the automata are tested in package cycle.

func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return "(" + strings.Join(parts, separator) + ")"
}

func compileNegation(t *testing.T, text string) ([]*Automaton, error) {
	t.Helper()
	f, err := ltl.Parse(text, strings.Fields("p q "+strings.Trim(repeat(200, "p# q#", " "), "()")))
	if err != nil {
		t.Fatal(err)
	}
	return Compile(ltl.Not(f))
}

func TestUsualPatternsAreSmall(t *testing.T) {
	for text, want := range map[string][]int{
		"F p":                   {1},
		"F G p":                 {1},
		"G F G F G p":           {1},
		"G p":                   {2},
		"G F p":                 {2},
		"p U q":                 {2},
		"p ~> q":                {2},
		"G (p -> F q)":          {2},
		"G F p -> G F q":        {2},
		"F true":                nil,
		"false ~> p":            nil,
		"G p -> G p":            nil,
		"G p -> F p":            nil,
		"G (F p && X F q)":      {2, 2},
		"(p ~> q) && (q ~> p0)": {2, 2},

		"G " + repeat(200, "(p# -> F q#)", " && "):                             slices.Repeat([]int{2}, 200),
		repeat(200, "p#", " || ") + " ~> " + repeat(200, "(p# && q#)", " || "): {2},
		repeat(60, "G F p#", " && ") + " -> G F q":                             {2},
	} {
		automata, err := compileNegation(t, text)
		var got []int
		for _, a := range automata {
			got = append(got, a.States())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%.60s: automata of %v states, %v; want %v", text, got, err, want)
		}
	}
}

func TestExplosionsAreRefused(t *testing.T) {
	for text, limit := range map[string]string{
		repeat(30, "G p#", " || "):                         "steps",
		repeat(30, "(G F p# -> G F q#)", " && ") + " -> p": "steps",
		repeat(100, "F p#", " <-> "):                       "steps",
		repeat(70, "F G p#", " || "):                       "64 eventualities",
		"F (p && " + strings.Repeat("X ", 30) + "q)":       "4,096 states",
	} {
		if _, err := compileNegation(t, text); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("%.60s: %v; want the limit on %s", text, err, limit)
		}
	}
}
