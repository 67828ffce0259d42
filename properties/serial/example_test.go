package serial_test

import (
	"fmt"

	"mcheck/properties/serial"
)

func Example() {
	var h serial.History
	h.Read(1, "x")
	h.Write(2, "x")
	h.Write(1, "x")
	h.Write(3, "x")
	for txn := 1; txn <= 3; txn++ {
		h.Commit(txn)
	}
	fmt.Println(h)
	fmt.Println(serial.ConflictSerializable.Judge(h))
	fmt.Println(serial.ViewSerializable.Judge(h).Order)
	// Output:
	// r1(x) w2(x) w1(x) w3(x) c1 c2 c3
	// no: the precedence graph has the cycle T1 → T2 → T1: r1(x) comes before w2(x); w2(x) comes before w1(x)
	// [1 2 3]
}

// T2 reads from a snapshot that it took before T1 committed, which is write skew.
func ExampleHistory_ReadVersion() {
	var h serial.History
	h.ReadVersion(1, "y", serial.Initial)
	h.Write(1, "x")
	h.Commit(1)
	h.ReadVersion(2, "x", serial.Initial)
	h.Write(2, "y")
	h.Commit(2)
	for _, e := range serial.ConflictSerializable.Judge(h).Cycle {
		fmt.Println(h[e.From], "→", h[e.To])
	}
	// Output:
	// r1(y@init) → w2(y)
	// r2(x@init) → w1(x)
}

func ExampleHistory_ReadsFrom() {
	var h serial.History
	h.Write(1, "x")
	h.Read(2, "x")
	h.Abort(1)
	h.Read(3, "x")
	for _, e := range h.ReadsFrom() {
		fmt.Println(h[e.To], "reads from", h[e.From])
	}
	// Output: r2(x) reads from w1(x)
}
