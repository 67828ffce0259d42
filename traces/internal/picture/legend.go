package picture

import (
	"slices"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// legendEntry explains a kind of line or, if its style has a fill, of bar.
type legendEntry struct {
	name  string
	style Style
	phase traces.Phase
}

const mostLegendEntries = 16

// weakBars tell phases apart without colour.
var weakBars = [...]Style{
	{Fill: Paper, Stroke: Ink, Weight: 1},
	{Fill: Rule, Stroke: Ink, Weight: 1},
	{Fill: Paper, Stroke: Ink, Weight: 1, Dash: 3, Gap: 2},
	{Fill: Rule, Stroke: Ink, Weight: 1, Dash: 3, Gap: 2},
	{Fill: Rule},
	{Fill: Muted},
}

var strongBars = [...]Style{
	{Fill: Ink, Stroke: Ink, Weight: 1},
	{Fill: Muted, Stroke: Ink, Weight: 2},
}

func (d *diagram) explain(name string, style Style) {
	if entry := (legendEntry{name: name, style: style}); !slices.Contains(d.legend, entry) {
		d.legend = append(d.legend, entry)
	}
}

func (d *diagram) phaseStyle(phase traces.Phase) Style {
	alike := 0
	for _, entry := range d.legend {
		if entry.phase == phase {
			return entry.style
		}
		if entry.phase.Name != "" && entry.phase.Strong == phase.Strong {
			alike++
		}
	}
	style := weakBars[alike%len(weakBars)]
	if phase.Strong {
		style = strongBars[alike%len(strongBars)]
	}
	if len(d.legend) < mostLegendEntries {
		d.legend = append(d.legend, legendEntry{words.Safe(phase.Name), style, phase})
	}
	return style
}

func (d *diagram) drawLegend() {
	const sample, height = 22, 18
	if len(d.legend) == 0 {
		return
	}
	d.y += 8
	x := d.numbers + 6
	for _, entry := range d.legend {
		name := d.shorten(entry.name, asideText, labelWidth)
		width := sample + 6 + d.measure(name, asideText)
		if x+width > d.Width-margin {
			x, d.y = d.numbers+6, d.y+height
		}
		y := d.y + height/2
		if entry.style.Fill != "" {
			d.box(marks, entry.style, Point{x, y - 4}, Point{x + sample, y + 4}, 1.5)
		} else {
			d.line(marks, entry.style, Point{x, y}, Point{x + sample, y})
		}
		d.text(asideText, Point{x + sample + 6, y}, Left, 0, name)
		x += width + 18
	}
	d.y += height
}
