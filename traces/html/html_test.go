package html_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"mcheck/internal/base/words"
	"mcheck/internal/tooltest/browser"
	"mcheck/traces/html"
	"mcheck/traces/internal/picture"
	"mcheck/traces/internal/sample"
)

type reader struct {
	*browser.Tab
	t *testing.T
}

func (r reader) sees(selector string, want ...string) {
	r.t.Helper()
	var got []string
	if !browser.Eventually(func() bool { got = r.Texts(selector); return slices.Equal(got, want) }) {
		r.t.Fatalf("%s: got %q, want %q", selector, got, want)
	}
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	r := reader{browser.Open(t), t}
	r.stepsThroughACycle()
	r.followsFaults()
	r.reachesTheEndOfALongTrace()
	r.readsAwkwardText()
	r.switchesToDark()
	r.hostsTheViewer()
}

func (r reader) stepsThroughACycle() {
	address := r.Show("trace.html", sample.Written(r.t, html.Write, sample.Livelock()))
	r.sees("h1", "retry: no-livelock is violated")
	r.sees(".counter", "step 10 of 10")
	r.Press(kb.Home)
	r.sees("button:disabled", "Start", "← Back")
	r.sees("mark")

	r.Press(kb.ArrowRight)
	r.sees(".sentence", "p0: request; sends REQ to p1")
	r.sees(".cards .changed", "phase idle → waiting")
	r.sees(".channels mark", "REQ")

	r.Click("button.next")
	r.Click("button.next")
	r.sees(".counter", "step 3 of 10")
	r.sees(".acting h2", "p0waiting")
	r.sees(".channels li", "from p1 REQ", "from p0 REQREJECT")
	r.sees(".channels mark, .channels del", "REQ", "REJECT")

	r.Press(kb.End)
	r.sees(".verdict b", "Violated by this cycle: no-livelock. ")
	r.Press(kb.ArrowRight)
	r.sees(".counter", "step 3 of 10")
	r.Click("button.back")
	r.sees(".counter", "step 2 of 10")

	at := browser.Eval[[]float64](r.Tab, `{
	  const box = [...document.querySelectorAll(".drawing text")].find(e => e.textContent === "abort").getBoundingClientRect();
	  [box.x + 5, box.y + 5] }`)
	r.Do(chromedp.MouseClickXY(at[0], at[1]))
	r.sees(".sentence", "p0: abort")
	r.Await(`location.hash === "#step=7"`)
	r.Await(`getComputedStyle(document.querySelector(".cursor")).borderTopWidth === "0px"`) // which would strike through labels

	r.Visit(address + "#step=9")
	r.sees(".counter", "step 9 of 10")
	r.Press(kb.Home)
	r.sees(".sentence", "The initial state")
}

func (r reader) followsFaults() {
	r.Show("trace.html", sample.Written(r.t, html.Write, sample.Faults()))
	r.Press(kb.Home + "jjjjjj")
	r.sees(".channels del", "OK")
	r.Press("j")
	r.sees(".card.down h2", "cdown")
	r.Click("button.last")
	r.sees(".note", "b has heard enough")
	r.sees("button:disabled", "Next →", "End")
}

func (r reader) reachesTheEndOfALongTrace() {
	r.Show("trace.html", sample.Written(r.t, html.Write, sample.Random(1, 3, 400)))
	r.Press(kb.End)
	r.sees(".counter", "step 400 of 400")
	r.Await(`{ // the last step's number is in sight
	  const box = [...document.querySelectorAll(".drawing text")].find(e => e.textContent === "400").getBoundingClientRect();
	  box.width > 0 && box.top > 0 && box.bottom < innerHeight }`)
}

func (r reader) readsAwkwardText() {
	r.Show("trace.html", sample.Written(r.t, html.Write, sample.Awkward()))
	r.sees("h1", "</script><b>x</b>: 50%_#35; is violated")
	r.Press(kb.Home)
	for _, text := range sample.AwkwardTexts {
		r.Press("j")
		r.sees(".channels mark", words.Safe(text))
		r.Press("j")
	}
	r.sees("b:not(.verdict b)")
}

func (r reader) switchesToDark() {
	for scheme, want := range map[string][]string{"light": {"rgb(255, 255, 255)", "rgb(27, 31, 36)"}, "dark": {"rgb(21, 24, 28)", "rgb(232, 234, 237)"}} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		if _, err := chromedp.Call(r.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
			r.t.Fatal(err)
		}
		r.Await(`getComputedStyle(document.body).backgroundColor === "` + want[0] + `"`)
		r.Await(`getComputedStyle(document.querySelector(".fill-ink")).fill === "` + want[1] + `"`)
	}
}

func (r reader) hostsTheViewer() {
	r.Show("host.html", []byte(`<!DOCTYPE html><meta charset="utf-8"><style>`+html.CSS+`</style><div></div><script>`+html.JS+
		`const viewer = mcheckViewer(document.querySelector("div"))</script>`))
	for name, want := range map[string]string{"schedule": "step 5 of 5", "no-steps": "step 0 of 0", "faults": "step 14 of 14"} {
		view, err := json.Marshal(html.ViewOf(sample.All()[name]))
		if err != nil {
			r.t.Fatal(err)
		}
		browser.Eval[int](r.Tab, "viewer.show("+string(view)+", Infinity), viewer.position")
		r.sees(".counter", want)
	}
}

func TestPageFetchesNothing(t *testing.T) {
	page := string(sample.Written(t, html.Write, sample.Faults()))
	if found := regexp.MustCompile(`\b(src|href)=|url\(|@import`).FindString(page); found != "" || !strings.Contains(page, "default-src 'none'") {
		t.Errorf("the page may fetch something: %s", found)
	}
}

func TestStyleSheetHasEveryColor(t *testing.T) {
	for _, c := range picture.Palette {
		name := string(c.Color)
		if strings.Count(html.CSS, "--"+name+":") != 2 || !strings.Contains(html.CSS, ".fill-"+name) || !strings.Contains(html.CSS, ".stroke-"+name) {
			t.Errorf("%s lacks a light value, a dark value or a class", name)
		}
	}
}
