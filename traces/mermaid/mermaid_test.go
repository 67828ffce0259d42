package mermaid_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"mcheck/internal/base/words"
	"mcheck/internal/tooltest"
	"mcheck/internal/tooltest/browser"
	"mcheck/traces/internal/sample"
	"mcheck/traces/mermaid"
)

func TestMermaidReadsIt(t *testing.T) {
	library, err := os.ReadFile("testdata/node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js")
	if err != nil {
		tooltest.Missing(t, "Mermaid: run npm ci in traces/mermaid/testdata")
	}
	tab := browser.Open(t)
	tab.Show("mermaid.html", []byte(`<!DOCTYPE html><meta charset="utf-8"><div></div><script>`+string(library)+"</script>"))
	quoted := func(source []byte) string {
		data, _ := json.Marshal(string(source))
		return string(data)
	}
	var awkward []string
	for _, text := range sample.AwkwardTexts {
		awkward = append(awkward, words.Safe(text))
	}
	for name, want := range map[string][]string{
		"livelock": {"3. REQ (sent at step 2)", "steps 3 to 10", "Still in transit:"},
		"faults":   {"6. OK is lost (sent at step 5)", "7. crashes", "8. REQ(stamp=1) is missed", "Violated here: consistent-cut"},
		"schedule": {"T2", "5. commit", "locks[x]: T1 → T2"},
		"no-steps": {"idle"}, "awkward": awkward, "awkward-table": awkward,
	} {
		source := sample.Written(t, mermaid.Write, sample.All()[name])
		browser.Eval[bool](tab, `mermaid.render("`+name+`", `+quoted(source)+`).then(r => !!(document.querySelector("div").innerHTML = r.svg))`)
		shown := strings.Join(tab.Texts("text"), "\n")
		for _, text := range want {
			if !strings.Contains(shown, text) {
				t.Errorf("%s does not show %q:\n%s", name, text, shown)
			}
		}
	}
	long := sample.Random(2, 4, 1000)
	for _, loop := range []int{0, 10, 500, 990, 1000} {
		long.Loop = &loop
		source := sample.Written(t, mermaid.Write, long)
		if kind := browser.Eval[string](tab, "mermaid.parse("+quoted(source)+").then(r => r.diagramType)"); kind != "sequence" {
			t.Errorf("a long trace is read as %q", kind)
		}
	}
}

func TestLongTraceIsCutToSize(t *testing.T) {
	long := sample.Random(2, 4, 1000)
	for loop, next := range map[int]string{0: ": 1. ", 10: ": 11. ", 990: ": 991. "} {
		long.Loop = &loop
		source := string(sample.Written(t, mermaid.Write, long))
		if len(source) > mermaid.MaxSize || !strings.Contains(source, "are left out") || !strings.Contains(source, ": 1000. ") {
			t.Errorf("got %d bytes:\n%s", len(source), source)
		}
		_, cycle, _ := strings.Cut(source, "\n  loop ")
		if lines := strings.Split(cycle, "\n"); !strings.Contains(lines[1], next) {
			t.Errorf("the cycle after step %d starts with %q", loop, lines[1])
		}
	}
}
