package cuts

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// entry is one host's count in a vector clock. Clocks keep no zero entries.
type entry struct{ host, count int32 }

type namedCount struct {
	host  string
	count int32
}

// hostTable numbers hosts in order of appearance as it reads clocks.
type hostTable struct {
	names  []string
	ids    map[string]int32
	seenIn []int  // for each host, the last clock that named it
	active []bool // for each host, whether some clock counts an event of it
	clocks int
	counts []namedCount // scratch
	arena  []entry      // clocks are cut from it
	spare  []event      // and events from this, so that none is copied as the log grows
}

func newHostTable() *hostTable { return &hostTable{ids: map[string]int32{}} }

func (t *hostTable) id(name string) int32 {
	id, ok := t.ids[name]
	if !ok {
		id = int32(len(t.names))
		t.ids[name] = id
		t.names, t.seenIn, t.active = append(t.names, name), append(t.seenIn, 0), append(t.active, false)
	}
	return id
}

// counted returns the hosts, but for those whose entries are all zero.
func (t *hostTable) counted() []int32 {
	var ids []int32
	for id, active := range t.active {
		if active {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// event reads a record's clock, and returns the event with its host's number.
func (t *hostTable) event(r record) (host int32, e *event, err error) {
	t.counts, err = parseClock(t.counts[:0], r.clock)
	if err != nil {
		return 0, e, errorAt(r.line, "%v", err)
	}
	if cap(t.arena)-len(t.arena) < len(t.counts) {
		t.arena = make([]entry, 0, len(t.counts)+1<<12)
	}
	t.clocks++
	host, start := t.id(r.host), len(t.arena)
	if len(t.spare) == 0 {
		t.spare = make([]event, 256)
	}
	e, t.spare = &t.spare[0], t.spare[1:]
	e.line, e.text = r.line, strings.TrimSpace(r.text)
	for _, c := range t.counts {
		id := t.id(c.host)
		if t.seenIn[id] == t.clocks {
			return 0, e, errorAt(r.line, "the clock has two entries for %s", c.host)
		}
		t.seenIn[id] = t.clocks
		if id == host {
			e.number = int(c.count)
		}
		if c.count > 0 {
			t.active[id] = true
			t.arena, e.known = append(t.arena, entry{id, c.count}), e.known+int(c.count)
		}
	}
	if e.number == 0 {
		return 0, e, errorAt(r.line, "the clock needs an entry of at least 1 for its own host, %q", r.host)
	}
	e.clock = t.arena[start:]
	return host, e, nil
}

// parseClock appends the members of a JSON object of counts.
func parseClock(counts []namedCount, text string) ([]namedCount, error) {
	if plain, ok := parsePlainClock(counts, text); ok {
		return plain, nil
	}
	if !json.Valid([]byte(text)) {
		// A clock that was logged inside a quoted string has its quotes escaped.
		text = strings.ReplaceAll(text, `\"`, `"`)
	}
	return parseJSONClock(counts, text)
}

// parsePlainClock reads a clock of small integers and names without escapes,
// which is nearly every clock, many times faster than the JSON decoder.
func parsePlainClock(counts []namedCount, text string) ([]namedCount, bool) {
	rest, ok := strings.CutPrefix(text, "{")
	if !ok || strings.Contains(rest, `\`) {
		return nil, false
	}
	for {
		rest, ok = strings.CutPrefix(skipSpaces(rest), `"`)
		if !ok {
			return nil, false
		}
		end := strings.IndexByte(rest, '"')
		if end < 0 || !strings.HasPrefix(rest[end+1:], ":") {
			return nil, false
		}
		c, digits := namedCount{host: rest[:end]}, 0
		for rest = skipSpaces(rest[end+2:]); digits < min(len(rest), 9) && rest[digits]-'0' <= 9; digits++ {
			c.count = 10*c.count + int32(rest[digits]-'0')
		}
		counts, rest = append(counts, c), rest[digits:]
		if digits == 0 {
			return nil, false
		}
		rest, ok = strings.CutPrefix(rest, ",")
		if !ok {
			return counts, rest == "}"
		}
	}
}

func skipSpaces(s string) string {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	return s
}

func parseJSONClock(counts []namedCount, text string) ([]namedCount, error) {
	const want = `the clock must be a JSON object such as {"p0":2, "p1":1}`
	var whole json.RawMessage
	if err := json.Unmarshal([]byte(text), &whole); err != nil {
		return nil, fmt.Errorf("%s: %w", want, err)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, errors.New(want)
	}
	for decoder.More() {
		key, _ := decoder.Token() // the text is valid JSON
		value, _ := decoder.Token()
		host, _ := key.(string)
		count, ok := value.(float64)
		if !ok || count < 0 || count > math.MaxInt32 || count != math.Trunc(count) {
			return nil, fmt.Errorf("the clock's entry for %s must be a whole number from 0 to %d", host, math.MaxInt32)
		}
		counts = append(counts, namedCount{host, int32(count)})
	}
	return counts, nil
}
