package picture

import (
	"slices"
	"strings"
)

const (
	actionWidth = 200
	stateWidth  = 380
	columnGap   = 20
	// mostActors is the most actors that get a column each, as in a schedule.
	mostActors = 4
)

type tableRow struct {
	column          int
	action, changes []string
}

// table lays out a model without processes: for each step its action, and what it changed.
func table(h *sheet) *Picture {
	heads, rows := h.tableRows()
	ending := h.flow(h.State(len(h.Steps)), asideText, stateWidth)
	widths := make([]float64, len(heads))
	for i, name := range heads {
		widths[i] = h.measure(name, headText)
	}
	changesWidth := max(h.widest(asideText, ending), h.measure("what changes", headText))
	for _, row := range rows {
		widths[row.column] = max(widths[row.column], h.widest(bodyText, row.action))
		changesWidth = max(changesWidth, h.widest(asideText, row.changes))
	}
	xs := []float64{h.numbers + 16}
	for i, width := range widths {
		xs = append(xs, xs[i]+width+columnGap)
	}
	changes := xs[len(heads)]
	h.start(changes + changesWidth + 8 + margin)
	for i, name := range append(heads, "what changes") {
		h.head(Point{xs[i], h.y + 9}, Left, name)
	}
	h.y += 22
	rule := func(style Style) { h.line(lanes, style, Point{h.numbers + 6, h.y}, Point{h.Width - margin, h.y}) }
	rule(Style{Stroke: Ink, Weight: 1})
	for k, row := range rows {
		h.addRow(float64(max(1, len(row.action), len(row.changes)))*lineHeight + 10)
		h.cell(bodyText, xs[row.column], h.middle(k), row.action)
		h.cell(asideText, changes, h.middle(k), row.changes)
		rule(borderLine)
	}
	if len(h.Steps) > 0 && !h.Cycles() {
		height := float64(len(ending))*lineHeight + 10
		h.text(asideText, Point{h.numbers, h.y + height/2}, Right, 0, "end")
		h.cell(asideText, changes, h.y+height/2, ending)
		h.y += height
	}
	h.markEnd()
	h.verdict()
	return h.finish()
}

func (h *sheet) tableRows() (heads []string, rows []tableRow) {
	actors := h.Actors()
	apart := len(actors) > 1 && len(actors) <= mostActors
	heads = []string{"action"}
	if apart {
		heads = nil
		for _, name := range actors {
			heads = append(heads, h.shorten(name, headText, actionWidth))
		}
	}
	rows = append(rows, tableRow{changes: h.flow(h.State(0), asideText, stateWidth)})
	for k := 1; k <= len(h.Steps); k++ {
		row, action := tableRow{}, h.Sentence(k)
		if apart {
			row.column, action = slices.Index(actors, h.Who(k)), h.Did(k)
		}
		row.action = h.wrap(strings.TrimSpace(action), bodyText, actionWidth)
		row.changes = append(h.wrap(h.Note(k), asideText, stateWidth), h.flow(h.Changes(k), asideText, stateWidth)...)
		rows = append(rows, row)
	}
	return heads, rows
}
