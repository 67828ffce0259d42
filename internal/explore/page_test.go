package explore_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cdp "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"mcheck/checker"
	"mcheck/internal/tooltest/browser"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

type user struct {
	*browser.Tab
	t *testing.T
}

// sees waits for the page to come to rest with these texts.
func (u user) sees(selector string, want ...string) {
	u.t.Helper()
	var got []string
	if !browser.Eventually(func() bool {
		resting := browser.Eval[bool](u.Tab, `document.body.ariaBusy === "false"`)
		got = u.Texts(selector)
		return resting && slices.Equal(got, want)
	}) {
		u.t.Fatalf("%s: got %q, want %q; the page's problem is %q", selector, got, want, u.Texts("#problem"))
	}
}

// downloads picks a format from the menu, and returns the file that the browser saves.
func (u user) downloads(ending string) string {
	u.t.Helper()
	dir := u.t.TempDir()
	if _, err := chromedp.Call(u.Context, cdp.SetDownloadBehavior, cdp.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}); err != nil {
		u.t.Fatal(err)
	}
	u.Click("#download summary")
	u.Click(`#formats [value="` + ending + `"]`)
	var content []byte
	browser.Eventually(func() bool {
		content, _ = os.ReadFile(filepath.Join(dir, "attempt3"+ending))
		return len(content) > 0
	})
	return string(content)
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	u := user{browser.Open(t), t}
	u.stepsAndShares(serve(t, exclusion.Attempt3))
	u.jumpsToACycle(serve(t, exclusion.Attempt3Retry))
	u.meetsAwkwardTextAndAFault()
	u.keepsItsRunDuringASlowCheck()
	u.meetsAnActionThatPanics()
	u.losesItsServer()
}

func (u user) stepsAndShares(address string) {
	u.Visit(address)
	u.sees("#moves .label", "p0 request", "p1 request")
	u.Click("#moves button:nth-child(2)")
	u.sees("#moves .label", "p0 request", "p0 receives REQ from p1")
	u.Press("1u2")
	u.sees(".sentence", "p0 receives REQ from p1; sends OK to p1")
	u.Click("#undo")
	u.sees(".counter", "step 1 of 1")
	browser.Eval[bool](u.Tab, "history.back(), true")
	u.sees(".counter", "step 2 of 2")

	// p1 gets its OK and enters. Then p0 asks, gets one too, and enters.
	u.Press("221211")
	u.sees("#properties .bad b", "mutual-exclusion")
	u.sees("#caption", "p0 and p1 are in the critical section at the same time.")
	u.Press("1")
	u.sees(".sentence, .verdict b", "p0: exit", "Violated at step 8: mutual-exclusion. ")
	u.sees("#properties .bad .truth", "broken at step 8")
	if text := u.downloads(".json"); !strings.Contains(text, `"outcome":"counterexample"`) || !strings.Contains(text, `"decided":8`) {
		u.t.Errorf("the download is %s", text)
	}
	u.Press("u")
	u.sees(".counter", "step 8 of 8")
	u.Press(kb.ArrowLeft)
	u.sees("#properties .bad b")
	u.sees("#moves .taken .label", "p0 enter")

	u.Visit(browser.Eval[string](u.Tab, "location.href"))
	u.sees(".counter", "step 7 of 8")
	u.Click("#moves button:not(.taken)")
	u.sees(".sentence", "p1: exit")
	if text := u.downloads(".txt"); !strings.Contains(text, "8  p1  exit") {
		u.t.Errorf("the download is %s", text)
	}
	u.Press("kkk")
	u.sees(".counter", "step 5 of 8")
	u.Click("#undo")
	u.sees(".counter", "step 4 of 4")
	link := browser.Eval[string](u.Tab, "location.hash")
	u.Visit(serve(u.t, exclusion.Attempt3Retry) + link)
	u.Await(`document.querySelector("#problem").textContent.includes("it is for another model, attempt3 (n=2")`)
	u.sees(".counter", "step 0 of 0")
	u.Visit(serve(u.t, exclusion.Attempt3, "n=3") + link)
	u.Await(`document.querySelector("#problem").textContent.includes("it is for other settings")`)
	u.Visit(address + link)
	u.sees(".counter", "step 4 of 4")
	u.Click("#restart")
	u.sees(".counter", "step 0 of 0")
	u.Click("#random")
	u.sees(".counter", "step 1 of 1")

	u.Visit(address + "#run=0.0.x")
	u.sees("#problem:not([hidden])", "That link does not fit this explorer: it does not hold a run.")
}

func (u user) jumpsToACycle(address string) {
	u.Visit(address)
	u.sees("#properties b", "mutual-exclusion", "no-deadlock", "no-livelock", "no-starvation")
	u.Click("#properties li:nth-child(1) button")
	u.sees(".checked", "Checked: holds")
	u.Click("#properties li:nth-child(3) button")
	u.sees(".verdict b", "Violated by this cycle: no-livelock. ")
	u.Visit(browser.Eval[string](u.Tab, "location.href"))
	u.sees("#properties .bad b", "no-livelock")
	u.Press("1")
	u.sees("#properties .bad b, .verdict")
	u.Press("u")
	u.sees("#properties .bad b, .verdict b", "no-livelock", "Violated by this cycle: no-livelock. ")
	u.Press("u")
	u.sees("#properties .bad b")
}

func (u user) meetsAwkwardTextAndAFault() {
	const text = `</script><img src=x> a&b "50%" 进`
	u.Visit(serve(u.t, checker.Model{Name: text, Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0, 1)
		sys.Action(text, checker.Obligatory, nil, func(n *int) { *n = 2 / (2 - *n) })
		sys.Require(properties.Reachable(text, func(n *int) bool { return *n == 1 }))
		return sys
	}}))
	u.sees("h1", text)
	u.sees("#moves .label", "initial state 1", "initial state 2")
	u.Press("2")
	u.sees("#moves .label, #properties .good b", text, text)
	u.Press("1")
	u.sees("#moves .label, img")
	u.Await(`document.querySelector("#problem:not([hidden])").textContent.includes("divide by zero")`)
	u.Click("#undo")
	u.sees("#moves .label, #problem:not([hidden])", text)
}
