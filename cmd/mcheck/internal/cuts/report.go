package cuts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mcheck/internal/base/words"
	"mcheck/properties/causality"
)

// Report is what is known about a log. Its JSON form is that of `cuts --json`.
type Report struct {
	Events         int    `json:"events"`
	Hosts          []Host `json:"hosts"`
	Messages       int    `json:"messages"`
	SkippedLines   int    `json:"skipped-lines"`
	BackwardClocks int    `json:"backward-clocks"`
	// Complete says that the counts are known; otherwise Reason says why not.
	Complete       bool       `json:"complete"`
	ConsistentCuts string     `json:"consistent-cuts,omitempty"`
	Linearizations string     `json:"linearizations,omitempty"`
	Reason         string     `json:"reason,omitempty"`
	Cut            *CutReport `json:"cut,omitempty"`

	log *Log
}

// Host is a host with a number of its events.
type Host struct {
	Name   string `json:"name"`
	Events int    `json:"events"`
}

// CutReport judges one cut.
type CutReport struct {
	Hosts      []Host    `json:"hosts"`
	Consistent bool      `json:"consistent"`
	Orphans    []Message `json:"orphans"` // received inside the cut, but sent outside it
	InTransit  []Message `json:"in-transit"`
}

// Message is a message that the clocks imply.
type Message struct {
	Send    Event `json:"send"`
	Receive Event `json:"receive"`
}

// Event is one event of the log.
type Event struct {
	Host   string `json:"host"`
	Number int    `json:"number"`
	File   string `json:"file,omitempty"` // if the log has several
	Line   int    `json:"line"`
	Text   string `json:"text"`
}

// Report describes the log, and judges cut unless that is nil. It counts nothing.
func (l *Log) Report(cut causality.Cut) *Report {
	x := l.Execution
	r := &Report{
		Hosts: l.named(x.Full()), Messages: len(x.Messages()),
		SkippedLines: l.skipped.count, BackwardClocks: l.backwards.count, log: l,
	}
	for _, host := range r.Hosts {
		r.Events += host.Events
	}
	if cut != nil {
		r.Cut = &CutReport{l.named(cut), x.Consistent(cut), l.describe(x.Orphans(cut)), l.describe(x.InTransit(cut))}
	}
	return r
}

// SetCounts completes the report.
func (r *Report) SetCounts(counts causality.Counts) {
	r.Complete, r.ConsistentCuts, r.Linearizations = true, counts.Cuts.String(), counts.Linearizations.String()
}

func (l *Log) named(cut causality.Cut) []Host {
	hosts := make([]Host, len(cut))
	for p, n := range cut {
		hosts[p] = Host{l.Hosts[p], n}
	}
	return hosts
}

func (l *Log) describe(messages []causality.Message) []Message {
	one := func(e causality.Event) Event {
		file, line := l.sources.cite(l.at(e).line)
		return Event{l.Hosts[e.Process], e.Number, file, line, l.at(e).text}
	}
	described := make([]Message, len(messages))
	for i, m := range messages {
		described[i] = Message{one(m.Send), one(m.Receive)}
	}
	return described
}

// ParseCut reads "p0=2,p1=1". A host that is left out has no event in the cut.
func (l *Log) ParseCut(text string) (causality.Cut, error) {
	// A host's name may hold commas and equals signs: it ends at "=number,".
	item := regexp.MustCompile(`^\s*(.+?)\s*=\s*([-+]?\d+)(?:\s*[,;]\s*|\s+|$)`)
	cut, given := make(causality.Cut, len(l.Hosts)), make([]bool, len(l.Hosts))
	for rest := text; ; {
		m := item.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf("want HOST=EVENTS, as in %s, not %q", writeCut(l.named(l.Execution.Full())[:min(2, len(cut))]), rest)
		}
		p := slices.Index(l.Hosts, m[1])
		if p < 0 {
			return nil, errors.New(words.Safe(words.Unknown("host", m[1], l.Hosts).Error()))
		}
		n, err := strconv.Atoi(m[2])
		if err != nil || n < 0 || n > len(l.events[p]) {
			return nil, fmt.Errorf("%s has %s, so a cut cannot hold %s of them", words.Safe(m[1]), words.Count(len(l.events[p]), "event"), m[2])
		}
		if given[p] {
			return nil, fmt.Errorf("%s is given twice", words.Safe(m[1]))
		}
		cut[p], given[p] = n, true
		rest = rest[len(m[0]):]
		if rest == "" {
			return cut, nil
		}
	}
}
