// Package orders controls the order in which a model's loops take the entries
// of a map, so that a function can be run under one order after another. It
// reaches the loops that package purity has rewritten.
package orders

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// enabled is set before main runs, in a program that has a rewritten loop.
var enabled bool

// Enable says that this program has rewritten loops.
func Enable() { enabled = true }

// Enabled reports whether this program has rewritten loops.
func Enabled() bool { return enabled }

// met has a cache line to itself, since every worker reads it.
var met struct {
	_     [64]byte
	count atomic.Uint64
	_     [64]byte
}

// Met changes whenever any goroutine runs a loop that has more than one order.
// If it is the same after a function as before, that function needs no Control.
func Met() uint64 { return met.count.Load() }

const (
	mostPermuted = 4   // a loop over so few entries gets every order
	mostCombined = 128 // with so few combinations of its loops' orders, a function gets them all
	mostAlone    = 32  // otherwise, so many of its loops are also varied while the others are not
)

// Control runs a function under one order after another, the same ones every time:
//
//	c.Begin()
//	defer c.End()
//	first := f()
//	for c.Next() {
//		if f() != first { … c.Site() … }
//	}
//
// It governs the goroutine that calls Begin. The zero value is ready, and may be used again after End.
type Control struct {
	binding
	loops    []loop // those of the first run, in turn
	rest     []variation
	current  variation
	first    bool
	met      int       // loops so far in this run
	captured []capture // by the functions that were made in this run
}

// loop is one execution of a loop.
type loop struct {
	site    string
	entries int
	grows   bool // its body adds entries, which Go may or may not go on to
}

// variation picks an order for each loop of a run.
type variation struct {
	order int
	of    int // which loop gets that order, or else one of these:
}

const (
	everyLoop = -1
	combined  = -2 // the order's digits are the loops' orders
)

// Begin starts the first run, in which every loop goes in the order of its keys.
func (c *Control) Begin() {
	if enabled {
		c.loops, c.rest, c.current, c.first, c.met, c.captured = c.loops[:0], c.rest[:0], variation{}, true, 0, nil
		c.bind()
	}
}

// End gives the goroutine's loops back to whatever had them before Begin.
func (c *Control) End() {
	if enabled {
		c.release()
	}
}

// Varies reports whether the first run has had a loop with more than one order.
func (c *Control) Varies() bool {
	return slices.ContainsFunc(c.loops, func(l loop) bool { return l.orders() > 1 })
}

// Next starts another run, unless there is no order left to try.
func (c *Control) Next() bool { return len(c.loops) > 0 && c.next() }

func (c *Control) next() bool {
	if c.first {
		c.first = false
		c.plan()
	}
	if len(c.rest) == 0 {
		return false
	}
	c.current, c.rest, c.met, c.captured = c.rest[len(c.rest)-1], c.rest[:len(c.rest)-1], 0, nil
	return true
}

func (c *Control) plan() {
	var varied []int
	product, most := 1, 1
	for i, l := range c.loops {
		if n := l.orders(); n > 1 {
			varied, product, most = append(varied, i), min(product*n, mostCombined+1), max(most, n)
		}
	}
	add := func(orders, of int) {
		for order := 1; order < orders; order++ {
			c.rest = append(c.rest, variation{order, of})
		}
	}
	if product <= mostCombined {
		add(product, combined)
	} else {
		alone := min(len(varied), mostAlone)
		for i := 0; i < alone && len(varied) > 1; i++ {
			of := varied[i*len(varied)/alone]
			add(c.loops[of].orders(), of)
		}
		add(most, everyLoop)
	}
	slices.Reverse(c.rest)
}

// orderOf returns the order of this run's loop number i.
func (c *Control) orderOf(i int) int {
	switch v := c.current; {
	case v.of == i || v.of == everyLoop:
		return v.order
	case v.of == combined && i < len(c.loops):
		for _, l := range c.loops[:i] {
			v.order /= l.orders()
		}
		return v.order % c.loops[i].orders()
	}
	return 0
}

// Site returns the place of the first loop that this run takes in another order than the first did.
func (c *Control) Site() (file string, line int) {
	for i, l := range c.loops {
		if c.orderOf(i)%l.orders() != 0 {
			colon := strings.LastIndexByte(l.site, ':')
			line, _ = strconv.Atoi(l.site[colon+1:])
			return l.site[:colon], line
		}
	}
	return "", 0
}

// Advice says what to write in place of a loop whose order matters.
const Advice = "range over slices.Sorted(maps.Keys(m)), or break ties by the key"

func (l loop) orders() int {
	if l.grows {
		return 2 * arrangements(l.entries)
	}
	return arrangements(l.entries)
}

// arrangements is how many orders are tried of n entries. Past mostPermuted
// they are the rotations, forwards and backwards: each entry comes first and
// last, and each pair comes both ways round.
func arrangements(n int) int {
	if n > mostPermuted {
		return 2 * n
	}
	return [mostPermuted + 1]int{1, 1, 2, 6, 24}[n]
}

// arrange puts sorted entries in one of their arrangements.
func arrange[E any](entries []E, order int) {
	n := len(entries)
	if n > mostPermuted {
		slices.Reverse(entries[:order/2])
		slices.Reverse(entries[order/2:])
		if order%2 == 0 {
			slices.Reverse(entries)
		}
		return
	}
	for i := range entries {
		j := i + order%(n-i)
		entries[i], entries[j], order = entries[j], entries[i], order/(n-i)
	}
}
