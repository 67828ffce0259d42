package main

import (
	"errors"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

var ErrBusy = errors.New("busy")

type sentinelErrorNode struct{ Retried bool }
type sentinelErrorReply struct{ Err error }
type sentinelErrorSelf = process.Self[sentinelErrorNode, sentinelErrorReply]

// sentinelError sends an error that its receiver knows by identity.
func sentinelError(s *checker.Settings) checker.Checkable {
	sys := process.New[sentinelErrorReply](s)
	r := process.NewRole(sys, "p", 2, sentinelErrorNode{})
	r.Start(func(p *sentinelErrorSelf) { p.Broadcast(sentinelErrorReply{ErrBusy}) })
	r.Receive(func(p *sentinelErrorSelf, _ process.ID, m sentinelErrorReply) {
		p.State.Retried = errors.Is(m.Err, ErrBusy)
	})
	sys.Require(properties.Invariant("never-retries", func(w *process.World) bool { return !r.State(w, 0).Retried }))
	return sys
}

var sentinelErrorModel = checker.Model{Name: "sentinel-error", Build: sentinelError}
