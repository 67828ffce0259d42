package text

import (
	"strings"

	"mcheck/internal/base/words"
)

// timeLine draws each operation as a bar.
func (p *printer) timeLine() {
	heading, bars, last := p.TimeLine()
	if len(bars) == 0 {
		return
	}
	labelWidth, tick := 0, min(4, 32/last)
	for _, b := range bars {
		labelWidth = max(labelWidth, words.Width(b.Label))
	}
	p.line("")
	p.line(heading)
	for _, b := range bars {
		end := "┤"
		if b.Open {
			end = "…"
		}
		row := b.Label + strings.Repeat(" ", labelWidth-words.Width(b.Label)+2+b.From*tick) +
			"├" + strings.Repeat("─", (b.To-b.From)*tick-1) + end + strings.Repeat(" ", (last-b.To)*tick+2) + b.Steps
		if b.Unexplained {
			row = p.paint(bold+";"+red, row)
		}
		p.line("  " + row)
	}
}
