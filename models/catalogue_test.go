package models_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/base/words"
	"mcheck/models"
	"mcheck/models/internal/modeltest"
)

var update = flag.Bool("update", false, "rewrite docs/catalogue.md")

const (
	cataloguePage = "../docs/catalogue.md"
	regenerate    = "go test ./models -run TestCataloguePage -update"
)

func TestEveryModelIsDescribed(t *testing.T) {
	name, seen := regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`), map[string]bool{}
	for _, m := range models.All() {
		if !name.MatchString(m.Name) || seen[m.Name] {
			t.Errorf("the name %q is taken, or is not lower-case words joined by hyphens", m.Name)
		}
		seen[m.Name] = true
		if m.Summary == "" || m.Doc == "" {
			t.Errorf("%s lacks a Summary or a Doc", m.Name)
		}
		in := modeltest.Configure(t, m, "")
		for _, s := range in.Settings {
			if s.Help == "" {
				t.Errorf("%s: the setting %s has no help", m.Name, s.Name)
			}
		}
		for _, p := range in.Properties() {
			if p.Doc == "" {
				t.Errorf("%s: the property %s has no meaning", m.Name, p.Name)
			}
		}
	}
}

func TestCataloguePage(t *testing.T) {
	if testing.Short() || underRaceDetector() {
		t.Skip("checks every model in full")
	}
	t.Parallel()
	var index, sections strings.Builder
	common := modeltest.Configure(t, blank, "").Settings
	sections.WriteString("\n## Common settings\n\nA message-passing model takes those of these that its section names. A fault's number is for a whole run.\n")
	writeSettings(&sections, common)
	for _, m := range models.All() {
		in := modeltest.Configure(t, m, "")
		r := modeltest.Check(t, in, checker.Options{})
		tracesConform(t, in, r)
		fmt.Fprintf(&index, "| [%[1]s](#%[1]s) | %s | %s |\n", m.Name, cell(m.Summary), outline(r))
		writeSection(&sections, in, r, common)
	}
	want := fmt.Sprintf(pageHead, regenerate) + index.String() + sections.String()
	if *update {
		if err := os.WriteFile(cataloguePage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(cataloguePage)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(got), "\r\n", "\n"), want); diff != "" {
		t.Errorf("%s is out of date; run %s and read the change (-page +models):\n%s", cataloguePage, regenerate, diff)
	}
}

const pageHead = "# The catalogue\n\n<!-- Generated from the models. To rewrite it: %s -->\n\n" +
	"These models are built into mcheck. The verdicts are those of `mcheck check NAME`, at the default\n" +
	"settings. Many models are wrong on purpose, or become so with `--set KEY=VALUE`: `mcheck describe NAME`\n" +
	"says what each one teaches and which settings to try.\n\n" +
	"| Model | What it is | At its defaults |\n|---|---|---|\n"

func writeSection(b *strings.Builder, in *checker.Instance, r *checker.Result, common []checker.Setting) {
	summary := in.Model.Summary
	fmt.Fprintf(b, "\n## %s\n\n%s.\n\n| Property | Verdict | Meaning |\n|---|---|---|\n", in.Model.Name, cell(strings.ToUpper(summary[:1])+summary[1:]))
	for _, j := range r.Properties {
		fmt.Fprintf(b, "| `%s` | %s | %s |\n", j.Name, verdict(j), cell(j.Doc))
	}
	var own []checker.Setting
	var shared, notes []string
	for _, s := range in.Settings {
		if slices.ContainsFunc(common, func(c checker.Setting) bool { return cmp.Equal(c, s) }) {
			shared = append(shared, "`"+s.Name+"`")
		} else {
			own = append(own, s)
		}
	}
	writeSettings(b, own)
	if shared != nil {
		notes = append(notes, "[Common settings](#common-settings): "+words.List(shared)+".")
	}
	if r.Complete {
		notes = append(notes, "At its defaults it has "+words.Count(r.States, "state")+".")
	}
	if notes != nil {
		fmt.Fprintf(b, "\n%s\n", strings.Join(notes, "\n"))
	}
}

func writeSettings(b *strings.Builder, settings []checker.Setting) {
	if len(settings) > 0 {
		b.WriteString("\n| Setting and default | Values | Meaning |\n|---|---|---|\n")
	}
	for _, s := range settings {
		fmt.Fprintf(b, "| `%s=%s` | %s | %s |\n", s.Name, s.Default, strings.ReplaceAll(s.Allowed(), "|", ", "), cell(s.Help))
	}
}

// blank asks for no setting itself, so it has just those that package process declares.
var blank = checker.Model{Name: "blank", Build: func(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	process.NewRole(sys, "p", 1, 0).Timeout("wait", nil, func(*process.Self[int, int]) {})
	return sys
}}

func outline(r *checker.Result) string {
	var failed []string
	for _, j := range r.Properties {
		if j.Verdict != checker.Holds {
			failed = append(failed, fmt.Sprintf("`%s` %s", j.Name, j.Verdict))
		}
	}
	if failed == nil {
		return "everything holds"
	}
	return strings.Join(failed, ", ")
}

func verdict(j checker.Judgement) string {
	switch {
	case j.Verdict != checker.Violated:
		return string(j.Verdict)
	case j.Trace == nil || j.Trace.Loop != nil || len(j.Trace.Steps) == 0:
		return "**violated**"
	}
	return "**violated** in " + words.Count(len(j.Trace.Steps), "step")
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace(text)
}
