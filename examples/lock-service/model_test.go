package main

import (
	"fmt"
	"strings"
	"testing"

	"mcheck"
)

func TestTheModelHolds(t *testing.T) {
	mcheck.Test(t, model, mcheck.Case{})
}

// doomed is a test that is meant to fail, and keeps its message.
type doomed struct {
	*testing.T
	message string
}

func (d *doomed) Fatalf(format string, args ...any) { d.message = fmt.Sprintf(format, args...) }

// expectFailure requires that a test fails, with all these texts in its message. "go test -v" shows it.
func expectFailure(t *testing.T, test func(mcheck.T), texts ...string) {
	t.Helper()
	d := &doomed{T: t}
	test(d)
	t.Log(d.message)
	for _, text := range texts {
		if !strings.Contains(d.message, text) {
			t.Errorf("the failure does not say %q", text)
		}
	}
}
