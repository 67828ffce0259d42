package serial

import (
	"fmt"
	"strconv"
	"strings"
)

// A reason spells out this many transactions or edges, and counts the rest.
const spelledOut = 20

// name identifies an operation, even if the history has others like it.
func (h History) name(op int) string {
	if len(h) > 200 {
		return fmt.Sprintf("%v at position %d", h[op], op+1)
	}
	earlier, alike := 0, 0
	for i, o := range h {
		if o == h[op] {
			alike++
			if i < op {
				earlier++
			}
		}
	}
	ordinals := [...]string{"first", "second", "third", "fourth"}
	switch {
	case alike == 1:
		return h[op].String()
	case earlier < len(ordinals):
		return fmt.Sprintf("the %s %v", ordinals[earlier], h[op])
	}
	return fmt.Sprintf("%v at position %d", h[op], op+1)
}

func (h History) txn(op int) string { return txnName(h[op].Txn) }

func txnName(number int) string { return "T" + strconv.Itoa(number) }

// join writes the first few of n phrases.
func join(n int, separator string, phrase func(int) string) string {
	var parts []string
	for i := range min(n, spelledOut) {
		parts = append(parts, phrase(i))
	}
	if n > spelledOut {
		parts = append(parts, fmt.Sprintf("… (%d more)", n-spelledOut))
	}
	return strings.Join(parts, separator)
}

func (h History) ring(cycle []Edge) string {
	return join(len(cycle), " → ", func(i int) string { return h.txn(cycle[i].From) }) + " → " + h.txn(cycle[0].From)
}

// serialOrder is the answer Yes; same says what the order has in common with the history.
func serialOrder(order []int, same string) Answer {
	return Answer{Verdict: Yes, Order: order, reason: func() string {
		if len(order) == 0 {
			return "no transaction commits, so there is nothing to order"
		}
		return "the serial order " + join(len(order), ", ", func(i int) string { return txnName(order[i]) }) + " " + same
	}}
}

func because(v Verdict, reason string) Answer {
	return Answer{Verdict: v, reason: func() string { return reason }}
}

func offence(e Edge, reason func() string) Answer {
	return Answer{Verdict: No, Offence: &e, reason: reason}
}
