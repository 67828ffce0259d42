package orders

import (
	"reflect"
	"slices"
)

// Loop is one execution of a loop over a map.
type Loop[K comparable, V any] struct {
	site    string
	m       map[K]V
	entries []entry[K, V]
	done    int
	begun   bool

	control *Control
	number  int  // among the loops of the control's run
	onwards bool // it also takes the entries that its body adds
	closed  bool // it has looked for those
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// NewLoop starts the loop at a site, which is "FILE:LINE".
func NewLoop[K comparable, V any](site string, m map[K]V) Loop[K, V] {
	return Loop[K, V]{site: site, m: m}
}

// Next sets key and value to the next entry, if there is one. If matters is not
// nil, the body changes no map, and does nothing for an entry of which that is false.
func (l *Loop[K, V]) Next(key *K, value *V, matters func() bool) bool {
	if !l.begun {
		for *key, *value = range l.m {
			if matters == nil || matters() {
				l.entries = append(l.entries, entry[K, V]{*key, *value})
			}
		}
		l.begun, l.closed = true, matters != nil
		l.order()
	}
	for l.done < len(l.entries) || l.takeAdded() {
		e := l.entries[l.done]
		l.done++
		if now, there := l.m[e.key]; there {
			*key, *value = e.key, now
			return true
		} else if e.key != e.key { //nolint:gocritic // a NaN is never found
			*key, *value = e.key, e.value
			return true
		}
	}
	return false
}

// order leaves the entries in Go's own order unless there is a Control.
func (l *Loop[K, V]) order() {
	if len(l.entries) == 0 || len(l.entries) == 1 && l.closed {
		return
	}
	if len(l.entries) > 1 {
		met.count.Add(1)
	}
	c := governing()
	if c == nil {
		return
	}
	l.control, l.number = c, c.met
	c.met++
	sortEntries(l.entries)
	if c.first {
		c.loops = append(c.loops, loop{site: l.site, entries: len(l.entries)})
		return
	}
	order, n := c.orderOf(l.number), arrangements(len(l.entries))
	l.onwards = order/n%2 == 1
	arrange(l.entries, order%n)
}

// takeAdded goes on to the entries that the body has added, if this order does so.
func (l *Loop[K, V]) takeAdded() bool {
	if l.closed {
		return false
	}
	l.closed = true
	left := 0
	for _, e := range l.entries {
		if _, there := l.m[e.key]; there || e.key != e.key { //nolint:gocritic // as above
			left++
		}
	}
	if left == len(l.m) {
		return false
	}
	met.count.Add(1)
	if l.control != nil && l.control.first {
		l.control.loops[l.number].grows = true
	}
	if !l.onwards {
		return false
	}
	for key, value := range l.m {
		if !slices.ContainsFunc(l.entries[:l.done], func(e entry[K, V]) bool { return e.key == key }) {
			l.entries = append(l.entries, entry[K, V]{key, value})
		}
	}
	sortEntries(l.entries[l.done:])
	return l.done < len(l.entries)
}

func sortEntries[K comparable, V any](entries []entry[K, V]) {
	if len(entries) < 2 {
		return
	}
	var pair [2]K
	a, b := reflect.ValueOf(&pair[0]).Elem(), reflect.ValueOf(&pair[1]).Elem()
	slices.SortFunc(entries, func(x, y entry[K, V]) int {
		pair = [2]K{x.key, y.key}
		return compareKeys(a, b)
	})
}
