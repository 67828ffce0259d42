package main

import (
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type assertInGuardSelf = process.Self[struct{}, int]

// assertInGuard fails an assertion in an Accept that returns false.
func assertInGuard(s *checker.Settings) checker.Checkable {
	sys := process.New[int](s)
	r := process.NewRole(sys, "p", 2, struct{}{})
	r.Start(func(p *assertInGuardSelf) { p.Broadcast(-1) })
	r.Accept(func(p *assertInGuardSelf, _ process.ID, m int) bool { p.Assert("positive", m > 0); return m == 1 })
	r.Receive(func(*assertInGuardSelf, process.ID, int) {})
	sys.Require(properties.Assertion[process.World]("positive"))
	return sys
}

var assertInGuardModel = checker.Model{Name: "assert-in-guard", Build: assertInGuard}
