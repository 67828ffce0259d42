// Lamport's bakery with safe registers: a variable may flicker while it is written.
package main

import (
	"fmt"
	"slices"

	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

type ID = checker.ID

type customer struct {
	At          string
	Number, Max int
	Choosing    bool
	Unchecked   checker.Set
	Next        ID
}

type shop struct{ Customers []customer }

var labels = []string{"ncs", "e1", "e2", "e3", "e4", "w1", "w2", "cs", "exit"}

func (c customer) at(labels ...string) bool { return slices.Contains(labels, c.At) }

func (s *shop) lower(i, j ID) bool {
	a, b := s.Customers[i].Number, s.Customers[j].Number
	return a < b || a == b && i < j
}

// before says that j cannot get in ahead of i.
func (s *shop) before(i, j ID) bool {
	me, other := s.Customers[i], s.Customers[j]
	return me.Number > 0 && (other.at("ncs", "e1", "exit") ||
		other.at("e2") && other.Unchecked.Has(i) ||
		other.at("e2", "e3") && other.Max >= me.Number ||
		other.at("e4", "w1", "w2") && s.lower(i, j) && (other.at("e4") || other.Unchecked.Has(i)))
}

func inductive(s *shop) bool {
	for index, me := range s.Customers {
		i, next := ID(index), s.Customers[me.Next]
		if me.at("e4", "w1", "w2", "cs") && me.Number == 0 || me.at("e2", "e3") && !me.Choosing ||
			me.at("w2") && me.Next == i || me.at("w1", "w2") && me.Unchecked.Has(i) ||
			me.at("w2") && (next.at("e2") && !next.Unchecked.Has(i) || next.at("e3")) && next.Max < me.Number {
			return false
		}
		for j := range ID(len(s.Customers)) {
			if j != i && (me.at("cs") || me.at("w1", "w2") && !me.Unchecked.Has(j)) && !s.before(i, j) {
				return false
			}
		}
	}
	return true
}

// everyCustomer lists all states of one customer.
func everyCustomer(n, most int) (one []customer) {
	for _, at := range labels {
		for number := range most + 1 {
			for seen := range most + 1 {
				for unchecked := range checker.Below(n) + 1 {
					for next := range ID(n) {
						one = append(one, customer{at, number, seen, false, unchecked, next}, customer{at, number, seen, true, unchecked, next})
					}
				}
			}
		}
	}
	return one
}

func build(s *checker.Settings) checker.Checkable {
	n := s.Int("n", 2, 2, 4, "the number of customers")
	most := s.Int("most", 2, 1, 6, "the greatest number")
	sys := checker.New(shop{slices.Repeat([]customer{{At: "ncs"}}, n)})
	if s.Bool("inductive", false, "start in every state of the inductive invariant, as MCBakery does") {
		if n != 2 {
			s.Refuse("inductive", "it needs n=2")
		}
		sys = inEveryState(everyCustomer(n, most))
	}
	for i := range ID(n) {
		others := checker.Below(n)
		others.Remove(i)
		action := func(name, at string, when func(*shop, *customer) bool, do func(*shop, *customer, *checker.Step)) {
			sys.ActionWith(name, checker.Optional,
				func(s *shop) bool { return s.Customers[i].At == at && (when == nil || when(s, &s.Customers[i])) },
				func(s *shop, step *checker.Step) { do(s, &s.Customers[i], step) }).By(fmt.Sprint("c", i))
		}
		finished := func(_ *shop, me *customer) bool { return me.Unchecked == 0 }
		goTo := func(at string) func(*shop, *customer, *checker.Step) {
			return func(_ *shop, me *customer, _ *checker.Step) { me.At = at }
		}
		for _, at := range []string{"e1", "e4"} {
			action("flag flickers", at, nil, func(_ *shop, me *customer, _ *checker.Step) { me.Choosing = !me.Choosing })
		}
		for _, at := range []string{"e3", "exit"} {
			action("number flickers", at, nil, func(_ *shop, me *customer, step *checker.Step) { me.Number = step.Between(0, most) })
		}
		action("arrive", "ncs", nil, goTo("e1"))
		action("raise flag", "e1", nil, func(_ *shop, me *customer, _ *checker.Step) {
			me.At, me.Choosing, me.Unchecked, me.Max = "e2", true, others, 0
		})
		action("read", "e2", func(_ *shop, me *customer) bool { return me.Unchecked != 0 }, func(s *shop, me *customer, step *checker.Step) {
			j := step.OneOf(me.Unchecked)
			me.Unchecked.Remove(j)
			me.Max = max(me.Max, s.Customers[j].Number)
		})
		action("has read all", "e2", finished, goTo("e3"))
		action("take number", "e3", func(_ *shop, me *customer) bool { return me.Max < most }, func(_ *shop, me *customer, step *checker.Step) {
			me.At, me.Number = "e4", step.Between(me.Max+1, most)
		})
		action("lower flag", "e4", nil, func(_ *shop, me *customer, _ *checker.Step) { me.At, me.Choosing, me.Unchecked = "w1", false, others })
		for j := range ID(n) {
			action(fmt.Sprint("see flag of c", j), "w1",
				func(s *shop, me *customer) bool { return me.Unchecked.Has(j) && !s.Customers[j].Choosing },
				func(_ *shop, me *customer, _ *checker.Step) { me.At, me.Next = "w2", j })
		}
		action("pass", "w2",
			func(s *shop, me *customer) bool { return s.Customers[me.Next].Number == 0 || s.lower(i, me.Next) },
			func(_ *shop, me *customer, _ *checker.Step) { me.At = "w1"; me.Unchecked.Remove(me.Next) })
		action("enter", "w1", finished, goTo("cs"))
		action("leave", "cs", nil, goTo("exit"))
		action("drop number", "exit", nil, func(_ *shop, me *customer, _ *checker.Step) { me.At, me.Number = "ncs", 0 })
	}
	sys.Require(
		properties.Invariant("mutex", func(s *shop) bool {
			inside := 0
			for _, c := range s.Customers {
				if c.At == "cs" {
					inside++
				}
			}
			return inside <= 1
		}),
		properties.Invariant("inductive", inductive),
	)
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "bakery", Build: build}) }
