package purity

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
)

func TestCallsThatMayEndTheProgram(t *testing.T) {
	report := analysed(t, list(t, "./testdata/hazards"))
	var got []string
	for _, b := range report.Builds {
		got = append(got, b.Hazard)
	}
	slices.Sort(got)
	if want := []string{"", "main.go:28 calls log.Fatalf", "main.go:34 is recursive", "main.go:52 calls testing.Fatal"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	path, _ := filepath.Abs("testdata/hazards/main.go")
	if !bytes.Contains(report.Rewritten[path], []byte(`mcheckorder.Hazard("main.go:28 calls log.Fatalf")`)) {
		t.Errorf("the program is not told:\n%s", report.Rewritten[path])
	}
}
