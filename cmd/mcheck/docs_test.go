package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"mcheck/cmd/mcheck/internal/commands"
	"mcheck/internal/cli"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	env := cli.Env{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
	if status := cli.Run(t.Context(), commands.Program(), env, args); status != 0 {
		t.Fatalf("%q: status %d:\n%s", args, status, &out)
	}
	return out.String()
}

func page(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	listed := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(output(t, "help"), -1)
	if len(listed) < 10 {
		t.Fatalf("the help lists only %q", listed)
	}
	for _, match := range listed {
		name := match[1]
		if _, example, _ := strings.Cut(output(t, "help", name), "\nExample\n"); !strings.Contains(example, "mcheck "+name) {
			t.Errorf("%s has no example", name)
		}
		if !strings.Contains(page(t, "cli.md"), "`"+name) {
			t.Errorf("cli.md lacks %s", name)
		}
	}
}

func TestTheManualHasEveryFlagOfTheCheckingCommands(t *testing.T) {
	for command, name := range map[string]string{"check": "cli.md", "compare": "cli.md", "conform": "cli.md", "runs": "cli.md", "gate": "ci.md"} {
		for _, match := range regexp.MustCompile(`(?m)^  (--[a-z-]+)`).FindAllStringSubmatch(output(t, "help", command), -1) {
			if !strings.Contains(page(t, name), "`"+match[1]) {
				t.Errorf("%s lacks %s %s", name, command, match[1])
			}
		}
	}
}

func TestTheManualShowsWhatComparePrints(t *testing.T) {
	_, session, _ := strings.Cut(page(t, "cli.md"), "$ mcheck compare ")
	session, _, _ = strings.Cut(session, "```")
	line, shown, _ := strings.Cut(session, "\n")
	if got := output(t, strings.Fields("compare "+line)...); got != shown {
		t.Errorf("it now prints:\n%s", got)
	}
}
