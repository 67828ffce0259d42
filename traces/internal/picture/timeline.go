package picture

// drawTimeLine draws each operation as a bar, with time running to the right.
func (h *sheet) drawTimeLine() {
	const height, mostTick = 16, 48
	heading, bars, last := h.TimeLine()
	if len(bars) == 0 {
		return
	}
	left := h.numbers + 6
	room := h.Width - margin - left
	labelWidth, stepsWidth := 0.0, 0.0
	for _, b := range bars {
		labelWidth = max(labelWidth, min(h.measure(b.Label, headText), 0.3*room))
		stepsWidth = max(stepsWidth, min(h.measure(b.Steps, headText), 0.4*room))
	}
	start := left + labelWidth + 10
	tick := min(mostTick, (room-labelWidth-stepsWidth-20)/float64(last))
	h.y += 4
	h.text(headText, Point{left, h.y + height/2}, Left, 0, h.shorten(heading, headText, room))
	for _, b := range bars {
		h.y += height
		label, steps, bar := bodyText, asideText, Style{Fill: Rule, Stroke: Ink, Weight: 1}
		switch {
		case b.Unexplained:
			label = Style{Fill: Alarm, Size: Normal, Bold: true}
			steps, bar = label, Style{Fill: Alarm, Stroke: Alarm, Weight: 1}
		case b.Open:
			bar = Style{Fill: Paper, Stroke: Ink, Weight: 1, Dash: 3, Gap: 2}
		}
		y := h.y + height/2
		h.text(label, Point{left, y}, Left, 0, h.shorten(b.Label, label, labelWidth+1))
		h.box(marks, bar, Point{start + tick*float64(b.From), y - 4.5}, Point{start + tick*float64(b.To), y + 4.5}, 2)
		h.text(steps, Point{start + tick*float64(last) + 9, y}, Left, 0, h.shorten(b.Steps, steps, stepsWidth+1))
	}
	h.y += height
}
