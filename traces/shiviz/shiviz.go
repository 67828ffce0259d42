// Package shiviz writes a trace as a log with vector clocks, ready to upload to
// ShiViz. A model without processes has one host, since all its steps are ordered.
package shiviz

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mcheck/traces"
	"mcheck/traces/story"
)

// header is the pattern of an event, then an empty line for "one execution".
const header = `(?<host>\S*) (?<clock>{.*})\n(?<event>.*)` + "\n\n"

// Write writes a valid trace.
func Write(w io.Writer, t *traces.Trace) error {
	l := log{Story: story.Of(t), out: bufio.NewWriter(w), stamps: make([][]int, len(t.Messages))}
	l.nameHosts()
	_, _ = l.out.WriteString(header)
	l.start()
	for k := 1; k <= len(t.Steps); k++ {
		l.step(k)
	}
	if !l.logged {
		l.event(0, "the initial state: "+strings.Join(l.State(0), "; "))
	}
	return l.out.Flush()
}

type log struct {
	*story.Story
	out    *bufio.Writer // whose Flush reports any error
	hosts  []string
	keys   [][]byte // the hosts, as JSON
	clocks [][]int  // by host
	stamps [][]int  // by message
	logged bool
}

// nameHosts gives the processes distinct names without spaces. The last host
// takes the steps of no process.
func (l *log) nameHosts() {
	for p := range len(l.Processes) + 1 {
		name := "system"
		if p < len(l.Processes) {
			name = strings.Map(func(r rune) rune {
				if unicode.IsSpace(r) || r == '\ufeff' {
					return '_'
				}
				return r
			}, l.Name(p))
		}
		for name == "" || slices.Contains(l.hosts, name) {
			name += "_"
		}
		key, _ := json.Marshal(name) // a string always encodes
		l.hosts, l.keys = append(l.hosts, name), append(l.keys, key)
		l.clocks = append(l.clocks, make([]int, len(l.Processes)+1))
	}
}

// event logs an event, and returns its vector time.
func (l *log) event(host int, text string) []int {
	clock := l.clocks[host]
	clock[host]++
	line, separator := append(l.out.AvailableBuffer(), l.hosts[host]...), " {"
	for h, time := range clock {
		if time > 0 {
			line = strconv.AppendInt(append(append(append(line, separator...), l.keys[h]...), ':'), int64(time), 10)
			separator = ", "
		}
	}
	_, _ = l.out.Write(append(append(append(line, "}\n"...), text...), '\n'))
	l.logged = true
	return slices.Clone(clock)
}

// start logs a sending for the messages that are in transit from the start.
func (l *log) start() {
	for i, m := range l.Messages {
		if m.Sent == 0 {
			l.stamps[i] = l.event(m.From, "before the start: sends "+l.Label(m.Value)+" to "+l.Name(m.To)+l.fate(i))
		}
	}
}

// fate explains why a message will have no arrow, if the reason is a fault.
func (l *log) fate(i int) string {
	if m := &l.Messages[i]; m.Ended > 0 && l.Steps[m.Ended-1].Kind == traces.Loss {
		return fmt.Sprintf(" [%s to %s is lost at step %d]", l.Label(m.Value), l.Name(m.To), m.Ended)
	}
	return ""
}

func (l *log) step(k int) {
	step, host := &l.Steps[k-1], l.Actor(k)
	if step.Kind == traces.Loss || step.Kind == traces.Duplication {
		for _, i := range step.Sent {
			l.stamps[i] = l.stamps[step.Message]
		}
		return
	}
	text := l.Did(k)
	if sends := l.Sends(k); host < 0 {
		host, text = len(l.Processes), l.Sentence(k)
	} else if sends != "" {
		text += "; " + sends
	}
	if step.Kind == traces.Delivery {
		text += l.receive(host, step.Message)
	}
	for _, i := range step.Sent {
		text += l.fate(i)
	}
	details := slices.DeleteFunc(append([]string{l.Note(k)}, l.Changes(k)...), func(s string) bool { return s == "" })
	if len(details) > 0 {
		text += " (" + strings.Join(details, "; ") + ")"
	}
	stamp := l.event(host, strconv.Itoa(k)+". "+text)
	for _, i := range step.Sent {
		l.stamps[i] = stamp
	}
}

// receive merges a message's time into a host's clock, and returns a remark if
// that tells the host nothing new, for then ShiViz draws no arrow.
func (l *log) receive(host, i int) string {
	clock, news := l.clocks[host], false
	for h, time := range l.stamps[i] {
		if time > clock[h] {
			clock[h], news = time, true
		}
	}
	switch {
	case news:
		return ""
	case l.Messages[i].From == host:
		return " [no arrow: its own message, " + l.Origin(i) + "]"
	default:
		return " [no arrow: overtaken or duplicated, " + l.Origin(i) + "]"
	}
}
