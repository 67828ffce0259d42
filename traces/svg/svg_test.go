package svg_test

import (
	"strings"
	"testing"

	"mcheck/internal/base/words"
	"mcheck/internal/tooltest/browser"
	"mcheck/traces/internal/sample"
	"mcheck/traces/svg"
)

// collisions lists the texts that stick out of the picture, and the level ones that overlap.
const collisions = `{
  const page = document.documentElement.getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].map(e => ({e, box: e.getBoundingClientRect()}));
  const level = texts.filter(t => !t.e.hasAttribute("transform"));
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  [
    ...texts.filter(({box}) => box.left < page.left || box.right > page.right || box.top < page.top || box.bottom > page.bottom),
    ...level.filter(a => level.some(b => a !== b && overlap(a.box, b.box))),
  ].map(t => t.e.textContent)
}`

func TestChromiumDrawsIt(t *testing.T) {
	var awkward []string
	for _, text := range sample.AwkwardTexts {
		awkward = append(awkward, words.Safe(text))
	}
	want := map[string][]string{
		"livelock": {"retry: no-livelock is violated", "REJECT", "repeats for ever", "backed-off", "still in transit", "Both want the section"},
		"faults":   {"lost", "copied", "crash", "missed", "recover", "cut", "critical", "Violated here: consistent-cut"},
		"schedule": {"T1\nT2\nwhat changes", "locks[x]: T1 → T2"},
		"awkward":  awkward, "awkward-table": awkward,
	}
	tab := browser.Open(t)
	for name, trace := range sample.All() {
		tab.Show("trace.svg", sample.Written(t, svg.Write, trace))
		if strange := tab.Texts(":not(svg, title, desc, rect, path, circle, text)"); len(strange) > 0 {
			t.Fatalf("%s has strange elements: %q", name, strange)
		}
		if texts := browser.Eval[[]string](tab, collisions); len(texts) > 0 {
			t.Errorf("%s: these collide: %q", name, texts)
		}
		shown := strings.Join(tab.Texts("text"), "\n")
		for _, text := range want[name] {
			if !strings.Contains(shown, text) {
				t.Errorf("%s does not show %q", name, text)
			}
		}
	}
}
