package picture

import (
	"slices"

	"mcheck/traces"
)

const dotRadius = 3.5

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
	// compact says that the processes are close together, and the arrows without labels.
	compact bool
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
}

// draw draws the processes, the steps and the messages, once the rows are placed.
func (d *diagram) draw() {
	d.routeArrows()
	d.markEnd()
	for p := range d.Processes {
		d.Lanes = append(d.Lanes, d.x(p))
		d.drawLane(p)
		d.drawPhases(p)
	}
	d.drawEvents()
	d.drawArrows()
	d.drawCut()
}

func (d *diagram) x(p int) float64 { return d.left + float64(p)*d.gap }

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
			d.circle(d.emphasis(k, dot), at, dotRadius+0.5)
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
	points = slices.Concat([]Point{{first.X - 18, first.Y}}, points, []Point{{last.X + 10, last.Y}})
	d.line(wires, cutLine, points...)
	d.avoid(points, 2.5)
	if d.compact {
		d.explain("cut", cutLine)
	} else {
		d.beside(Point{last.X + 2, last.Y}, cutText, "cut", 1)
	}
}

// avoid asks labels to keep off a line.
func (d *diagram) avoid(points []Point, radius float64) {
	for i := 1; i < len(points); i++ {
		d.drawn.add(capsule{points[i-1], points[i], radius})
	}
}
