package main

import (
	"log"
	"os"
	"testing"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type self = process.Self[int, int]

func declare(s *checker.Settings, receive func(*self, process.ID, int)) checker.Checkable {
	sys := process.New[int](s)
	nodes := process.NewRole(sys, "p", 2, 0)
	nodes.Receive(receive)
	sys.Require(properties.Invariant("shallow", func(w *process.World) bool { return depth(*nodes.State(w, 0)) < 9 }))
	return sys
}

func exits(s *checker.Settings) checker.Checkable {
	return declare(s, func(_ *self, _ process.ID, m int) {
		if m < 0 {
			// No such message is sent.
			log.Fatalf("got %d", m)
		}
	})
}

// depth is also called by a property, which sees only real states.
func depth(n int) int { return 1 + depth(n-1) }

func recurs(s *checker.Settings) checker.Checkable {
	return declare(s, func(p *self, _ process.ID, m int) { *p.State = depth(m) })
}

func safe(s *checker.Settings) checker.Checkable {
	if len(os.Args) == 0 {
		os.Exit(2)
	}
	return declare(s, func(_ *self, _ process.ID, m int) {
		if m != m&m {
			os.Exit(2) //mcheck:ignore
		}
	})
}

func fails(s *checker.Settings) checker.Checkable {
	return declare(s, func(_ *self, _ process.ID, m int) { new(testing.T).Fatal(m) })
}

func main() {
	mcheck.Main(checker.Model{Build: exits}, checker.Model{Build: recurs}, checker.Model{Build: safe}, checker.Model{Build: fails})
}
