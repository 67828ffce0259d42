package picture

import (
	"math"
	"slices"

	"mcheck/traces"
)

const (
	rowHeight  = 30
	asideWidth = 230
	labelWidth = 250 // of the longest label on an arrow or beside a dot
	dotRadius  = 3.5
)

var (
	laneLine = Style{Stroke: Ink, Weight: 1.3}
	downLine = Style{Stroke: Muted, Weight: 1.3, Dash: 1.5, Gap: 4}
	cutLine  = Style{Stroke: Cut, Weight: 2.2, Dash: 9, Gap: 4}
	cutText  = Style{Fill: Cut, Size: Normal, Bold: true}
	dot      = Style{Fill: Ink, Stroke: Paper, Weight: 1}
	ring     = Style{Fill: Paper, Stroke: Ink, Weight: 1.5}
)

// diagram is a space-time diagram in the making.
type diagram struct {
	*sheet
	// left is the place of the first process, and gap the distance to the next.
	left, gap float64
	// pitch is the least height of a row.
	pitch float64
	// right and bottom are the edges of the room for lines and labels.
	right, bottom float64
	// captions holds each message's label, and arrows its path.
	captions []string
	arrows   []arrow
	// taken is what no label may cover, and drawn what it had better not.
	taken, drawn obstacles
	// labelled says that every label has found room in full.
	labelled bool
	// crossings counts the lines that labels cover.
	crossings int
	legend    []legendEntry
}

// spaceTime lays out a message-passing run, with its processes spread wider by a
// factor. If spelled is set, the text beside each step also says what it does;
// if not, the diagram is of use only if it is labelled.
func spaceTime(h *sheet, spread float64, spelled bool) *diagram {
	d := &diagram{sheet: h, labelled: true, drawn: obstacles{crowd: 48}}
	d.captions = make([]string, len(h.Messages))
	for i, m := range h.Messages {
		d.captions[i] = h.Label(m.Value)
	}
	d.gatherStubs()
	right := d.placeLanes(spread)
	if !d.labelled && !spelled {
		return d
	}
	d.placeRows(right, spelled)
	d.routeArrows()
	d.markEnd()
	for p := range h.Processes {
		d.drawLane(p)
		d.drawPhases(p)
	}
	d.drawEvents()
	d.drawArrows()
	d.drawCut()
	d.labelEvents()
	d.labelArrows()
	d.verdict()
	d.drawLegend()
	return d
}

func (d *diagram) x(p int) float64 { return d.left + float64(p)*d.gap }

// fit shortens a label to the room that labels have.
func (d *diagram) fit(text string, style Style) string {
	short := d.shorten(text, style, labelWidth)
	d.labelled = d.labelled && short == text
	return short
}

// placeLanes spaces the processes so that labels fit between them, and returns
// the right edge of the diagram proper.
func (d *diagram) placeLanes(spread float64) float64 {
	last := len(d.Processes) - 1
	d.gap = max(96, 210-25*float64(last))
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
		if d.gap = max(d.gap, min(1.5*width+36, width+70)); m.From == m.To {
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
	return d.x(last) + rightRoom
}

// placeRows writes the title, the processes' names, and beside each step what it changed.
func (d *diagram) placeRows(right float64, spelled bool) {
	asides := make([][]string, len(d.Steps)+1)
	width := 0.0
	for k := 1; k < len(asides); k++ {
		if spelled {
			asides[k] = d.wrap(d.Sentence(k), asideText, asideWidth)
		}
		asides[k] = slices.Concat(asides[k], d.wrap(d.Note(k), asideText, asideWidth), d.flow(d.Changes(k), asideText, asideWidth))
		width = max(width, d.widest(asideText, asides[k]))
	}
	d.start(right + 10 + width + 6 + margin)
	for p := range d.Processes {
		d.head(Point{d.x(p), d.y + 9}, Centre, d.fit(d.Name(p), headText))
	}
	d.y += 20
	for k, lines := range asides {
		d.addRow(d.clearHeight(k, max(d.pitch, float64(len(lines))*lineHeight+8)))
		d.cell(asideText, right+10, d.middle(k), lines)
	}
	d.right = right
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

func (d *diagram) drawLane(p int) {
	x, top := d.x(p), d.Rows[0]
	down := slices.Contains(d.Initial.Down, p)
	stretch := func(bottom float64) {
		style := laneLine
		if down {
			style = downLine
			d.explain("down", style)
		}
		d.line(lanes, style, Point{x, top}, Point{x, bottom})
		top, down = bottom, !down
	}
	for k := 1; k <= len(d.Steps); k++ {
		if slices.Contains(d.At(k).Down, p) != down {
			stretch(d.middle(k))
		}
	}
	stretch(d.bottom)
}

func (d *diagram) drawPhases(p int) {
	var phase traces.Phase
	var top float64
	end := func(bottom float64) {
		if phase.Name != "" {
			style, half := d.phaseStyle(phase), 4.0
			if phase.Strong {
				half = 6
			}
			d.box(lanes, style, Point{d.x(p) - half, top}, Point{d.x(p) + half, bottom}, 1.5)
		}
		top = bottom
	}
	for k := 0; k <= len(d.Steps); k++ {
		var now traces.Phase
		if state := d.At(k); len(state.Phases) > 0 && !slices.Contains(state.Down, p) {
			now = state.Phases[p]
		}
		if now != phase {
			end(d.middle(k))
			phase = now
		}
	}
	end(d.bottom)
}

func (d *diagram) drawEvents() {
	for k := 1; k <= len(d.Steps); k++ {
		p, y := d.Actor(k), d.middle(k)
		kind := d.Steps[k-1].Kind
		if p < 0 {
			if !kind.HasMessage() {
				d.line(lanes, Style{Stroke: Muted, Weight: 1, Dash: 4, Gap: 3}, Point{d.left - 8, y}, Point{d.x(len(d.Processes)-1) + 8, y})
			}
			continue
		}
		at := Point{d.x(p), y}
		d.line(ground, guideLine, Point{at.X + 8, y}, Point{d.right + 4, y})
		switch kind {
		case traces.Crash:
			d.cross(at, 7, 2.6)
		case traces.Drop:
			d.cross(at, 4, 1.6)
		case traces.Recovery, traces.Timeout:
			d.circle(ring, at, dotRadius+0.5)
		default:
			d.circle(dot, at, dotRadius+0.5)
		}
	}
}

func (d *diagram) cross(at Point, size, weight float64) {
	for _, slope := range []Point{{1, 1}, {1, -1}} {
		d.line(marks, Style{Stroke: Alarm, Weight: weight}, at.plus(slope, -size), at.plus(slope, size))
	}
	d.taken.add(capsule{at, at, size})
}

// drawCut crosses each process under the last row inside the cut, and
// at the very end of one that the cut has not reached.
func (d *diagram) drawCut() {
	if d.CutLine() == "" {
		return
	}
	var points []Point
	for p, position := range d.Cut {
		y := d.bottom - 5
		if position >= 0 {
			y = d.Rows[position+1]
		}
		points = append(points, Point{d.x(p), y})
	}
	first, last := points[0], points[len(points)-1]
	points = slices.Concat([]Point{{first.X - 24, first.Y}}, points, []Point{{last.X + 10, last.Y}})
	d.line(wires, cutLine, points...)
	d.avoid(points, 2.5)
	d.beside(Point{last.X + 2, last.Y}, cutText, "cut", 1)
}

// avoid asks labels to keep off a line.
func (d *diagram) avoid(points []Point, radius float64) {
	for i := 1; i < len(points); i++ {
		d.drawn.add(capsule{points[i-1], points[i], radius})
	}
}
