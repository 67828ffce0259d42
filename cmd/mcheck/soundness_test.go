package main

import (
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/internal/cli"
	"mcheck/properties"
)

// checkCounting runs the check command on a model that counts from 0 to 3.
func checkCounting(t *testing.T, ps ...properties.Property[int]) (status int, output string) {
	model := checker.Model{Name: "counting", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < 3 }, func(n *int) { *n++ })
		sys.Require(ps...)
		return sys
	}}
	var out strings.Builder
	env := cli.Env{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
	status = cli.Run(t.Context(), cli.Program{Models: []checker.Model{model}}, env, []string{"check"})
	return status, out.String()
}

func TestAViolationFailsACheckThatGoesOnToTheEnd(t *testing.T) {
	status, output := checkCounting(t,
		properties.Invariant("not-one", func(n *int) bool { return *n != 1 }),
		properties.Invariant("small", func(n *int) bool { return *n < 9 }))
	if status != 1 || !strings.Contains(output, "4 states") {
		t.Errorf("exit status %d after:\n%s", status, output)
	}
}

func TestAPanicInTheInitialStateFailsACheck(t *testing.T) {
	status, output := checkCounting(t, properties.Invariant("ratio", func(n *int) bool { return 6 / *n > 0 }))
	if status != 2 || !strings.Contains(output, `property "ratio"`) || strings.Contains(output, "goroutine") {
		t.Errorf("exit status %d after:\n%s", status, output)
	}
}
