package html_test

import (
	"os"
	"path/filepath"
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
	for _, trace := range []*traces.Trace{counterexample(t, replication.Raft, "no-up-to-date-check", "leader-completeness"), released, paxos} {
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
		r.Await(`document.querySelector(".sheet").offsetWidth <= 980`)
		r.IsLegible()
		r.Press(kb.Home)
		for _, text := range r.OutOfSight(".drawing text[text-anchor=middle]") {
			t.Errorf("a phone does not show the process %s", text)
		}
		r.printsOnOnePage(trace)
	}
	r.Resize(browser.Laptop)
	r.Press(kb.End)
	r.Shows(".card")
	if text := strings.Join(r.Texts(".drawing text"), "\n"); !strings.Contains(text, `receives promise(ballot=2, last=(Ballot=1, Value="A"))`+"\n"+`sends accept(ballot=2, value="B")`) {
		t.Errorf("the proposer's mistake is not spelled out:\n%s", text)
	}
	r.sees(".event .note", "This step changes a part that the property reads.")
	r.Await(`document.querySelectorAll(".drawing rect.fill-wire").length === 14 + 1`) // the steps that matter, and the legend
	r.zoomsAndFollows()
}

func (r reader) zoomsAndFollows() {
	r.Resize(browser.Phone)
	r.Press("f")
	r.Shows(".drawing text")
	r.Press("f++++")
	r.Await(`document.querySelector(".sheet").offsetWidth > 2000`)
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
	sample.CheckPrinted(r.t, dir, "page.pdf")
	text, _ := tooltest.Run(r.t, dir, "pdftotext", "page.pdf", "-")
	if !strings.Contains(text, "what changes") || !strings.Contains(text, trace.Processes[len(trace.Processes)-1]) {
		r.t.Errorf("the print has only:\n%s", text)
	}
}
