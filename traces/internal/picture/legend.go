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
)

// legendEntry explains a mark.
type legendEntry struct {
	sample sample
	name   string
	style  Style
	phase  traces.Phase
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
	x := h.numbers + 6
	for _, entry := range h.legend {
		name, length := h.shorten(entry.name, asideText, labelWidth), 22.0
		if entry.sample >= causeSample {
			length = 9
		}
		width := length + 5 + h.measure(name, asideText)
		if x+width > h.Width-margin {
			x, h.y = h.numbers+6, h.y+height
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
			h.diamond(Point{x + length/2, y})
		}
		h.text(asideText, Point{x + length + 5, y}, Left, 0, name)
		x += width + 18
	}
	h.y += height
}
