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
	if r.Print(report.Printer{W: &text}); text.Len() > 2000 || !strings.Contains(text.String(), "view-serializable: unknown") {
		t.Errorf("the report is %s", text.String())
	}
	if data, err := json.Marshal(r); err != nil || !strings.HasPrefix(string(data), `{"conflict-serializable":false,"view-serializable":null,`) {
		t.Errorf("the JSON is %s (%v)", data, err)
	}
	if _, err := r.Graph(); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a graph of a million edges gave %v", err)
	}
}
