package picture

import (
	"math"
	"slices"

	"mcheck/traces/story"
)

const (
	mostLabelled = 4 // processes
	rowHeight    = 30
	// The changes beside the diagram take what the frame leaves, within these widths.
	leastAside, mostAside = 110, 240
	labelWidth            = 250 // of the longest label on an arrow or beside a dot
)

// labelled lays out a small run as a textbook would, with each message's label
// along its arrow. It returns nil if some label finds no room.
func labelled(s *story.Story, o Options) *Picture {
	if len(s.Processes) > mostLabelled || len(s.Steps) > MostFitted || len(s.Messages) > mostLabelled*MostFitted {
		return nil
	}
	var best *diagram
	for _, spread := range []float64{1, 1.2, 1.45} { // a wider diagram may keep more labels clear of lines
		d := labelledAt(newSheet(s, o, density{}), spread)
		if d.labelled && d.Width <= o.Frame.Width && (best == nil || d.crossings < best.crossings) {
			best = d
		}
	}
	if best == nil {
		return nil
	}
	return best.conclude()
}

func labelledAt(h *sheet, spread float64) *diagram {
	d := &diagram{sheet: h, labelled: true}
	for _, m := range h.Messages {
		d.captions = append(d.captions, h.Label(m.Value))
	}
	d.gatherStubs()
	d.placeLanes(spread)
	if d.labelled {
		d.placeRows()
		d.draw()
		d.labelEvents()
		d.labelArrows()
	}
	return d
}

// fit shortens a label to the room that labels have.
func (d *diagram) fit(text string, style Style) string {
	short := d.shorten(text, style, labelWidth)
	d.labelled = d.labelled && short == text
	return short
}

// placeLanes spaces the processes so that labels fit between them.
func (d *diagram) placeLanes(spread float64) {
	last := len(d.Processes) - 1
	d.gap = max(96, min(210, d.Frame.Width/3.5)-25*float64(last))
	leftRoom, rightRoom := 30.0, 36.0
	need := func(p int, width float64) {
		switch p {
		case last:
			rightRoom = max(rightRoom, width)
		case 0:
			leftRoom = max(leftRoom, width)
		default:
			d.gap = max(d.gap, width+12)
		}
	}
	for p := range d.Processes {
		width := d.measure(d.fit(d.Name(p), headText), headText)
		d.gap = max(d.gap, width+16)
		need(p, width/2+4)
	}
	for i, m := range d.Messages {
		d.captions[i] = d.fit(d.captions[i], wireText)
		width := d.measure(d.captions[i], wireText)
		d.gap = max(d.gap, min(1.5*width+36, width+70))
		if m.From == m.To {
			need(m.From, width+loopReach+16)
		}
	}
	for k := 1; k <= len(d.Steps); k++ {
		if text, style := d.eventLabel(k); text != "" {
			need(max(0, d.Actor(k)), d.measure(text, style)+labelOffset+6)
		}
	}
	d.left, d.gap = d.numbers+8+leftRoom, d.gap*spread
	d.pitch = max(rowHeight+4*float64(min(last, 3)-1), d.gap/6) // so that arrows slant
	if len(d.Steps) <= 8 && (len(d.Cut) > 0 || slices.ContainsFunc(d.arrows, func(a arrow) bool { return a.stub })) {
		d.pitch *= 1.5 // a short, crowded run can afford the room
	}
	d.right = d.x(last) + rightRoom
}

// placeRows writes the title, the processes' names, and beside each step what it changed.
func (d *diagram) placeRows() {
	asides := make([][]string, len(d.Steps)+1)
	width, room := 0.0, min(max(d.Frame.Width-d.right-columnGap-7-margin, leastAside), mostAside)
	for k := 1; k < len(asides); k++ {
		asides[k] = d.flow(d.effects(k), asideText, room)
		width = max(width, d.widest(asideText, asides[k]))
	}
	d.start(d.right + columnGap + width + 6 + margin)
	for p := range d.Processes {
		d.head(Point{d.x(p), d.y + 9}, Centre, d.fit(d.Name(p), headText))
	}
	d.y += 20
	for k, lines := range asides {
		d.addRow(d.clearHeight(k, max(d.pitch, float64(len(lines))*lineHeight+8)))
		d.changesCell(k, d.right+columnGap, lines)
	}
}

// clearHeight returns a height for the row of step k such that, if possible, the
// arrow that ends there passes through no other process's event on its way.
func (d *diagram) clearHeight(k int, least float64) float64 {
	if k == 0 || !d.Steps[k-1].Kind.HasMessage() || d.Actor(k) < 0 {
		return least
	}
	m := &d.Messages[d.Steps[k-1].Message]
	start := d.middle(m.Sent)
	grazes := func(end float64) bool {
		for p := min(m.From, m.To) + 1; p < max(m.From, m.To); p++ {
			y := start + (end-start)*float64(p-m.From)/float64(m.To-m.From)
			if row, _ := slices.BinarySearch(d.Rows, y); row > 1 && row <= k && d.Actor(row-1) == p && math.Abs(y-d.middle(row-1)) < 8 {
				return true
			}
		}
		return false
	}
	for height := least; height <= least+56; height += 8 {
		if !grazes(d.y + height/2) {
			return height
		}
	}
	return least
}
