package svg_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"mcheck/checker"
	"mcheck/models/agreement"
	"mcheck/models/exclusion"
	"mcheck/traces/internal/sample"
	"mcheck/traces/svg"
)

var update = flag.Bool("update", false, "redraw the traces in docs")

func TestPicturesInTheManualAreCurrent(t *testing.T) {
	for _, picture := range []struct {
		path     string
		model    checker.Model
		settings map[string]string
		property string
	}{
		{"docs/livelock.svg", exclusion.Attempt3Retry, nil, "no-livelock"},
		{"docs/paxos.svg", agreement.Paxos, map[string]string{"bug": "own-value"}, "agreement"},
	} {
		model, err := picture.model.Configure(picture.settings)
		if err != nil {
			t.Fatal(err)
		}
		result, err := model.Check(t.Context(), checker.Options{Properties: []string{picture.property}})
		if err != nil {
			t.Fatal(err)
		}
		path, want := "../../"+picture.path, sample.Written(t, svg.Write, result.Trace())
		if *update {
			if err := os.WriteFile(path, want, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
			t.Errorf("%s is out of date; run go test ./traces/svg -run Manual -update, and look at it (%v)", picture.path, err)
		}
	}
}
