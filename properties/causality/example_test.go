package causality_test

import (
	"context"
	"fmt"
	"log"

	"mcheck/properties/causality"
)

// requestAndReply has two processes with three events each. The first event of
// p0 sends a request to the second of p1, whose third replies to the third of p0.
func requestAndReply() *causality.Execution {
	event := func(process, number int) causality.Event { return causality.Event{Process: process, Number: number} }
	x, err := causality.New([]int{3, 3}, []causality.Message{
		{Send: event(0, 1), Receive: event(1, 2)},
		{Send: event(1, 3), Receive: event(0, 3)},
	})
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func Example() {
	send := causality.Event{Process: 0, Number: 1}
	later := causality.Event{Process: 0, Number: 2}
	receipt := causality.Event{Process: 1, Number: 1}
	x, err := causality.New([]int{2, 1}, []causality.Message{{Send: send, Receive: receipt}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(x.HappenedBefore(send, receipt), x.Concurrent(later, receipt))
	fmt.Println(x.Vector(receipt), x.Lamport(receipt))
	// Output:
	// true true
	// [1 1] 2
}

func ExampleVector() {
	v, w := causality.Vector{2, 0}, causality.Vector{1, 1}
	fmt.Println(v.Concurrent(w), v.Merge(w), v.Before(v.Merge(w)))
	// Output: true [2 1] true
}

func ExampleExecution_Orphans() {
	x := requestAndReply()
	fmt.Println(x.Consistent(causality.Cut{3, 2}), x.Orphans(causality.Cut{3, 2}))
	fmt.Println(x.Consistent(causality.Cut{2, 1}), x.InTransit(causality.Cut{2, 1}))
	// Output:
	// false [p1#3 → p0#3]
	// true [p0#1 → p1#2]
}

func ExampleExecution_Cuts() {
	for cut := range requestAndReply().Cuts() {
		fmt.Print(cut)
	}
	// Output: [0 0][1 0][0 1][2 0][1 1][2 1][1 2][2 2][1 3][2 3][3 3]
}

func ExampleExecution_Count() {
	counts, err := requestAndReply().Count(context.Background(), causality.Limits{Cuts: 1_000_000})
	fmt.Println(counts.Cuts, counts.Linearizations, err)
	// Output: 11 7 <nil>
}

func ExampleExecution_Definitely() {
	x := requestAndReply()
	bothAtTwo := func(c causality.Cut) bool { return c[0] == 2 && c[1] == 2 }
	fmt.Println(x.Possibly(context.Background(), causality.Limits{}, bothAtTwo))
	fmt.Println(x.Definitely(context.Background(), causality.Limits{}, bothAtTwo))
	// Output:
	// true [2 2] <nil>
	// false [p0#1 p1#1 p1#2 p1#3 p0#2 p0#3] <nil>
}
