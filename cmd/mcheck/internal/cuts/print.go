package cuts

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/internal/report"
)

// listed is the most hosts or messages that the text names.
const listed = 10

// PrintSummary prints the part of the report that needs no counting.
func (r *Report) PrintSummary(p report.Printer) {
	p.Wrap(report.Bold, fmt.Sprintf("%s on %s (%s), with %s.", words.Count(r.Events, "event"),
		words.Count(len(r.Hosts), "host"), strings.Join(counted(r.Hosts), ", "), words.Count(r.Messages, "message")))
	if t := r.log.skipped; t.count > 0 {
		p.Wrap(report.Unsure, fmt.Sprintf("Skipped %s that the pattern does not match, starting with %s.", words.Count(t.count, "line"), r.log.sources.place(t.first)))
	}
	if t := r.log.backwards; t.count > 0 {
		p.Wrap(report.Unsure, fmt.Sprintf("In %s, starting with %s, an entry goes down. A host is taken to remember what it once knew.",
			words.Count(t.count, "clock"), r.log.sources.place(t.first)))
	}
	p.Line()
	if r.Cut != nil {
		r.Cut.print(p)
		p.Line()
	}
}

func (c *CutReport) print(p report.Printer) {
	verdict, why := report.Cell{Text: "consistent", Style: report.Good}, ", with no message in transit."
	messages, send, receipt := c.InTransit, "inside", "outside"
	if !c.Consistent {
		messages, send, receipt = c.Orphans, "outside", "inside"
		verdict = report.Cell{Text: "inconsistent", Style: report.Bad}
		why = fmt.Sprintf(": it holds the receipt of %s but not the sending.", words.Count(len(messages), "message"))
	} else if len(messages) > 0 {
		why = fmt.Sprintf(", with %s in transit.", words.Count(len(messages), "message"))
	}
	p.Line(report.Cell{Text: "The cut " + writeCut(c.Hosts) + " is "}, verdict, report.Cell{Text: why})
	var rows [][]report.Cell
	for _, m := range messages[:min(listed, len(messages))] {
		rows = append(rows, m.Send.row("sent "+send), m.Receive.row("received "+receipt))
	}
	p.Indented().Table(rows)
	if len(messages) > listed {
		p.Indented().Text(report.Dim, fmt.Sprintf("and %s more, which --json lists", words.Number(len(messages)-listed)))
	}
}

func (e Event) row(heading string) []report.Cell {
	return []report.Cell{
		{Text: heading}, {Text: fmt.Sprintf("event %d of %s", e.Number, e.Host)},
		{Text: place(e.File, e.Line), Style: report.Dim}, {Text: shorten(e.Text, 60)},
	}
}

// PrintCounts prints the rest of the report.
func (r *Report) PrintCounts(p report.Printer) {
	cuts := report.Cell{Text: "unknown", Style: report.Unsure}
	linearizations := cuts
	if r.Complete {
		all := big.NewInt(1)
		for _, host := range r.Hosts {
			all.Mul(all, big.NewInt(int64(host.Events)+1))
		}
		cuts = report.Cell{Text: fmt.Sprintf("%s (of %s cuts)", readable(r.ConsistentCuts), readable(all.String()))}
		linearizations = report.Cell{Text: readable(r.Linearizations)}
	}
	p.Table([][]report.Cell{{{Text: "consistent cuts"}, cuts}, {{Text: "linearizations"}, linearizations}})
	if !r.Complete {
		p.Line()
		p.Wrap(report.Plain, "The counts are unknown because "+r.Reason+".")
	}
}

// writeCut writes a cut as --cut reads it, unless it is very long.
func writeCut(hosts []Host) string {
	inside := slices.DeleteFunc(slices.Clone(hosts), func(h Host) bool { return h.Events == 0 })
	if len(hosts) > listed && len(inside) > 0 {
		hosts = inside
	}
	return strings.Join(counted(hosts), ",")
}

func counted(hosts []Host) (parts []string) {
	for _, host := range hosts[:min(listed, len(hosts))] {
		parts = append(parts, fmt.Sprintf("%s=%d", host.Name, host.Events))
	}
	if len(hosts) > listed {
		parts = append(parts, "…")
	}
	return parts
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// readable groups the digits of a number, or abridges one that would not fit on a line.
func readable(digits string) string {
	if len(digits) > 48 {
		return fmt.Sprintf("about %s.%se%d", digits[:1], digits[1:4], len(digits)-1)
	}
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
