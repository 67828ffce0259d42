package gate

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
)

// widestName is the most room that the column of names takes.
const widestName = 60

func (s Status) cell() report.Cell {
	return [...]report.Cell{
		{Text: "ok", Style: report.Good}, {Text: "UNKNOWN", Style: report.Unsure},
		{Text: "FAIL", Style: report.Bad}, {Text: "ERROR", Style: report.Bad},
	}[s]
}

// NameWidth returns the width that aligns the lines of these checks.
func NameWidth(checks []Check) (width int) {
	for _, c := range checks {
		if w := words.Width(words.Safe(c.Name)); w <= widestName {
			width = max(width, w)
		}
	}
	return width
}

// Brief writes the check's one line.
func (o *Outcome) Brief(p report.Printer, nameWidth int) {
	status := o.Status().cell()
	name := o.Name + strings.Repeat(" ", max(0, nameWidth-words.Width(words.Safe(o.Name))))
	var effort string
	if result := o.Report.Result; result != nil {
		effort = fmt.Sprintf(" (%s, %s)", report.States(result), units.RoughTime(result.Elapsed))
	}
	p.Line(status, report.Cell{Text: strings.Repeat(" ", len("UNKNOWN  ")-len(status.Text)) + name + "  " + o.gist()},
		report.Cell{Text: effort, Style: report.Dim})
}

// gist says in a few words how the check went.
func (o *Outcome) gist() string {
	if len(o.Surprises) > 0 {
		first, rest, _ := strings.Cut(o.Surprises[0].Message, "\n")
		if strings.HasSuffix(first, ":") { // it only introduces the next line
			next, _, _ := strings.Cut(rest, "\n")
			first += " " + strings.TrimSpace(next)
		}
		if more := len(o.Surprises) - 1; more > 0 {
			first += fmt.Sprintf(", and %d more", more)
		}
		return first
	}
	counts := map[checker.Verdict]int{}
	for _, j := range o.Report.Result.Properties {
		counts[j.Verdict]++
	}
	var parts []string
	add := func(n int, phrase string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, phrase))
		}
	}
	if counts[checker.Holds] == 1 {
		add(1, "holds")
	} else {
		add(counts[checker.Holds], "hold")
	}
	add(counts[checker.Violated], "violated as expected")
	add(counts[checker.Unknown], "not violated within the limits")
	return strings.Join(parts, ", ")
}

// explain writes each surprise, with its trace and the command that repeats it.
func (o *Outcome) explain(p report.Printer) {
	for _, s := range o.Surprises {
		p.Text(report.Plain, s.Message)
	}
	p.Fault(o.Report.Fault())
	if o.Report.Result != nil {
		for _, note := range report.Notes(o.Report) {
			p.Wrap(report.Plain, note)
		}
	}
	var commands []string
	for _, s := range o.Surprises {
		if command := o.command(s); !s.traced() && command != "" && !slices.Contains(commands, command) {
			p.Repeat(command)
			commands = append(commands, command)
		}
	}
	if o.Report.Result != nil {
		p.Evidence(o.Report, func(j *checker.Judgement) bool {
			return slices.ContainsFunc(o.Surprises, func(s Surprise) bool { return s.Judgement == j && s.traced() })
		})
	}
}

func (s Surprise) traced() bool { return s.Judgement != nil && s.Judgement.Trace != nil }

// command returns the command that repeats a surprise, or "" if it lies in the gate file.
func (o *Outcome) command(s Surprise) string {
	switch {
	case s.Status == Failed && s.Judgement != nil:
		return o.Report.Request.CommandFor(s.Judgement.Name)
	case s.Status == Broken && o.Report.Fault() == nil:
		return ""
	}
	return o.Report.Request.Command()
}

// explanation is explain as plain text.
func (o *Outcome) explanation() string {
	var text strings.Builder
	o.explain(report.Printer{W: &text})
	return text.String()
}

// Text writes what follows the checks' lines: each surprise in full, and the summary.
func (r *Run) Text(p report.Printer) {
	for _, o := range r.Outcomes {
		if o.Status() != Passed && !o.Skipped() {
			p.Line()
			p.Line(o.Status().cell(), report.Cell{Text: " " + o.Name, Style: report.Bold},
				report.Cell{Text: fmt.Sprintf(" (%s:%d)", r.File, o.Line), Style: report.Dim})
			o.explain(p.Indented())
		}
	}
	if len(r.Outcomes) > 0 {
		p.Line()
	}
	p.Line(report.Cell{Text: r.summary(), Style: r.Status().cell().Style})
}

// summary sums up in a sentence.
func (r *Run) summary() string {
	subject, scope := "The gate", words.Count(len(r.Outcomes), "check")
	if r.Shard.Of > 0 {
		subject, scope = "Shard "+r.Shard.String(), fmt.Sprintf("%d of %s", len(r.Outcomes), words.Count(r.Total, "check"))
	}
	switch {
	case len(r.Outcomes) == 0 && r.Err != nil:
		return subject + " failed: no check could run."
	case len(r.Outcomes) == 0:
		return fmt.Sprintf("%s passed: it has nothing to do, since %s has only %s.", subject, r.File, words.Count(r.Total, "check"))
	case r.Status() == Passed:
		return fmt.Sprintf("%s passed: %s as expected, in %s.", subject, scope, units.RoughTime(r.Elapsed))
	}
	counts, skipped := r.tally(), 0
	for _, o := range r.Outcomes {
		if o.Skipped() {
			skipped++
		}
	}
	var parts []string
	phrases := []string{"as expected", "not as expected", "unknown", "in error", "not run"}
	for i, n := range []int{counts[Passed], counts[Failed], counts[Unknown] - skipped, counts[Broken], skipped} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, phrases[i]))
		}
	}
	return fmt.Sprintf("%s failed: %s in %s; %s.", subject, scope, units.RoughTime(r.Elapsed), strings.Join(parts, ", "))
}
