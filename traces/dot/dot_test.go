package dot_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcheck/internal/base/words"
	"mcheck/internal/tooltest"
	"mcheck/traces"
	"mcheck/traces/dot"
	"mcheck/traces/internal/sample"
)

type drawn struct {
	Objects []struct{ Name string }
	Edges   []struct {
		Tail, Head int
		Label      []struct{ Text string } `json:"_ldraw_"`
	}
}

func draw(t *testing.T, trace *traces.Trace) (g drawn) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "trace.dot"), sample.Written(t, dot.Write, trace), 0o600); err != nil {
		t.Fatal(err)
	}
	out, warnings := tooltest.Run(t, dir, "dot", "-Tjson", "trace.dot")
	if err := json.Unmarshal([]byte(out), &g); err != nil || strings.Contains(warnings, "Warning:") {
		t.Fatal(err, warnings)
	}
	return g
}

func TestShape(t *testing.T) {
	for name, want := range map[string]struct{ nodes, edges, lastHead int }{
		"livelock": {10, 10, 2}, "faults": {15, 14, 14}, "no-steps": {1, 1, 0}, "awkward": {21, 21, 16},
	} {
		g := draw(t, sample.All()[name])
		if len(g.Objects) != want.nodes || len(g.Edges) != want.edges || g.Edges[len(g.Edges)-1].Head != want.lastHead {
			t.Errorf("%s: got %+v, want %+v", name, g, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	trace := sample.AwkwardTable()
	trace.Initial.Value.Text = strings.Repeat("x", 20_000)
	for i, edge := range draw(t, trace).Edges {
		if got, want := edge.Label[len(edge.Label)-1].Text, ". "+words.Safe(sample.AwkwardTexts[i]); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
