package svg_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"mcheck/checker"
	"mcheck/models/exclusion"
	"mcheck/traces/internal/sample"
	"mcheck/traces/svg"
)

var update = flag.Bool("update", false, "redraw docs/livelock.svg")

func TestLivelockPictureIsCurrent(t *testing.T) {
	const path = "../../docs/livelock.svg"
	model, err := exclusion.Attempt3Retry.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Check(t.Context(), checker.Options{Properties: []string{"no-livelock"}})
	if err != nil {
		t.Fatal(err)
	}
	want := sample.Written(t, svg.Write, result.Trace())
	if *update {
		if err := os.WriteFile(path, want, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("docs/livelock.svg is out of date; run go test ./traces/svg -run Livelock -update, and look at it (%v)", err)
	}
}
