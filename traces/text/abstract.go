package text

import (
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces/story"
)

// abstractRun writes the run in one column, and its specification's in another.
func (p *printer) abstractRun() {
	const leftWidth, rightWidth = 44, 48
	pairs := p.Pairs()
	if len(pairs) == 0 {
		return
	}
	if p.Limit > 0 && len(pairs) > p.Limit+1 {
		pairs = append([]story.Pair{pairs[0], {Steps: "…"}}, pairs[len(pairs)-p.Limit:]...)
	}
	pairs = append([]story.Pair{{Concrete: "The model", Abstract: "The specification"}}, pairs...)
	numberWidth, width := 0, 0
	for _, pair := range pairs {
		numberWidth, width = max(numberWidth, words.Width(pair.Steps)), max(width, min(leftWidth, words.Width(pair.Concrete)))
	}
	padding := func(text string, width int) string { return strings.Repeat(" ", max(0, width-words.Width(text))) }
	p.line("")
	for _, pair := range pairs {
		left, right := words.Wrap(pair.Concrete, width), words.Wrap(pair.Abstract+" "+pair.State, rightWidth)
		lines, number := max(1, len(left), len(right)), pair.Steps
		left, right = append(left, make([]string, lines)...), append(right, make([]string, lines)...)
		for i := range lines {
			row := " " + padding(number, numberWidth) + number + "  " + left[i] + padding(left[i], width) + " │ " + right[i]
			if pair.Broken {
				row = p.paint(bold+";"+red, row)
			}
			p.line(row)
			number = ""
		}
	}
}
