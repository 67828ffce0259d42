package replication_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/checker"
	"mcheck/models/internal/modeltest"
	"mcheck/models/replication"
	"mcheck/traces/saved"
	"mcheck/traces/svg"
	"mcheck/traces/text"
)

func TestWithoutWriteBackAReadIsStale(t *testing.T) {
	trace := modeltest.Counterexample(t, replication.ABD, "bug=no-write-back", "linearizable")
	if len(trace.Steps) != 18 {
		t.Errorf("the trace has %d steps", len(trace.Steps))
	}
	var written, drawn, stored bytes.Buffer
	for _, err := range []error{text.Write(&written, trace, text.Options{}), svg.Write(&drawn, trace), saved.Write(&stored, trace)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, shown := range []string{written.String(), drawn.String()} {
		for _, want := range []string{"c0 write(1)", "with no return", "c1 read() → 1", "c1 read() → 0", "to 18: no order explains it"} {
			if !strings.Contains(shown, want) {
				t.Errorf("no %q in\n%s", want, shown)
			}
		}
	}
	if !strings.HasPrefix(trace.Reason, "c1's read() returns 0 in step 18") || !strings.HasSuffix(trace.Reason, "it could only return 1.") {
		t.Errorf("the reason is %q", trace.Reason)
	}
	read, err := saved.Read(&stored)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(trace.Operations, read.Operations); diff != "" {
		t.Error(diff)
	}
}

func TestTwoReadersTellTheCriteriaApart(t *testing.T) {
	in := modeltest.Configure(t, replication.ABD, "bug=no-write-back clients=3 ops=1")
	r := modeltest.Check(t, in, checker.Options{Symmetry: true})
	if r.Property("linearizable").Verdict != checker.Violated || r.Property("sequentially-consistent").Verdict != checker.Holds {
		t.Errorf("%+v", r.Properties)
	}
}

func TestAClientMayCrashAndCallAgain(t *testing.T) {
	modeltest.Violates(t, replication.ABD, "clients=1 writers=0 crashes=1 recoveries=1")
}
