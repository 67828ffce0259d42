package schedule

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/graph/formats/dot"

	"mcheck/internal/report"
	"mcheck/properties/serial"
)

func judged(t *testing.T, text string) *Report {
	t.Helper()
	s, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return Judge(s)
}

func TestColumnsAlignWideNames(t *testing.T) {
	var b strings.Builder
	judged(t, "r1(口座) w10(x)").columns(report.Printer{W: &b})
	want := "   T1        T10\n   --------  ------\n1  r1(口座)\n2  (c1)\n3            w10(x)\n4            (c10)\n"
	if diff := cmp.Diff(want, b.String()); diff != "" {
		t.Error(diff)
	}
}

func TestGraphHasEveryEdgeAndOnlyCommittedTransactions(t *testing.T) {
	text, err := judged(t, "w1(x) w2(x) w3(x) r4(x) w3(y') r1(y') c1 c2 c3 a4 c5").Graph()
	if err != nil {
		t.Fatal(err)
	}
	file, err := dot.ParseBytes(text)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, statement := range file.Graphs[0].Stmts {
		got = append(got, statement.String())
	}
	want := []string{
		"T1", "T2", "T3", "T5",
		`T1 -> T2 [label=" w1(x) → w2(x) "]`,
		`T1 -> T3 [label=" w1(x) → w3(x) " color=red penwidth=2]`,
		`T2 -> T3 [label=" w2(x) → w3(x) "]`,
		`T3 -> T1 [label=" w3(y') → r1(y') " color=red penwidth=2]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPastTheLimits(t *testing.T) {
	var writes, text strings.Builder
	for txn := range serial.MaxViewTransactions + 1 {
		fmt.Fprintf(&writes, "w%d(x) ", txn)
	}
	r := judged(t, writes.String()+writes.String())
	r.Print(report.Printer{W: &text})
	if text.Len() > 2000 || !strings.Contains(text.String(), "view-serializable: unknown") {
		t.Errorf("the report is %s", text.String())
	}
	if data, err := json.Marshal(r); err != nil || !strings.HasPrefix(string(data), `{"conflict-serializable":false,"view-serializable":null,`) {
		t.Errorf("the JSON is %s (%v)", data, err)
	}
	if _, err := r.Graph(); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a graph of a million edges gave %v", err)
	}
}

func TestLocking(t *testing.T) {
	for text, want := range map[string]string{ // legal, two-phase, strict, rigorous
		"l1(A) r1(A) u1(A) l2(A) w2(A) u2(A) l1(A) w1(A) u1(A)":          "yes no no no",
		"sl1(A) r1(A) sl2(A) r2(A) c2 xl1(A) w1(A) c1":                   "yes yes yes yes",
		"sl1(A) r1(A) xl1(B) u1(A) w1(B) c1 u1(B)":                       "yes yes yes no",
		"T1: lock-X(A); write(A); unlock(A); commit":                     "yes yes no no",
		"T1: write lock A; write A; downgrade(A); T2: lock-S(A); commit": "yes yes no no",
		"rl1[x] wl1[x] w1[x] wu1[x] wl2[x] ru1[x] c1":                    "no yes no no",
		"rl1[x] wl1[x] w1[x] wu1[x] wl2[x] c1":                           "yes yes no no",
		"xl1(A) w1(A) c1 sl2(A) u1(A)":                                   "no yes yes yes",
		"S1(A) S2(A) X1(A) W1(A) C1":                                     "no yes yes yes",
		"sl1(A) w1(A)":                                                   "no yes yes yes",
		"l1(A) r1(B)":                                                    "no yes yes yes",
		"l1(A) r1(A) c1 u1(B)":                                           "no yes yes yes",
	} {
		var got []string
		for _, f := range judged(t, text).locks {
			got = append(got, f.verdict.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestAReportReadsAsItsSchedule(t *testing.T) {
	for _, text := range []string{"r1(x)", "r1(口座) w10(x) w1(x)", "w1(x) r2(x@init) a1 c2 w3(y)", "l1(A) r1(A) u1(A) l2(A) w2(A) l3(B) c2"} {
		var b strings.Builder
		r := judged(t, text)
		r.Print(report.Printer{W: &b})
		if again := judged(t, b.String()); again.History.String() != r.History.String() || len(again.locking) != len(r.locking) {
			t.Errorf("%s is read as %v", b.String(), again.History)
		}
	}
}

func TestANameEndingInInitIsSaidToBeAnItem(t *testing.T) {
	for text, want := range map[string]string{
		"r1(xinit) w2(x)":                "xinit is read as an item of its own, and not as the initial value of x.",
		"r1(X_Initial) w2(X)":            "X_Initial is read as an item of its own, and not as the initial value of X.",
		"r1(x0) w2(x2) r3(xinit)":        "xinit is read as an item of its own",
		"r1(xinit) w1(x1) r2(x1) w2(x2)": "xinit is read as an item of its own",
		"r1(xinit) w2(y) c1":             "",
		"r1(init) r1(x@init) w2(x) c1":   "",
	} {
		notes := strings.Join(judged(t, text).readings, "\n")
		if !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: the notes are %q, want %q", text, notes, want)
		}
	}
}
