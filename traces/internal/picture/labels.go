package picture

import (
	"math"

	"mcheck/traces"
)

const (
	// labelOffset is the distance from a dot to its label.
	labelOffset = 12
	// labelRadius is half the height that a label keeps to itself.
	labelRadius = 7
)

var (
	wireText  = Style{Fill: Wire, Size: Normal}
	faultText = Style{Fill: Alarm, Size: Normal, Bold: true}
	lossText  = Style{Fill: Alarm, Size: Normal}
)

// spot is a place for a label: its centre, and the direction in which it reads.
type spot struct{ centre, direction Point }

// search keeps the best of the spots that it is offered, the earlier on a tie.
type search struct {
	*diagram
	width float64
	best  spot
	room  capsule
	cost  int // of the best spot
}

// What a spot costs.
const (
	nearLine   = 1 // for a line that crosses the labelled arrow just there
	coversLine = 4
	coversLane = 3 * coversLine
	nowhere    = 1 << 12
)

func (d *diagram) search(text string, style Style) search {
	return search{diagram: d, width: d.measure(text, style), cost: nowhere}
}

// try offers a spot, with what it costs already, and reports whether it is perfect.
func (s *search) try(at spot, cost int) bool {
	half := max(0, s.width/2-2)
	room := capsule{at.centre.plus(at.direction, -half), at.centre.plus(at.direction, half), labelRadius}
	left, right := min(room.a.X, room.b.X)-labelRadius, max(room.a.X, room.b.X)+labelRadius
	if left < s.numbers+4 || right > s.right+6 ||
		min(room.a.Y, room.b.Y)-labelRadius < s.Rows[0] || max(room.a.Y, room.b.Y)+labelRadius > s.bottom+6 {
		return false
	}
	if p := math.Ceil((left - 4 - s.left) / s.gap); int(p) < len(s.Processes) && s.x(max(0, int(p))) < right+4 {
		cost += coversLane
	}
	if cost >= s.cost || s.taken.count(room, 1) > 0 {
		return false
	}
	slim := room
	slim.radius = 5
	cost += coversLine * s.drawn.count(slim, (s.cost-cost)/coversLine+1)
	if cost < s.cost {
		s.best, s.room, s.cost = at, room, cost
	}
	return s.cost == 0
}

// write puts the label at the best spot, if there was any.
func (s *search) write(style Style, text string) {
	if s.cost == nowhere {
		s.labelled = false
		return
	}
	if s.cost >= coversLine || s.best.direction.Y == 0 {
		style.Stroke = s.backdrop(s.best.centre.Y)
	}
	s.taken.add(s.room)
	s.crossings += s.cost / coversLine
	s.text(style, s.best.centre, Centre, math.Atan2(s.best.direction.Y, s.best.direction.X)*180/math.Pi, text)
}

// beside writes a level label next to a point, if possible on the given side.
func (d *diagram) beside(at Point, style Style, text string, side float64) {
	s := d.search(text, style)
	reach := labelOffset + s.width/2
	for _, offset := range [...]Point{{side, 0}, {side, -8}, {-side, 0}, {-side, -8}, {side, 10}, {-side, 10}, {side, -15}, {-side, -15}} {
		if s.try(spot{Point{at.X + offset.X*reach, at.Y + offset.Y}, Point{1, 0}}, 0) {
			break
		}
	}
	s.write(style, text)
}

// eventLabel returns the word that goes beside a step's mark. A delivery needs none.
func (d *diagram) eventLabel(k int) (string, Style) {
	switch d.Steps[k-1].Kind {
	case traces.Delivery:
		return "", bodyText
	case traces.Drop:
		return "missed", lossText
	case traces.Loss:
		return "lost", lossText
	case traces.Duplication:
		return "copied", lossText
	case traces.Crash:
		return "crash", faultText
	case traces.Recovery:
		return "recover", headText
	default:
		return d.fit(d.Did(k), bodyText), bodyText
	}
}

func (d *diagram) labelEvents() {
	for k := 1; k <= len(d.Steps); k++ {
		text, style := d.eventLabel(k)
		if text == "" {
			continue
		}
		step, p, side := &d.Steps[k-1], max(0, d.Actor(k)), 1.0
		at := Point{d.x(p), d.middle(k)}
		if step.Kind == traces.Loss || step.Kind == traces.Duplication {
			at = d.arrows[step.Message].at(at.Y)
		} else if p < len(d.Processes)/2 {
			side = -1
		}
		d.beside(at, d.emphasis(k, style), text, side)
	}
}

// labelArrows writes each message's label along its arrow. Short arrows, which
// have the least choice, go first.
func (d *diagram) labelArrows() {
	for _, short := range []bool{true, false} {
		for i, a := range d.arrows {
			if _, length := a.from.towards(a.to); a.hidden || (length < 1.3*d.gap) != short {
				continue
			}
			style := Style{Fill: a.color(), Size: Normal}
			if a.swing != 0 {
				d.beside(a.at(min((a.from.Y+a.to.Y)/2, a.from.Y+2*rowHeight)).plus(Point{a.swing, 0}, -5), style, d.captions[i], a.swing)
				continue
			}
			s := d.search(d.captions[i], style)
			s.along(a)
			s.write(style, d.captions[i])
		}
	}
}

// along tries spots above an arrow and then below it, spreading out from the
// middle of its first stretch between two processes.
func (s *search) along(a arrow) {
	const stride, strides = 11, 28
	direction, length := a.from.towards(a.to)
	reading := direction
	if reading.X < 0 {
		reading = Point{-reading.X, -reading.Y}
	}
	up := Point{reading.Y, -reading.X}
	least, most := s.width/2+6, length-s.width/2-10
	ideal := max(least, min(length/2, s.gap/2/max(0.5, reading.X)))
	for _, lift := range []float64{8.5, -9} {
		for n := range 2 * strides {
			distance := ideal + float64((n+1)/2*stride*(1-n%2*2))
			if n > 0 && (distance < least || distance > most) {
				continue
			}
			on := a.from.plus(direction, distance)
			under := capsule{on.plus(direction, -s.width/2), on.plus(direction, s.width/2), 7}
			cost := nearLine * max(0, s.drawn.count(under, 3)-1)
			if s.try(spot{on.plus(up, lift), reading}, cost) {
				return
			}
		}
	}
}
