package picture

import "slices"

var (
	causeBar    = Style{Fill: Wire}
	visibleMark = Style{Fill: Alarm}
)

// incidental reports whether the outcome is known not to depend on step k.
func (h *sheet) incidental(k int) bool {
	_, cause := slices.BinarySearch(h.Causes, k)
	return len(h.Causes) > 0 && !cause
}

// emphasis mutes the text of a step on which the outcome does not depend.
func (h *sheet) emphasis(k int, style Style) Style {
	if h.incidental(k) {
		style.Fill = Muted
	}
	return style
}

// changesCell writes what step k changes, with a diamond if the property reads it.
func (h *sheet) changesCell(k int, x float64, lines []string) {
	style := asideText
	if _, visible := slices.BinarySearch(h.Visible, k); visible {
		style = bodyText
		h.diamond(Point{x - 9, h.middle(k)})
		h.explainAs(legendEntry{name: "changes a part that the property reads", style: visibleMark, sample: diamondSample})
	}
	h.cell(style, x, h.middle(k), lines)
}

func (h *sheet) diamond(at Point) {
	const reach = 4.5
	corners := []Point{{at.X, at.Y - reach}, {at.X + reach, at.Y}, {at.X, at.Y + reach}, {at.X - reach, at.Y}}
	h.layers[marks] = append(h.layers[marks], Shape{Form: Polygon, Style: visibleMark, Points: corners})
}

// markCauses puts a bar beside the number of each step on which the outcome depends.
func (h *sheet) markCauses() {
	for _, k := range h.Causes {
		h.causeMark(Point{h.numbers + 4, h.middle(k)})
		h.explainAs(legendEntry{name: h.Leads(), style: causeBar, sample: causeSample})
	}
}

func (h *sheet) causeMark(at Point) {
	h.box(marks, causeBar, Point{at.X - 1.5, at.Y - 6}, Point{at.X + 1.5, at.Y + 6}, 0)
}
