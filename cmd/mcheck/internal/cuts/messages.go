package cuts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcheck/properties/causality"
)

// link builds the execution from the messages that the clocks imply.
func (l *Log) link() (err error) {
	var messages []causality.Message
	lengths := make([]int, len(l.Hosts))
	known, scratch := make([]int32, len(l.Hosts)), make([]int32, len(l.Hosts))
	for p, events := range l.events {
		lengths[p] = len(events)
		clear(known)
		for i, e := range events {
			if i > 0 && !covers(e.clock, events[i-1].clock, scratch) {
				l.backwards.add(e.line)
			}
			messages = l.appendReceived(messages, causality.Event{Process: p, Number: i + 1}, known)
		}
	}
	l.Execution, err = causality.New(lengths, messages)
	if cycle, ok := errors.AsType[*causality.CycleError](err); ok {
		return l.cycleError(cycle.Messages)
	}
	return err
}

// appendReceived adds the messages that explain the entries of receipt's clock
// which rise above known, and raises known. One message raises many entries, so
// the best-informed sender is tried first, and what it knew needs no message.
func (l *Log) appendReceived(messages []causality.Message, receipt causality.Event, known []int32) []causality.Message {
	senders := make([]causality.Event, 0, 16)
	for _, c := range l.at(receipt).clock {
		if int(c.host) != receipt.Process && c.count > known[c.host] {
			senders = append(senders, causality.Event{Process: int(c.host), Number: int(c.count)})
		}
	}
	slices.SortFunc(senders, func(a, b causality.Event) int {
		return cmp.Or(l.at(b).known-l.at(a).known, a.Process-b.Process)
	})
	for _, send := range senders {
		if send.Number <= int(known[send.Process]) {
			continue
		}
		messages = append(messages, causality.Message{Send: send, Receive: receipt})
		for _, c := range l.at(send).clock {
			known[c.host] = max(known[c.host], c.count)
		}
	}
	return messages
}

// covers reports whether a clock is at least another in every entry. It needs,
// and leaves, a zero for each host in scratch.
func covers(clock, other []entry, scratch []int32) bool {
	for _, c := range clock {
		scratch[c.host] = c.count
	}
	short := slices.ContainsFunc(other, func(c entry) bool { return scratch[c.host] < c.count })
	for _, c := range clock {
		scratch[c.host] = 0
	}
	return !short
}

func (l *Log) cycleError(cycle []causality.Message) error {
	const shown = 6
	slices.Reverse(cycle)
	var links []string
	for _, m := range cycle[:min(shown, len(cycle))] {
		links = append(links, fmt.Sprintf("%s knows of %s", l.locate(m.Receive), l.locate(m.Send)))
	}
	if len(cycle) > shown {
		links = append(links, fmt.Sprintf("and %d more", len(cycle)-shown))
	}
	return errorAt(l.at(cycle[0].Receive).line, "causal cycle, in which an event happens before itself: %s", strings.Join(links, "; "))
}

func (l *Log) locate(e causality.Event) string {
	return fmt.Sprintf("event %d of %s (%s)", e.Number, l.Hosts[e.Process], l.sources.place(l.at(e).line))
}
