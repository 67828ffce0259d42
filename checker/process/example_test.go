package process_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

func mustCheck(m checker.Model, settings map[string]string, measures ...string) *checker.Result {
	instance, err := m.Configure(settings)
	if err != nil {
		log.Fatal(err)
	}
	result, err := instance.Check(context.Background(), checker.Options{Measures: measures})
	if err != nil {
		log.Fatal(err)
	}
	return result
}

type (
	client  struct{ Asked, Paid bool }
	bank    struct{ Payments int }
	message any // pay or receipt
	pay     struct{ Amount int }
	receipt struct{}
)

// payment is a client that asks until it has a receipt, and a bank that pays whenever it is asked.
var payment = checker.Model{Name: "payment", Build: func(s *checker.Settings) checker.Checkable {
	sys := process.New[message](s, process.AccurateTimeouts())
	clients := process.NewRole(sys, "client", 1, client{})
	banks := process.NewRole(sys, "bank", 1, bank{})

	type self = process.Self[client, message]
	clients.Action("ask", process.Obligatory,
		func(p *self) bool { return !p.State.Asked },
		func(p *self) {
			p.State.Asked = true
			p.Send(banks.ID(0), pay{Amount: 10})
		})
	clients.Receive(func(p *self, _ process.ID, _ message) { p.State.Paid = true })
	banks.Receive(func(p *process.Self[bank, message], from process.ID, m message) {
		if _, ok := m.(pay); ok {
			p.State.Payments++
			p.Send(from, receipt{})
		}
	})
	clients.Timeout("ask again",
		func(p *self) bool { return p.State.Asked && !p.State.Paid },
		func(p *self) { p.Send(banks.ID(0), pay{Amount: 10}) }).AtMost(2)

	paid := func(w *process.World) bool { return clients.State(w, clients.ID(0)).Paid }
	sys.Require(
		properties.Invariant("paid-once", func(w *process.World) bool { return banks.State(w, banks.ID(0)).Payments <= 1 }),
		properties.Eventually("gets-receipt", paid),
	)
	sys.Measure(properties.Measure[process.World]{
		Name:      "messages",
		From:      func(step properties.Step[process.World]) bool { return step.Action == "ask" },
		To:        func(step properties.Step[process.World]) bool { return paid(step.After) },
		Count:     func(step properties.Step[process.World]) int { return step.Sent },
		Inclusive: true,
	})
	return sys
}}

// Retrying gets a request through a lossy network, but perhaps twice.
func Example() {
	for _, losses := range []string{"0", "1"} {
		result := mustCheck(payment, map[string]string{"losses": losses})
		fmt.Printf("losses=%s: paid-once %s, gets-receipt %s\n",
			losses, result.Property("paid-once").Verdict, result.Property("gets-receipt").Verdict)
	}
	// Output:
	// losses=0: paid-once holds, gets-receipt holds
	// losses=1: paid-once violated, gets-receipt holds
}

// A request and a receipt are two messages. If the receipt is lost, both are sent again.
func ExampleSystem_Measure() {
	m := mustCheck(payment, map[string]string{"losses": "1"}, "messages").Measures[0]
	fmt.Println(m.Least, "to", m.Greatest)
	// Output: 2 to 4
}

// An observer numbers the messages without the algorithm's knowledge, and so can tell when one overtakes.
func ExampleObserve() {
	model := checker.Model{Name: "order", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		senders := process.NewRole(sys, "sender", 1, struct{}{})
		receivers := process.NewRole(sys, "receiver", 1, struct{}{})
		senders.Action("send", process.Optional, nil, func(p *process.Self[struct{}, string]) { p.Broadcast("hello") }).AtMost(2)
		receivers.Receive(func(*process.Self[struct{}, string], process.ID, string) {})

		type history struct {
			Sent, Latest int
			Overtaken    bool
		}
		order := process.Observe(sys, "order", history{}, func(h *history, e *process.Event[string, int]) {
			for _, m := range e.Sent {
				h.Sent++
				*m.Tag = h.Sent
			}
			if e.Kind == traces.Delivery {
				h.Overtaken, h.Latest = h.Overtaken || *e.Message.Tag < h.Latest, *e.Message.Tag
			}
		})
		sys.Require(properties.Invariant("in-order", func(w *process.World) bool { return !order.State(w).Overtaken }))
		return sys
	}}
	for _, network := range []string{"fifo", "unordered"} {
		fmt.Println(network, mustCheck(model, map[string]string{"network": network}).Verdict())
	}
	// Output:
	// fifo holds
	// unordered violated
}

// The observer tags each message with how many deliveries have happened since it was sent.
func ExampleRetagging() {
	age := process.Retagging[string](func(tag, by int) int { return tag + by })
	waiting := checker.Model{Name: "waiting", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		nodes := process.NewRole(sys, "p", 3, struct{}{})
		nodes.Start(func(p *process.Self[struct{}, string]) { p.Send(0, "hello") })
		nodes.Receive(func(*process.Self[struct{}, string], process.ID, string) {})
		longest := process.Observe(sys, "longest", 0, func(longest *int, e *process.Event[string, int]) {
			if e.Kind == traces.Delivery {
				*longest = max(*longest, *e.Message.Tag)
				age(e, e.Process, 1)
			}
		})
		sys.Require(properties.Reachable("waits-for-two", func(w *process.World) bool { return *longest.State(w) == 2 }))
		return sys
	}}
	fmt.Println(mustCheck(waiting, nil).Property("waits-for-two").Verdict)
	// Output: holds
}
