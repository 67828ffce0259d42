package picture

import (
	"math"

	"mcheck/traces"
)

// loopReach is how far a message from a process to itself swings out.
const loopReach = 22

// arrow is the path of one message.
type arrow struct {
	from, to Point
	// swing is the side to which a message to its own sender bends, -1 or 1; else 0.
	swing  float64
	marked bool
	// A stub stops short of the next process, and stands for some hidden arrows too.
	stub, hidden bool
}

// fate returns the kind of step that ends a message, or "" if none does.
func (d *diagram) fate(i int) traces.StepKind {
	if ended := d.Messages[i].Ended; ended > 0 {
		return d.Steps[ended-1].Kind
	}
	return ""
}

// routeArrows finds where each message starts and ends, and makes room under the
// last step for those that are still in transit.
func (d *diagram) routeArrows() {
	spacing, mostSpaced := 24.0, 12
	if d.compact {
		spacing, mostSpaced = 6, 2
	}
	pending := map[Point]int{} // how many arrows stop short at each place
	tail := d.y
	d.bottom = tail + spacing/2
	for i, m := range d.Messages {
		a := &d.arrows[i]
		a.from, a.to = Point{d.x(m.From), d.middle(m.Sent)}, Point{d.x(m.To), d.middle(m.Ended)}
		shortfall := math.Copysign(min(max(0.22*d.gap, 14), 30, d.gap/3), float64(m.From-m.To))
		if m.From == m.To {
			a.swing = 1
			if m.From == 0 && len(d.Processes) > 1 {
				a.swing = -1
			}
			shortfall = a.swing * loopReach
		}
		switch fate := d.fate(i); {
		case fate == traces.Loss:
			a.to.X += shortfall
		case fate == "" && !a.hidden:
			place := Point{a.to.X + shortfall, tail}
			if a.stub {
				place = Point{a.from.X - math.Copysign(d.gap, shortfall) + shortfall, a.from.Y + max(3, 0.7*d.pitch)}
			}
			a.to = Point{place.X, place.Y + spacing*float64(1+min(pending[place], mostSpaced))}
			pending[place]++
			d.bottom = max(d.bottom, a.to.Y+spacing/2)
		}
	}
	d.y = d.bottom
	for k := 1; k <= len(d.Steps); k++ {
		if step := &d.Steps[k-1]; step.Kind == traces.Duplication {
			for _, i := range step.Sent {
				d.arrows[i].from = d.arrows[step.Message].at(d.middle(k))
			}
		}
	}
}

// path returns the points of an arrow.
func (a arrow) path() []Point {
	if a.swing == 0 {
		return []Point{a.from, a.to}
	}
	const pieces = 12
	points := make([]Point, pieces+1)
	for i := range points {
		points[i] = a.at(a.from.Y + (a.to.Y-a.from.Y)*(1-math.Cos(math.Pi*float64(i)/pieces))/2)
	}
	return points
}

// at returns the arrow's point at a height.
func (a arrow) at(y float64) Point {
	p := AtHeight(a.from, a.to, y)
	if a.swing != 0 {
		share := (y - a.from.Y) / (a.to.Y - a.from.Y)
		bulge := loopReach - math.Abs(a.to.X-a.from.X)*0.7
		p.X += a.swing * bulge * 2 * math.Sqrt(max(0, share*(1-share)))
	}
	return p
}

func (a arrow) color() Color {
	if a.marked {
		return Alarm
	}
	return Wire
}

func (d *diagram) drawArrows() {
	for i, a := range d.arrows {
		if a.hidden {
			continue
		}
		style, points := Style{Stroke: a.color(), Weight: 1.2}, a.path()
		if a.marked {
			style.Weight = 2.6
		}
		if a.marked && len(d.Marked) > 0 {
			d.explain("at issue", style)
		}
		d.avoid(points, 0.5)
		last := len(points) - 1
		if a.swing != 0 {
			last--
		}
		direction, _ := points[last-1].towards(a.to)
		points = points[:last+1]
		switch d.fate(i) {
		case traces.Loss:
			points[last] = a.to
			d.cross(a.to, 5, 2)
		case "":
			style.Dash, style.Gap = 5, 3
			d.explain("still in transit", Style{Stroke: Wire, Weight: 1.2, Dash: 5, Gap: 3})
			points[last] = a.to.plus(direction, -headLength)
			d.arrowhead(Style{Fill: Paper, Stroke: a.color(), Weight: 1.1}, a.to, direction)
		default:
			tip := a.to.plus(direction, -dotRadius-1.5)
			points[last] = tip.plus(direction, 1-headLength)
			d.arrowhead(Style{Fill: a.color()}, tip, direction)
		}
		d.line(wires, style, points...)
		d.drawn.add(capsule{a.to.plus(direction, -12), a.to, 3})
		if sent := d.Messages[i].Sent; sent == 0 || d.Steps[sent-1].Kind == traces.Duplication {
			d.circle(Style{Fill: a.color()}, a.from, 3)
		}
	}
}
