package picture

import (
	"slices"
	"strings"

	"mcheck/traces/story"
)

var (
	causeBar    = Style{Fill: Wire}
	visibleMark = Style{Fill: Alarm}
	lesserMark  = Style{Fill: Paper, Stroke: Muted, Weight: 1}
	// valueColors tell apart the values that the reason names.
	valueColors = [...]Color{Wire, Alarm, Good, Cut}
)

// incidental reports whether the outcome is known not to depend on step k.
func (h *sheet) incidental(k int) bool {
	_, cause := slices.BinarySearch(h.Causes, k)
	return len(h.Causes) > 0 && !cause
}

// prominent reports whether a position's row is shaded, and so is the last to be abridged.
func (h *sheet) prominent(k int) bool { return k > 0 && (k == h.lastSender || k == h.Decisive()) }

func (h *sheet) visible(k int) bool {
	_, found := slices.BinarySearch(h.Visible, k)
	return found
}

// lesser reports whether a visible step leaves alone the variable that decides, where that is known.
func (h *sheet) lesser(k int) bool {
	return h.deciding != "" && !slices.Contains(h.ChangedVariables(k), h.deciding)
}

// emphasis mutes the text of a step on which the outcome does not depend.
func (h *sheet) emphasis(k int, style Style) Style {
	if h.incidental(k) {
		style.Fill = Muted
	}
	return style
}

func (h *sheet) changesStyle(k int) Style {
	if (h.visible(k) && !h.lesser(k)) || (k > 0 && k == h.lastSender) {
		return bodyText
	}
	return asideText
}

// changesCell writes what step k changes, with a diamond if the property reads it.
func (h *sheet) changesCell(k int, x float64, lines []string) {
	h.markVisible(k, Point{x - 9, h.middle(k)})
	h.cell(h.changesStyle(k), x, h.middle(k), lines)
}

func (h *sheet) markVisible(k int, at Point) {
	if !h.visible(k) {
		return
	}
	entry := legendEntry{name: "changes a part that the property reads", style: visibleMark, sample: diamondSample}
	if h.lesser(k) {
		entry.style = lesserMark
	} else if h.deciding != "" {
		entry.name = "changes " + h.deciding + ", like the deciding step"
	}
	h.diamond(entry.style, at)
	h.explainAs(entry)
}

func (h *sheet) diamond(style Style, at Point) {
	const reach = 4.5
	corners := []Point{{at.X, at.Y - reach}, {at.X + reach, at.Y}, {at.X, at.Y + reach}, {at.X - reach, at.Y}}
	h.layers[marks] = append(h.layers[marks], Shape{Form: Polygon, Style: style, Points: corners})
}

// markCauses puts a bar beside the number of each step on which the outcome depends. If that is all of them, the legend says so.
func (h *sheet) markCauses() {
	if len(h.Causes) > 0 && len(h.Causes) == len(h.Steps) {
		h.explainAs(legendEntry{name: h.Leads() + " every step", sample: noSample})
		return
	}
	for _, k := range h.Causes {
		h.causeMark(Point{h.numbers + 4, h.middle(k)})
		h.explainAs(legendEntry{name: h.Leads() + " it", style: causeBar, sample: causeSample})
	}
}

func (h *sheet) causeMark(at Point) {
	h.box(marks, causeBar, Point{at.X - 1.5, at.Y - 6}, Point{at.X + 1.5, at.Y + 6}, 0)
}

// markLastSender shades the step that sends the last message on the way to the violation.
func (h *sheet) markLastSender() {
	if h.lastSender > 0 {
		h.band(Glow, h.lastSender, h.lastSender)
		entry := legendEntry{name: story.SendsLast, style: Style{Fill: Glow, Stroke: Muted, Weight: 0.6}, sample: barSample}
		h.legend = slices.Insert(h.legend, 0, entry)
	}
}

// phrase is a stretch of a line in one style.
type phrase struct {
	style Style
	text  string
}

// phrases writes a line from the left. A value that the reason names gets a colour in place of its quotation marks.
func (h *sheet) phrases(at Point, all ...phrase) {
	first := len(h.layers[labels])
	for _, p := range all {
		for rest := p.text; rest != ""; {
			plain, value, after := h.cutAtValue(rest)
			words := strings.TrimLeft(plain, " ")
			at.X += h.measure(plain, p.style)
			h.text(p.style, Point{at.X - h.measure(words, p.style), at.Y}, Left, 0, strings.TrimRight(words, " "))
			if value >= 0 {
				room := h.measure(`"`+h.named[value]+`"`, p.style)
				h.namedValue(value, at, room)
				at.X += room
			}
			rest = after
		}
	}
	for i := first + 1; i < len(h.layers[labels]); i++ {
		h.layers[labels][i].Follows = true
	}
}

// cutAtValue splits a text round the first named value in it, whose index is -1 if there is none.
func (h *sheet) cutAtValue(text string) (before string, value int, after string) {
	before, value = text, -1
	for i, name := range h.named {
		if start, end, found := strings.Cut(text, `"`+name+`"`); found && len(start) < len(before) {
			before, value, after = start, i, end
		}
	}
	return before, value, after
}

func (h *sheet) namedValue(value int, at Point, room float64) {
	style := Style{Fill: Paper, Stroke: valueColors[value], Size: Normal, Bold: true}
	width := min(h.measure(h.named[value], style), room-5)
	h.text(style, Point{at.X + (room-width)/2, at.Y}, Left, 0, h.named[value])
	h.layers[labels][len(h.layers[labels])-1].Width = width
}
