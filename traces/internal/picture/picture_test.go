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

var frames = []picture.Frame{picture.Slide, picture.Upright, picture.Report, picture.A4Article, picture.LetterArticle, picture.Phone}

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
	pictures := map[string]*picture.Picture{}
	for name, trace := range all {
		pictures[name] = layout(trace)
		if len(trace.Steps) <= picture.MostFitted {
			frame := frames[1+len(trace.Steps)%(len(frames)-1)]
			pictures[fmt.Sprint(name, " in ", frame)] = picture.Of(story.Of(trace), picture.Options{Frame: frame})
		}
	}
	for name, p := range pictures {
		labels := shapes(p, func(s picture.Shape) bool { return s.Form == picture.Text })
		var boxes [][4]picture.Point
		for _, s := range labels {
			box := corners(s)
			if slices.ContainsFunc(box[:], func(c picture.Point) bool { return !(c.X >= 0 && c.X <= p.Width && c.Y >= 0 && c.Y <= p.Height) }) {
				t.Errorf("%s: %q is off the paper", name, s.Text)
			}
			for j, other := range boxes {
				if !separates(box, other) && !separates(other, box) {
					t.Errorf("%s: %q overlaps %q at %v", name, s.Text, labels[j].Text, s.Points[0])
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
	for process, rows := range [][2]float64{{p.Rows[1] + 10, p.Rows[2]}, {p.Rows[4] + 10, p.Rows[5]}, {p.Rows[15], p.Height}} {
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
	slices.Sort(got)
	if !slices.Equal(got, []string{"HI", "HI to a", "HI to b", "HI to c, d"}) {
		t.Errorf("got %q", got)
	}
}

func texts(p *picture.Picture) string {
	var all []string
	for _, s := range shapes(p, func(s picture.Shape) bool { return s.Form == picture.Text }) {
		all = append(all, s.Text)
	}
	return strings.Join(all, " ")
}

func TestWhatFindsNoRoomIsSpelledOut(t *testing.T) {
	trace := sample.Livelock()
	trace.Messages[0].Value = sample.Name(strings.Repeat("very long ", 8) + "label")
	if text := texts(layout(trace)); !strings.Contains(text, "sends "+trace.Messages[0].Value.Text+" to p1") {
		t.Errorf("got %s", text)
	}
}

func TestMessagesFromTheStartAreNamed(t *testing.T) {
	trace := &traces.Trace{Processes: []string{"a", "b", "c", "d", "e"}, Messages: []traces.Message{{From: 1, To: 4, Value: sample.Name("HI")}}}
	if text := texts(layout(trace)); !strings.Contains(text, "b sends HI to e") {
		t.Errorf("got %s", text)
	}
}

func TestThirtyStepsOfSevenProcessesFitEveryFrame(t *testing.T) {
	for seed := range 42 {
		trace := sample.Random(uint64(seed), 1+seed%7, 30-seed/7*4)
		for i := range trace.Messages {
			trace.Messages[i].Value = sample.Name(strings.Repeat("word ", 1+seed%5*6))
		}
		table := *trace
		table.Processes, table.Cut, table.Steps = nil, nil, slices.Clone(trace.Steps)
		table.Initial.Channels = nil
		for k := range table.Steps {
			step := &table.Steps[k]
			step.Kind, step.Sent, step.State.Channels = traces.Action, nil, nil
		}
		for i, frame := range frames {
			p := picture.Of(story.Of([]*traces.Trace{trace, &table}[(seed+i)%2]), picture.Options{Frame: frame})
			if p.Width > frame.Width+0.01 || p.Height > frame.Height+6 {
				t.Errorf("seed %d takes %v by %v of %v", seed, p.Width, p.Height, frame)
			}
			if small := shapes(p, func(s picture.Shape) bool { return s.Form == picture.Text && s.Size < 12 }); len(small) > 0 {
				t.Errorf("seed %d has small text: %v", seed, small)
			}
		}
	}
}

func TestMarksAreOnTheirSteps(t *testing.T) {
	for _, trace := range []*traces.Trace{sample.Livelock(), sample.Random(3, 6, 12), sample.Schedule()} {
		trace.Visible, trace.Causes = []int{2, 4}, []int{1, 2, 4}
		p := layout(trace)
		rows := func(form picture.Form, fill picture.Color, corners int) (found []int) {
			for _, s := range shapes(p, func(s picture.Shape) bool { return s.Form == form && s.Fill == fill && len(s.Points) == corners }) {
				if row, _ := slices.BinarySearch(p.Rows, s.Points[0].Y); row < len(p.Rows) { // not in the legend
					found = append(found, row-1)
				}
			}
			return found
		}
		if visible, causes := rows(picture.Polygon, picture.Alarm, 4), rows(picture.Box, picture.Wire, 2); !slices.Equal(visible, trace.Visible) || !slices.Equal(causes, trace.Causes) {
			t.Errorf("%s: diamonds at %v and bars at %v", trace.Model, visible, causes)
		}
		if text := texts(p); !strings.Contains(text, "changes a part that the property reads") || !strings.Contains(text, "depends on it") {
			t.Errorf("%s: the legend is missing from %s", trace.Model, text)
		}
	}
}

func TestFieldNamesGoBeforeValuesDo(t *testing.T) {
	text := texts(picture.Of(story.Of(sample.Crowded()), picture.Options{Frame: picture.Upright}))
	for _, want := range []string{`receives transferOwnership(5, "amsterdam", 7)`, "receives transferOwnership(sequenceNumber=28,"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %s", want, text)
		}
	}
}
