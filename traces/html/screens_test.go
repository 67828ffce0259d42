package html_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"mcheck/checker"
	"mcheck/internal/tooltest"
	"mcheck/internal/tooltest/browser"
	"mcheck/models/agreement"
	"mcheck/models/replication"
	"mcheck/traces"
	"mcheck/traces/html"
	"mcheck/traces/internal/sample"
	"mcheck/traces/saved"
)

func counterexample(t *testing.T, m checker.Model, bug, property string) *traces.Trace {
	t.Helper()
	in, err := m.Configure(map[string]string{"bug": bug})
	if err != nil {
		t.Fatal(err)
	}
	result, err := in.Check(t.Context(), checker.Options{Properties: []string{property}})
	if err != nil {
		t.Fatal(err)
	}
	return result.Trace()
}

func TestRealProtocolsFitEveryScreen(t *testing.T) {
	t.Parallel()
	r := reader{browser.Open(t), t}
	released, err := saved.ReadFile("../testdata/raft-7-servers-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	paxos := counterexample(t, agreement.Paxos, "own-value", "agreement")
	for _, trace := range []*traces.Trace{counterexample(t, replication.Raft, "no-up-to-date-check", "leader-completeness"), released, sample.Crowded(), paxos} {
		r.Resize(browser.Laptop)
		r.Show("trace.html", sample.Written(t, html.Write, trace))
		r.sees(".verdict b", "Violated here: "+trace.Property+". ")
		r.Await(`document.querySelector(".future").offsetHeight === 0`)
		for _, screen := range []browser.Screen{browser.Laptop, browser.Slide, {Width: 2560, Height: 1300}} {
			r.Resize(screen)
			r.Shows("h1, .drawing text, .verdict, .acting h2")
			r.IsLegible()
		}
		r.Resize(browser.Phone)
		r.FitsAcross(".diagram")
		r.IsLegible()
		r.printsOnOnePage(trace)
	}
	r.Resize(browser.Laptop)
	r.Press(kb.End)
	r.Shows(".card")
	r.pointsAtTheMistake()
	r.zoomsAndFollows()
}

// pointsAtTheMistake expects of Paxos that step 12, where the proposer is told of A and proposes B, stands out.
func (r reader) pointsAtTheMistake() {
	r.sees(".event .note", "Step 12 sends the last message on the way to the violation.", "This step changes a part that the property reads.")
	shaded := browser.Eval[string](r.Tab, `{
	  const band = document.querySelector(".drawing .fill-glow").getBoundingClientRect();
	  [...document.querySelectorAll(".drawing text")]
	    .filter(e => e.getBoundingClientRect().top > band.top - 3 && e.getBoundingClientRect().bottom < band.bottom + 3)
	    .map(e => e.matches(".fill-paper") ? "<" + e.textContent + ">" : e.textContent).join("") }`)
	if !strings.HasPrefix(shaded, "12proposer4receives promise(ballot=2, last=(Ballot=1, Value=<A>))sends accept(ballot=2, value=<B>)") {
		r.t.Errorf("the shaded row says %s", shaded)
	}
	// Four steps cast a vote and four only promise, and the legend has a diamond of each sort.
	r.Await(`document.querySelectorAll(".drawing path.fill-alarm[d$=Z]:not([stroke-width])").length === 4 + 1 + 1`) // with the thick arrow's head
	r.Await(`document.querySelectorAll(".drawing path.fill-paper.stroke-muted").length === 4 + 1`)
	if !slices.Contains(r.Texts(".drawing text"), "the violation depends on every step") {
		r.t.Error("the legend does not say on which steps the violation depends")
	}
}

func (r reader) zoomsAndFollows() {
	r.Resize(browser.Phone)
	r.FitsAcross(".diagram")
	r.Press("f")
	r.Shows(".drawing text")
	r.Press("f+++++++")
	r.Await(`document.querySelector(".sheet").offsetWidth > 1200`)
	// Step 12 is the last process's, and step 13 the first one's.
	r.Press("kk")
	r.Shows(".heads text:nth-of-type(5)")
	r.Press("j")
	r.Shows(".heads text:nth-of-type(1)")
}

func (r reader) printsOnOnePage(trace *traces.Trace) {
	const a4Width, a4Height = 8.27, 11.69
	printed, err := chromedp.Call(r.Context, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: a4Width, PaperHeight: a4Height, PreferCSSPageSize: new(true)})
	if err != nil {
		r.t.Fatal(err)
	}
	dir := r.t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.pdf"), printed.Data, 0o600); err != nil {
		r.t.Fatal(err)
	}
	sample.CheckPrinted(r.t, dir, "page.pdf", 1)
	if info, _ := tooltest.Run(r.t, dir, "pdfinfo", "page.pdf"); !regexp.MustCompile(`size: +59\d\S* x 84\d`).MatchString(info) {
		r.t.Errorf("the page is not upright A4:\n%s", info)
	}
	text, _ := tooltest.Run(r.t, dir, "pdftotext", "page.pdf", "-")
	if !strings.Contains(text, "receives") || !strings.Contains(text, "Violated here: "+trace.Property) {
		r.t.Errorf("the print has only:\n%s", text)
	}
}
