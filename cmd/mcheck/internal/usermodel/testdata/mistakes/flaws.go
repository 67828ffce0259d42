// This model has a setting for each mistake that shows only when it runs, so
// that one compilation serves them all. A comment such as "@panic" marks the
// line that the message must name. The analysis of source is kept off those that it would refuse at once.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func main() {
	switch os.Getenv("BEFORE") {
	case "return":
		return
	case "exit":
		os.Exit(1)
	case "print":
		fmt.Println("hello from main")
	case "panic":
		panic("too early") // @early
	case "none":
		mcheck.Main()
	case "two":
		mcheck.Main(model, model)
	}
	mcheck.Main(model)
}

var model = checker.Model{Name: "flaws", Build: build}

type state struct {
	N    int
	Seen map[string]bool
	Last string
	Link *link
}

type link struct{ Next *link }

type holder[T any] struct{ Inner struct{ Field T } }

func always[S any](*S) bool { return true }

func holding[T any]() checker.Checkable {
	sys := checker.New(holder[T]{})
	sys.Require(properties.Invariant("fine", always[holder[T]]))
	return sys
}

func deeper(n int) int { return deeper(n+1) + 1 } // @overflow

func build(s *checker.Settings) checker.Checkable {
	flaw := s.Choice("flaw", "the mistake", "none", "func", "chan", "cycle", "map", "time", "rand", "captured", "guard", "property",
		"send", "twice", "no-initial", "no-property", "panic", "exit", "fatal", "overflow", "print", "hang", "violation", "counter", "flood",
		"role-map", "role-guard", "role-property", "hoard")
	switch flaw {
	case "func":
		return holding[func()]()
	case "chan":
		return holding[chan int]()
	case "send", "flood", "role-map", "role-guard", "role-property", "hoard":
		return network(s, flaw)
	}
	sys := checker.New[state]()
	if flaw != "no-initial" {
		sys.Initial(func(*checker.Step) state { return state{Seen: map[string]bool{"a": true, "b": true}} })
	}
	var calls atomic.Int64
	sys.Action("step", checker.Obligatory, func(v *state) bool { // @action
		if flaw == "guard" {
			v.Last = "guard"
		}
		return v.N < 3 || flaw == "counter"
	}, func(v *state) {
		v.N++
		switch flaw {
		case "cycle":
			v.Link = &link{}
			v.Link.Next = v.Link
		case "map":
			for key := range v.Seen { // @keys
				v.Last = key
			}
		case "time":
			v.Last = time.Now().String() //mcheck:ignore
		case "rand":
			v.Last = fmt.Sprint(rand.IntN(2)) //mcheck:ignore
		case "captured":
			v.Last = fmt.Sprint(calls.Add(1)) //mcheck:ignore
		case "panic":
			v.Last = []string{}[v.N] // @panic
		case "exit":
			os.Exit(0)
		case "fatal":
			log.Fatal("giving up")
		case "overflow":
			v.N = deeper(0)
		case "print":
			fmt.Println("hello from a step")
		case "hang":
			fmt.Println("hanging")
			time.Sleep(time.Hour)
		}
	})
	if flaw != "no-property" {
		sys.Require(properties.Invariant("fine", func(v *state) bool { // @property
			if flaw == "property" {
				v.Last = "property"
			}
			return flaw != "violation" || v.N < 2
		}))
	}
	if flaw == "twice" {
		sys.Require(properties.Invariant("fine", always[state])) // @twice
	}
	return sys
}

func network(s *checker.Settings, flaw string) checker.Checkable {
	type node struct {
		Sent int
		Log  []int
	}
	sys := process.New[string](s)
	nodes := process.NewRole(sys, "p", 2, node{})
	nodes.Action("ping", process.Optional, func(p *process.Self[node, string]) bool { // @ping
		if flaw == "role-guard" {
			p.State.Sent = 7
		}
		return p.State.Sent < 2 || flaw == "flood" || flaw == "hoard"
	}, func(p *process.Self[node, string]) {
		p.State.Sent++
		switch flaw {
		case "send":
			p.Send(p.ID+1, "PING") // @send
		case "role-map":
			for text := range map[string]bool{"A": true, "B": true} { // @texts
				p.Broadcast(text)
			}
		case "hoard":
			p.State.Log = append(p.State.Log, p.Choose(3))
		default:
			p.Broadcast("PING")
		}
	})
	nodes.Receive(func(*process.Self[node, string], process.ID, string) {})
	sys.Require(properties.Invariant("fine", func(w *process.World) bool { // @world
		if flaw == "role-property" {
			nodes.State(w, 0).Sent = 7
		}
		return true
	}))
	return sys
}
