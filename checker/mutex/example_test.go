package mutex_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/checker"
	"mcheck/checker/mutex"
	"mcheck/checker/process"
)

// Two processes share a baton, which its holder hands over only when it is asked.
func ExampleRequire() {
	type node struct{ Baton, Asked, Wants, Inside bool }
	type self = process.Self[node, string]

	baton := checker.Model{Name: "baton", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[string](s)
		nodes := process.NewRole(sys, "p", 2, node{})
		nodes.Start(func(p *self) { p.State.Baton = p.ID == 0 })
		nodes.Action("request", process.Optional,
			func(p *self) bool { return !p.State.Wants && !p.State.Inside },
			func(p *self) {
				p.State.Wants = true
				if !p.State.Baton {
					p.Broadcast("please")
				}
			})
		nodes.Action("enter", process.Obligatory,
			func(p *self) bool { return p.State.Wants && p.State.Baton },
			func(p *self) { p.State.Wants, p.State.Inside = false, true })
		nodes.Action("exit", process.Obligatory,
			func(p *self) bool { return p.State.Inside },
			func(p *self) { p.State.Inside = false })
		nodes.Action("hand-over", process.Obligatory,
			func(p *self) bool { return *p.State == node{Baton: true, Asked: true} },
			func(p *self) { *p.State = node{}; p.Broadcast("baton") })
		nodes.Receive(func(p *self, _ process.ID, m string) {
			p.State.Baton = p.State.Baton || m == "baton"
			p.State.Asked = p.State.Asked || m == "please"
		})
		mutex.Require(nodes, func(v *node) bool { return v.Wants }, func(v *node) bool { return v.Inside }).RequestOrder()
		return sys
	}}

	in, err := baton.Configure(nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := in.Check(context.Background(), checker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, j := range result.Properties {
		fmt.Println(j.Name, j.Verdict)
	}
	fmt.Println(result.Property("no-starvation").Trace.Reason)
	// Output:
	// mutual-exclusion holds
	// no-deadlock holds
	// no-livelock holds
	// no-starvation violated
	// request-order violated
	// The section never comes to p1, although it goes to p0 again and again.
}
