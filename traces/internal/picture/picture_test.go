package picture_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"mcheck/traces"
	"mcheck/traces/internal/picture"
	"mcheck/traces/internal/sample"
	"mcheck/traces/story"
)

func layout(t *traces.Trace) *picture.Picture { return picture.Of(story.Of(t), picture.Options{}) }

func shapes(p *picture.Picture, keep func(picture.Shape) bool) []picture.Shape {
	return slices.DeleteFunc(slices.Clone(p.Shapes), func(s picture.Shape) bool { return !keep(s) })
}

// corners returns the corners of the box round a text's letters.
func corners(s picture.Shape) (box [4]picture.Point) {
	sin, cos := math.Sincos(s.Angle * math.Pi / 180)
	left := -s.Width * float64(s.Anchor) / 2
	for i, c := range [4][2]float64{{left, -1}, {left + s.Width, -1}, {left + s.Width, 1}, {left, 1}} {
		x, y := c[0], c[1]*s.Size*0.45
		box[i] = picture.Point{X: s.Points[0].X + x*cos - y*sin, Y: s.Points[0].Y + x*sin + y*cos}
	}
	return box
}

// separates reports whether some side of a has all of b beyond it.
func separates(a, b [4]picture.Point) bool {
	for i, p := range a {
		q := a[(i+1)%4]
		if !slices.ContainsFunc(b[:], func(r picture.Point) bool { return (q.X-p.X)*(r.Y-p.Y)-(q.Y-p.Y)*(r.X-p.X) > 0 }) {
			return true
		}
	}
	return false
}

func TestLabelsStayApartAndOnThePaper(t *testing.T) {
	all := sample.All()
	for seed := range 120 {
		all[fmt.Sprint("seed ", seed)] = sample.Random(uint64(seed), 1+seed%7, 1+seed/2)
	}
	for name, trace := range all {
		p := layout(trace)
		texts := shapes(p, func(s picture.Shape) bool { return s.Form == picture.Text })
		var boxes [][4]picture.Point
		for _, s := range texts {
			box := corners(s)
			if slices.ContainsFunc(box[:], func(c picture.Point) bool { return !(c.X >= 0 && c.X <= p.Width && c.Y >= 0 && c.Y <= p.Height) }) {
				t.Errorf("%s: %q is off the paper", name, s.Text)
			}
			for j, other := range boxes {
				if !separates(box, other) && !separates(other, box) {
					t.Errorf("%s: %q overlaps %q at %v", name, s.Text, texts[j].Text, s.Points[0])
				}
			}
			boxes = append(boxes, box)
		}
	}
}

func TestArrowsRunFromSendingToReceipt(t *testing.T) {
	trace := sample.Livelock()
	p := layout(trace)
	place := func(process, position int) picture.Point {
		return picture.Point{X: p.Heads[process].Points[0].X, Y: (p.Rows[position] + p.Rows[position+1]) / 2}
	}
	arrows := shapes(p, func(s picture.Shape) bool { return s.Form == picture.Line && s.Stroke == picture.Wire })
	for i, m := range trace.Messages {
		from, to := arrows[i].Points[0], arrows[i].Points[1]
		if from != place(m.From, m.Sent) || (arrows[i].Dash > 0) != (m.Ended == 0) {
			t.Errorf("message %d is drawn as %+v", i, arrows[i])
		}
		if end := place(m.To, m.Ended); m.Ended > 0 && math.Hypot(to.X-end.X, to.Y-end.Y) > 15 {
			t.Errorf("message %d ends at %v, far from %v", i, to, end)
		}
		if m.Ended == 0 && to.Y <= p.Rows[len(p.Rows)-1] {
			t.Errorf("message %d is in transit, but ends at %v", i, to)
		}
	}
}

func TestCutSeparatesEventsInsideFromThoseOutside(t *testing.T) {
	trace := sample.Faults()
	p := layout(trace)
	cut := shapes(p, func(s picture.Shape) bool { return s.Form == picture.Line && s.Stroke == picture.Cut })[0]
	for process, rows := range [][2]float64{{p.Rows[1] + 15, p.Rows[2]}, {p.Rows[4] + 15, p.Rows[5]}, {p.Rows[15], p.Height}} {
		x := p.Heads[process].Points[0].X
		if !slices.ContainsFunc(cut.Points, func(at picture.Point) bool { return at.X == x && at.Y > rows[0] && at.Y <= rows[1] }) {
			t.Errorf("the cut %v does not cross process %d within %v", cut.Points, process, rows)
		}
	}
}

func TestACrowdInTransitBecomesStubs(t *testing.T) {
	trace := &traces.Trace{Processes: []string{"a", "b", "c", "d"}}
	for _, ends := range [][2]int{{1, 0}, {1, 2}, {1, 3}, {0, 1}, {0, 2}} {
		trace.Messages = append(trace.Messages, traces.Message{From: ends[0], To: ends[1], Value: sample.Name("HI")})
	}
	trace.Marked = []int{4}
	var got []string
	for _, s := range shapes(layout(trace), func(s picture.Shape) bool { return strings.HasPrefix(s.Text, "HI") }) {
		got = append(got, s.Text)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"HI", "HI to a", "HI to b", "HI to c, d"}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatFindsNoRoomIsSpelledOut(t *testing.T) {
	trace := sample.Livelock()
	trace.Messages[0].Value = sample.Name(strings.Repeat("very long ", 8) + "label")
	var all []string
	for _, s := range layout(trace).Shapes {
		all = append(all, s.Text)
	}
	if text := strings.Join(all, " "); !strings.Contains(text, "sends "+trace.Messages[0].Value.Text+" to p1") {
		t.Errorf("got %s", text)
	}
}
