// Package cuts reads a recorded execution in ShiViz's log format, and reports
// on its consistent cuts.
package cuts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/properties/causality"
)

// MaxLogSize is the most bytes that a log may have.
const MaxLogSize = 1 << 30

// Options says how to read a log.
type Options struct {
	Pattern   string // the regular expression for an event, in place of the log's own
	Execution string // the label or the number of the execution to read, if there are several
}

// Log is one recorded execution.
type Log struct {
	// Hosts names the processes of Execution, in order of name.
	Hosts     []string
	Execution *causality.Execution

	sources   sources
	events    [][]*event // by host, then by number
	skipped   lineTally  // lines that are not blank and not part of an event
	backwards lineTally  // clocks with an entry below that of the host's event before
}

type event struct {
	line, number int // the line is that of the clock
	text         string
	clock        []entry
	known        int // the sum of the clock
}

// lineTally counts lines of some kind, and remembers the first.
type lineTally struct{ count, first int }

func (t *lineTally) add(line int) {
	t.count++
	if t.first == 0 || line < t.first {
		t.first = line
	}
}

// addAll adds the lines of s that are not blank.
func (t *lineTally) addAll(s span) {
	for s = s.skipBlank(); s.text != ""; s = s.skipBlank() {
		t.add(s.line)
		_, s = s.cutLine()
	}
}

// LineError is a fault in the text of a log.
type LineError struct {
	File    string
	Line    int
	Problem string
}

func (e *LineError) Error() string {
	return strings.TrimPrefix(fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Problem), ", ")
}

func errorAt(line int, format string, args ...any) error {
	return &LineError{Line: line, Problem: words.Safe(fmt.Sprintf(format, args...))}
}

// Read parses the files of one log. The error is a [*LineError], unless the options are at fault.
func Read(files []File, options Options) (*Log, error) {
	all, err := openFiles(files, options.Pattern)
	var log *Log
	if err == nil {
		log, err = all.read(options.Execution)
	}
	if fault, ok := errors.AsType[*LineError](err); ok {
		fault.File, fault.Line = all.locate(fault.Line)
	}
	return log, err
}

// read reads the execution that is wanted, or the only one. Banners may also
// stand between the parts of one execution, which then depend on each other.
func (all sources) read(wanted string) (*Log, error) {
	parts := 0
	for _, s := range all {
		parts = max(parts, len(s.bannered))
	}
	if wanted != "" || parts == 0 {
		return all.execution(wanted, true)
	}
	log, err := all.execution("", false)
	_, firstFault := all.execution("1", true)
	_, lastFault := all.execution(strconv.Itoa(parts), true)
	if firstFault == nil && lastFault == nil {
		return all.execution("", true) // which asks for a choice
	}
	return log, err
}

func (all sources) execution(wanted string, banners bool) (*Log, error) {
	log, hosts := &Log{sources: all}, newHostTable()
	var byID [][]*event
	for i, s := range all {
		form, parts := s.form, splitExecutions(s.body, s.form.separator)
		if banners && s.bannered != nil {
			form.blank, parts = false, s.bannered
		}
		body, err := chooseExecution(parts, wanted)
		if err != nil {
			return nil, err
		}
		before := hosts.clocks
		for r := range form.records(body, &log.skipped) {
			id, e, err := hosts.event(r)
			if err != nil {
				return nil, err
			}
			byID = append(byID, make([][]*event, len(hosts.names)-len(byID))...)
			byID[id] = append(byID[id], e)
		}
		// A process may have logged nothing, as long as another has.
		excused := body.skipBlank().text == "" && (before > 0 || i < len(all)-1)
		if hosts.clocks == before && !excused {
			return nil, form.nothingMatches(body, s.before+1)
		}
	}
	log.sortHosts(hosts, byID)
	if err := cmp.Or(log.checkNumbers(), log.checkReferences()); err != nil {
		return nil, err
	}
	if err := log.link(); err != nil {
		return nil, err
	}
	return log, nil
}

// sortHosts numbers the hosts by name, so that nothing depends on the order of
// the lines, and sorts each host's events by its own clock.
func (l *Log) sortHosts(hosts *hostTable, byID [][]*event) {
	ids, rank := hosts.counted(), make([]int32, len(hosts.names))
	slices.SortFunc(ids, func(a, b int32) int { return compareNames(hosts.names[a], hosts.names[b]) })
	for p, id := range ids {
		rank[id], l.Hosts, l.events = int32(p), append(l.Hosts, hosts.names[id]), append(l.events, byID[id])
	}
	for _, events := range l.events {
		slices.SortFunc(events, func(a, b *event) int { return cmp.Or(a.number-b.number, a.line-b.line) })
		for _, e := range events {
			for i := range e.clock {
				e.clock[i].host = rank[e.clock[i].host]
			}
		}
	}
}

// compareNames puts p2 before p10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(strings.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), strings.Compare(a, b))
}

// checkNumbers makes sure that each host's own entries run 1, 2, 3 and so on.
func (l *Log) checkNumbers() error {
	for p, events := range l.events {
		for i, e := range events {
			switch {
			case e.number == i+1:
			case e.number == i:
				return errorAt(e.line, "the clock of %s repeats %d, which it had on %s", l.Hosts[p], i, l.sources.place(events[i-1].line))
			case i == 0:
				return errorAt(e.line, "the clock of %s starts at %d, not at 1%s", l.Hosts[p], e.number, l.skippedHint())
			default:
				return errorAt(e.line, "the clock of %s skips from %d to %d%s", l.Hosts[p], i, e.number, l.skippedHint())
			}
		}
	}
	return nil
}

// checkReferences reports the first line whose clock counts an event that is not there.
func (l *Log) checkReferences() error {
	line, missing := 0, entry{}
	for _, events := range l.events {
		for _, e := range events {
			for _, c := range e.clock {
				if int(c.count) > len(l.events[c.host]) && (line == 0 || e.line < line) {
					line, missing = e.line, c
				}
			}
		}
	}
	if line == 0 {
		return nil
	}
	return errorAt(line, "the clock refers to event %d of %s, which logs %s%s",
		missing.count, l.Hosts[missing.host], words.Count(len(l.events[missing.host]), "event"), l.skippedHint())
}

func (l *Log) skippedHint() string {
	if l.skipped.count == 0 {
		return ""
	}
	return fmt.Sprintf(" (the pattern skipped %s, starting with %s)", words.Count(l.skipped.count, "line"), l.sources.place(l.skipped.first))
}

func (l *Log) at(e causality.Event) *event { return l.events[e.Process][e.Number-1] }
