package cuts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
	"mcheck/properties/causality"
)

func TestParseCut(t *testing.T) {
	log := mustRead(t, request(t)+"T[main,5=x] {\"T[main,5=x]\":1}\n", Options{})
	for text, want := range map[string]causality.Cut{
		"p0=2,p1=1":          {0, 2, 1},
		" p1 = 010 , p0=3, ": nil,
		" p1 = 01 , p0=3, ":  {0, 3, 1},
		"p0=2 p1=1":          {0, 2, 1},
		"p1=3":               {0, 0, 3},
		"T[main,5=x]=1,p0=1": {1, 1, 0},
		"":                   nil,
		"p0":                 nil,
		"p0=x":               nil,
		"p0=-1":              nil,
		"p0=4":               nil,
		"p2=1":               nil,
		"p0=1,p0=1":          nil,
	} {
		if got, err := log.ParseCut(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestReportNamesTheMessageThatCrossesBackwards(t *testing.T) {
	log := mustRead(t, request(t), Options{})
	var inconsistent []string
	for i := range 4 {
		for j := range 4 {
			if cut := (causality.Cut{i, j}); !log.Report(cut).Cut.Consistent {
				inconsistent = append(inconsistent, tuple(cut))
			}
		}
	}
	if got := strings.Join(inconsistent, " "); got != "(0, 2) (0, 3) (3, 0) (3, 1) (3, 2)" {
		t.Errorf("inconsistent cuts: %s", got)
	}
	want := []Message{{Event{"p1", 3, "", 9, "send the reply"}, Event{"p0", 3, "", 11, "receive the reply"}}}
	if got := log.Report(causality.Cut{3, 2}).Cut.Orphans; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGraphvizDrawsTheLatticeWithTextAsText(t *testing.T) {
	log := mustRead(t, strings.ReplaceAll(request(t), "start up", `"\N" &lt; <b>\`), Options{})
	text, err := log.Graph(causality.Cut{2, 1})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "lattice.dot"), text, 0o600); err != nil {
		t.Fatal(err)
	}
	svg, _ := tooltest.Run(t, dir, "dot", "-Tsvg", "lattice.dot")
	for part, want := range map[string]int{
		`class="node"`: 11, `class="edge"`: 14, `fill="gold"`: 1, `p1: &quot;\N&quot; &amp;lt; &lt;b&gt;\<`: 3,
	} {
		if got := strings.Count(svg, part); got != want {
			t.Errorf("%d of %s, want %d", got, part, want)
		}
	}
}
