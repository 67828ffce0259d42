package picture

import "math"

// Point is a place in a picture; Y grows downward.
type Point struct{ X, Y float64 }

func (p Point) plus(q Point, times float64) Point { return Point{p.X + q.X*times, p.Y + q.Y*times} }

func (p Point) minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// towards returns the direction of q from p, as a unit vector, and its distance.
func (p Point) towards(q Point) (Point, float64) {
	d := q.minus(p)
	length := math.Sqrt(d.X*d.X + d.Y*d.Y)
	if length == 0 {
		return Point{1, 0}, 0
	}
	return Point{d.X / length, d.Y / length}, length
}

// AtHeight returns the point at height y on the line through p and q.
func AtHeight(p, q Point, y float64) Point {
	if p.Y == q.Y {
		return p
	}
	return p.plus(q.minus(p), (y-p.Y)/(q.Y-p.Y))
}

// capsule is everything within a radius of a segment: the room that a label, a
// line or a dot takes.
type capsule struct {
	a, b   Point
	radius float64
}

func (c capsule) touches(d capsule) bool {
	reach := c.radius + d.radius
	if min(c.a.X, c.b.X)-reach > max(d.a.X, d.b.X) || min(d.a.X, d.b.X)-reach > max(c.a.X, c.b.X) ||
		min(c.a.Y, c.b.Y)-reach > max(d.a.Y, d.b.Y) || min(d.a.Y, d.b.Y)-reach > max(c.a.Y, c.b.Y) {
		return false
	}
	if c.side(d.a)*c.side(d.b) < 0 && d.side(c.a)*d.side(c.b) < 0 {
		return true
	}
	return c.near(d.a, reach) || c.near(d.b, reach) || d.near(c.a, reach) || d.near(c.b, reach)
}

func (c capsule) side(p Point) float64 {
	return (c.b.X-c.a.X)*(p.Y-c.a.Y) - (c.b.Y-c.a.Y)*(p.X-c.a.X)
}

func (c capsule) near(p Point, reach float64) bool {
	along, off := c.b.minus(c.a), p.minus(c.a)
	if square := along.X*along.X + along.Y*along.Y; square > 0 {
		off = off.plus(along, -min(1, max(0, (off.X*along.X+off.Y*along.Y)/square)))
	}
	return off.X*off.X+off.Y*off.Y < reach*reach
}

// obstacles is what labels keep clear of.
type obstacles []capsule

func (o *obstacles) add(c capsule) { *o = append(*o, c) }

// count returns how many obstacles c touches, up to a most.
func (o *obstacles) count(c capsule, most int) (n int) {
	for _, other := range *o {
		if n < most && c.touches(other) {
			n++
		}
	}
	return n
}
