package explore_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"mcheck/checker"
	"mcheck/internal/tooltest/browser"
	"mcheck/models/agreement"
	"mcheck/models/clocks"
	"mcheck/models/replication"
	"mcheck/models/snapshots"
	"mcheck/properties"
)

func TestRealProtocolsAtLaptopAndPhoneWidth(t *testing.T) {
	t.Parallel()
	u := user{browser.Open(t), t}
	for _, m := range []checker.Model{replication.Raft, agreement.Paxos} {
		u.Resize(browser.Laptop)
		u.Visit(serve(t, m, "crashes=1", "losses=1"))
		u.Press("11121111")
		u.sees(".counter", "step 8 of 8")
		u.Shows(".card, .message, .drawing text, #moves button:first-child")
		u.IsLegible()
		u.Resize(browser.Phone)
		u.FitsAcross(".diagram")
		u.IsLegible()
		u.Press(kb.Home + "s")
		browser.Eval[bool](u.Tab, `document.querySelector(".diagram").scrollIntoView(), true`)
		u.Shows(".heads text")
	}
	u.Resize(browser.Laptop)
	u.reachesEverythingByKeyboard()
	u.choosesAmongManyInitialStates()
	u.takesASnapshot()
}

func (u user) reachesEverythingByKeyboard() {
	u.Press("j")
	u.sees("#choose", "Choose step 2")
	u.Press("m" + kb.ArrowUp)
	u.Await(`document.activeElement === document.querySelector("#moves").lastElementChild`)
	u.Shows("#moves :focus")
	u.Press(kb.Enter)
	u.sees(".counter", "step 2 of 2")
	u.Shows("#moves :focus")
	u.Press(kb.Tab)
	u.sees("#properties li:first-child :focus", "Check")
	u.Press("s")
	u.Shows(".cards:focus")
	u.Click("#download summary")
	u.Await(`document.querySelector("#download").open`)
	u.Press(kb.Escape)
	u.sees("#download:not([open]) :focus", "Download")
}

func (u user) choosesAmongManyInitialStates() {
	u.Visit(serve(u.t, clocks.Berkeley))
	u.sees("#filters option:checked", "p0.Clock: any", "p1.Clock: any", "p2.Clock: any")
	u.Shows("#moves button")
	browser.Eval[bool](u.Tab, `document.querySelectorAll("#filters select").forEach((menu, i) => {
	  menu.selectedIndex = 3 - i;
	  menu.dispatchEvent(new Event("change"));
	}), true`)
	u.sees("#moves button:not([hidden]) small", "p0.Clock=2; p1.Clock=1; p2.Clock=0")
	u.Click("#moves button:not([hidden])")
	u.sees(".card:first-child .variables li:first-child", "Clock 2")
}

func (u user) takesASnapshot() {
	u.Visit(serve(u.t, snapshots.ChandyLamport))
	u.sees(".counter", "step 0 of 0")
	for range 2 {
		u.sees("#problem:not([hidden])")
		labels := u.Texts("#moves .label")
		u.Press(string(rune('1' + slices.IndexFunc(labels, func(label string) bool {
			return strings.Contains(label, "record") || strings.Contains(label, "start") || strings.Contains(strings.ToLower(label), "marker")
		}))))
		u.Await(`document.querySelector(".drawing .stroke-cut") !== null`)
	}
	u.sees("#properties .bad")
}

func (u user) keepsItsRunDuringASlowCheck() {
	checking, release := context.WithCancel(u.t.Context())
	defer release()
	u.Visit(serve(u.t, checker.Model{Name: "slow", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < 9 }, func(n *int) {
			if *n == 5 {
				<-checking.Done()
			}
			*n++
		})
		sys.Require(properties.Invariant("small", func(n *int) bool { return *n < 8 }))
		return sys
	}}))
	u.sees(".counter", "step 0 of 0")
	u.Click("#properties button")
	u.sees("#properties button", "Checking…")
	browser.Eval[bool](u.Tab, `[1, 2].every(detail => document.querySelector("#moves button").dispatchEvent(new MouseEvent("click", {detail})) || true)`) // a double click
	u.sees(".counter", "step 1 of 1")
	release()
	u.sees("#notice span", "The check of small has found a run.")
	u.sees(".counter", "step 1 of 1")
	u.Click("#notice button")
	u.sees(".counter", "step 8 of 8")
}

func (u user) meetsAnActionThatPanics() {
	u.Visit(serve(u.t, checker.Model{Name: "faulty", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("divide", checker.Obligatory, func(n *int) bool { return *n == 2 }, func(n *int) { *n /= 2 - *n })
		sys.Action("add", checker.Obligatory, func(n *int) bool { return *n < 5 }, func(n *int) { *n++ })
		sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
		return sys
	}}))
	u.sees(".counter", "step 0 of 0")
	u.Click("#properties button")
	u.sees(".counter, .verdict b", "step 2 of 2", "The model fails here. ")
	u.Await(`document.querySelector("#problem:not([hidden])").textContent.includes("divide by zero")`)
	u.sees("#moves .label", "add")
	u.Press("1")
	u.sees(".counter, #problem:not([hidden])", "step 3 of 3")
}

func (u user) losesItsServer() {
	const silence = "The server does not answer. Is mcheck explore still running?"
	browser.Eval[bool](u.Tab, `window.realFetch = fetch, window.fetch = () => Promise.reject(new TypeError("Failed to fetch")), true`)
	u.Click("#download summary")
	u.Click("#formats button")
	u.sees("#problem:not([hidden]) span", silence)
	u.Press("1")
	u.sees("#problem:not([hidden]) span, #moves .label, .counter", silence, "add", "step 3 of 3")
	browser.Eval[bool](u.Tab, `window.fetch = realFetch, true`)
	u.Click("#problem button")
	u.sees("#problem:not([hidden]), .counter", "step 4 of 4")
}
