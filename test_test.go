package mcheck

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

// spy is a test that remembers how it failed.
type spy struct {
	*testing.T
	deadline time.Time
	failure  string
}

func (s *spy) Fatalf(format string, args ...any) { s.failure = fmt.Sprintf(format, args...) }
func (s *spy) Deadline() (time.Time, bool)       { return s.deadline, !s.deadline.IsZero() }

var endless = checker.Model{Name: "endless", Build: func(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	sys.Action("add", checker.Optional, nil, func(n *int) { *n++ })
	sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
	return sys
}}

var vacuous = checker.Model{Name: "vacuous", Build: func(*checker.Settings) checker.Checkable {
	sys := checker.New(0)
	sys.Require(properties.LeadsTo("answered", func(n *int) bool { return *n == 1 }, func(n *int) bool { return *n == 2 }))
	return sys
}}

func TestHelper(t *testing.T) {
	broken, few := []string{"mutual-exclusion"}, checker.Options{MaxStates: 10}
	for _, c := range []struct {
		model checker.Model
		Case
		says []string // nothing, for a pass
	}{
		{exclusion.RicartAgrawala, Case{}, nil},
		{exclusion.Attempt3, Case{Violated: broken}, nil},
		{exclusion.Attempt3, Case{Set: map[string]string{"n": "3"}},
			[]string{"mutual-exclusion is violated", "receives REQ", "Repeat with: mcheck check attempt3 --set n=3\n"}},
		{exclusion.RicartAgrawala, Case{Violated: broken}, []string{"mutual-exclusion holds, but should be violated"}},
		{exclusion.RicartAgrawala, Case{Violated: []string{"mutual-exclusoin"}}, []string{`did you mean "mutual-exclusion"`}},
		{exclusion.RicartAgrawala, Case{Set: map[string]string{"n": "many"}}, []string{"n=many"}},
		{vacuous, Case{}, []string{"answered holds only because its premise is never true; AllowVacuous"}},
		{vacuous, Case{AllowVacuous: true}, nil},
		{endless, Case{Options: few}, []string{"natural is unknown", "go test -C", "-run '^TestHelper$'"}},
		{endless, Case{Options: few, Violated: []string{"natural"}}, []string{"natural is unknown"}},
		{endless, Case{Options: few, NoViolation: []string{"natural"}}, nil},
		{endless, Case{Options: checker.Options{Timeout: time.Millisecond}, NoViolation: []string{"natural"}}, []string{"natural is unknown: time ran out"}},
		{endless, Case{Options: few, NoViolation: []string{"natural", "naturl"}}, []string{`did you mean "natural"`}},
		{exclusion.RicartAgrawala, Case{NoViolation: broken}, nil},
		{exclusion.Attempt3, Case{NoViolation: broken}, []string{"mutual-exclusion is violated"}},
		{exclusion.Attempt3, Case{Violated: broken, NoViolation: broken}, []string{"is in both"}},
	} {
		s := &spy{T: t}
		Test(s, c.model, c.Case)
		if c.says == nil && s.failure != "" {
			t.Errorf("%s %+v fails: %s", c.model.Name, c.Case, s.failure)
		}
		for _, phrase := range c.says {
			if !strings.Contains(s.failure, phrase) {
				t.Errorf("%s %+v: want %q in the failure:\n%s", c.model.Name, c.Case, phrase, s.failure)
			}
		}
	}
}

func TestHelperStopsAtTheDeadline(t *testing.T) {
	s := &spy{T: t, deadline: time.Now().Add(200 * time.Millisecond)}
	Test(s, endless, Case{})
	if !strings.Contains(s.failure, "the test's deadline") {
		t.Errorf("the failure is %q", s.failure)
	}
}

// Whole directories are embedded, so something large that is left in one would swell every binary.
func TestEmbeddedSourceIsSmall(t *testing.T) {
	var size int64
	err := fs.WalkDir(source, ".", func(_ string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	if err != nil || size > 4<<20 {
		t.Errorf("the embedded source takes %d bytes (%v); a go.mod in a directory keeps it out", size, err)
	}
}
