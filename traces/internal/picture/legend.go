package picture

import (
	"slices"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// sample is the sort of mark that an entry of the legend shows.
type sample uint8

const (
	lineSample sample = iota
	barSample
	causeSample
	diamondSample
	noSample
)

// legendEntry explains a mark.
type legendEntry struct {
	sample sample
	name   string
	style  Style
	phase  traces.Phase
}

const mostLegendEntries, mostLegendWidth = 16, 300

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

func (h *sheet) explain(name string, style Style) { h.explainAs(legendEntry{name: name, style: style}) }

func (h *sheet) explainAs(entry legendEntry) {
	if !slices.Contains(h.legend, entry) {
		h.legend = append(h.legend, entry)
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
		d.legend = append(d.legend, legendEntry{barSample, words.Safe(phase.Name), style, phase})
	}
	return style
}

func (h *sheet) drawLegend() {
	const height = 17
	if len(h.legend) == 0 {
		return
	}
	h.y += 3
	left := h.numbers + 6
	if h.Frame.Width < leastWide {
		left = margin
	}
	x := left
	for _, entry := range h.legend {
		length := [...]float64{lineSample: 22, barSample: 22, causeSample: 9, diamondSample: 9, noSample: -5}[entry.sample]
		name := h.shorten(entry.name, asideText, min(mostLegendWidth, h.Width-margin-left-length-5))
		width := length + 5 + h.measure(name, asideText)
		if x > left && x+width > h.Width-margin {
			x, h.y = left, h.y+height
		}
		y := h.y + height/2
		switch entry.sample {
		case lineSample:
			h.line(marks, entry.style, Point{x, y}, Point{x + length, y})
		case barSample:
			h.box(marks, entry.style, Point{x, y - 4}, Point{x + length, y + 4}, 1.5)
		case causeSample:
			h.causeMark(Point{x + length/2, y})
		case diamondSample:
			h.diamond(entry.style, Point{x + length/2, y})
		case noSample:
		}
		h.text(asideText, Point{x + length + 5, y}, Left, 0, name)
		x += width + 18
	}
	h.y += height
}
