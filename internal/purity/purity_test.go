package purity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/internal/purity/findings"
	"mcheck/internal/tooltest"
	"mcheck/models"
)

func list(t testing.TB, pkg string) []byte {
	listing, _ := tooltest.Run(t, ".", "go", slices.Concat([]string{"list", "-buildvcs=false"}, ListFlags(), []string{pkg})...)
	return []byte(listing)
}

func analysed(t testing.TB, listing []byte) *findings.Report {
	report, err := Analyse(listing, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestMarkedLinesAndNoOthers(t *testing.T) {
	listing := list(t, "./testdata/cases")
	report := analysed(t, listing)
	refused := map[string]string{}
	for _, b := range report.Builds {
		for _, r := range b.Refusals {
			refused[fmt.Sprint(r.File, ":", r.Line)] += r.Message
		}
	}
	dir, _ := filepath.Abs("testdata/cases")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	marks := 0
	for _, path := range append(paths, filepath.Join(dir, "proto", "proto.go")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rewritten := report.Rewritten[path]
		for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n") {
			at := fmt.Sprint(path, ":", i+1)
			_, want, marked := strings.Cut(line, " // refused: ")
			if got := refused[at]; marked != (got != "") || !strings.Contains(got, want) {
				t.Errorf("%s: refused with %q, want %q", at, got, want)
			}
			head := regexp.MustCompile(`(?s)mcheckorder\.(Start|Keys|DeleteFunc)\(` + regexp.QuoteMeta(fmt.Sprintf("%q", at)) + `.*?\)[;)]( mcheckLoop.Next.*?;)?`).Find(rewritten)
			if strings.HasSuffix(line, " order") != (head != nil) || strings.HasSuffix(line, " filtered order") != bytes.Contains(head, []byte("func() bool")) {
				t.Errorf("%s: %q is rewritten as %q", at, line, head)
			}
			if marked || head != nil {
				marks++
			}
		}
	}
	if marks < 60 {
		t.Errorf("only %d lines are marked", marks)
	}
	t.Run("the rewritten files compile, with their lines in place", func(t *testing.T) { compile(t, report.Rewritten) })
	t.Run("without export data", func(t *testing.T) {
		unreadable := regexp.MustCompile(`"Export": ".*"`).ReplaceAll(listing, []byte(`"Export": "purity.go"`))
		if diff := cmp.Diff(report, analysed(t, unreadable)); diff != "" {
			t.Error(diff)
		}
	})
}

func compile(t *testing.T, rewritten map[string][]byte) {
	dir, replace := t.TempDir(), map[string]string{}
	for path, text := range rewritten {
		replace[path] = filepath.Join(dir, filepath.Base(path))
		old, _ := os.ReadFile(path)
		lastFunction := func(text []byte) int {
			return bytes.Count(text[:bytes.LastIndex(text, []byte("\treturn "))], []byte("\n"))
		}
		if err := os.WriteFile(replace[path], text, 0o600); err != nil || lastFunction(old) != lastFunction(text) {
			t.Errorf("%s: lines have moved (%v)", path, err)
		}
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	tooltest.Run(t, ".", "go", "list", "-export", "-buildvcs=false", "-overlay", filepath.Join(dir, "overlay.json"), "./testdata/cases")
}

// The catalogue is compiled without the analysis, so it must need nothing of it.
func TestTheCatalogueIsPure(t *testing.T) {
	report := analysed(t, list(t, "./testdata/catalogue"))
	if len(report.Builds) != len(models.All()) {
		t.Errorf("%d of %d models were found", len(report.Builds), len(models.All()))
	}
	for _, b := range report.Builds {
		if err := findings.Refuse(b.Refusals); err != nil {
			t.Error(err)
		}
		if b.Rewritten {
			t.Errorf("%s:%d: the model has a loop over a map whose order may matter", b.File, b.Line)
		}
	}
}

func BenchmarkWholeCatalogue(b *testing.B) {
	listing := list(b, "./testdata/catalogue")
	for b.Loop() {
		analysed(b, listing)
	}
}
