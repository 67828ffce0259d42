// Package svg draws a trace as a space-time diagram, or as a table of steps and
// changes if its model has no processes.
package svg

import (
	"bufio"
	"encoding/xml"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"mcheck/traces"
	"mcheck/traces/internal/picture"
	"mcheck/traces/story"
)

// Write writes a valid trace as a picture with a title and a caption.
func Write(w io.Writer, t *traces.Trace) error {
	s := story.Of(t)
	d := drawing{out: bufio.NewWriter(w)}
	d.put(xml.Header)
	d.picture(s, picture.Of(s, picture.Options{}))
	return d.out.Flush()
}

// Inline is a picture that is to be part of a page.
type Inline struct {
	// Markup is an svg element without title or caption. It leaves its colours to
	// the page, through classes such as fill-ink and stroke-wire. Small shapes far
	// down are comments in groups, for the page to unpack when it scrolls near their
	// data-top, since a hundred thousand elements take a browser seconds.
	Markup string  `json:"markup,omitempty"`
	Width  float64 `json:"width"`
	// Rows holds the top edge of each position's row, then the last bottom edge.
	Rows []float64 `json:"rows"`
	// Lanes holds the place of each process, from the left.
	Lanes []float64 `json:"lanes,omitempty"`
}

// Embed draws a valid trace for a page: for a laptop and then, unless the trace is
// very long or a picture serves there too, for upright paper and for a phone.
func Embed(t *traces.Trace) (pictures []Inline) {
	s := story.Of(t)
	for _, p := range picture.ForFrames(s, picture.Options{Bare: true}, picture.Laptop, picture.Upright, picture.Phone) {
		var markup strings.Builder
		d := drawing{out: bufio.NewWriter(&markup), themed: true}
		d.picture(s, p)
		_ = d.out.Flush() // a Builder never fails
		pictures = append(pictures, Inline{markup.String(), math.Ceil(p.Width), p.Rows, p.Lanes})
	}
	return pictures
}

// stretch is the height that one such group covers.
const stretch = 3000

type drawing struct {
	out    *bufio.Writer // whose Flush reports any error
	themed bool
}

func (d drawing) put(texts ...string) {
	for _, text := range texts {
		_, _ = d.out.WriteString(text)
	}
}

func (d drawing) escaped(text string) { _ = xml.EscapeText(d.out, []byte(text)) }

// number writes x to a tenth of a pixel.
func (d drawing) number(x float64) {
	tenths, b := int64(math.Round(x*10)), d.out.AvailableBuffer()
	if tenths < 0 {
		tenths, b = -tenths, append(b, '-')
	}
	b = strconv.AppendInt(b, tenths/10, 10)
	if tenths%10 != 0 {
		b = append(b, '.', byte('0'+tenths%10))
	}
	_, _ = d.out.Write(b)
}

func (d drawing) numbers(xs ...float64) {
	for i, x := range xs {
		if i > 0 {
			d.put(" ")
		}
		d.number(x)
	}
}

func (d drawing) attribute(name string, xs ...float64) {
	d.put(" ", name, `="`)
	d.numbers(xs...)
	d.put(`"`)
}

func (d drawing) picture(s *story.Story, p *picture.Picture) {
	width, height := math.Ceil(p.Width), math.Ceil(p.Height)
	d.put(`<svg xmlns="http://www.w3.org/2000/svg" role="img"`)
	d.attribute("width", width)
	d.attribute("height", height)
	d.attribute("viewBox", 0, 0, width, height)
	d.put(` fill="none" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" stroke-linejoin="round"`)
	if d.themed {
		d.put(` aria-label="`)
		d.escaped(s.Title())
		d.put("\">\n")
	} else {
		d.put(">\n<title>")
		d.escaped(s.Title())
		d.put("</title>\n<desc>")
		d.escaped(strings.Join(s.Caption(), " "))
		d.put("</desc>\n")
		d.shape(&picture.Shape{Form: picture.Box, Style: picture.Style{Fill: picture.Paper}, Points: []picture.Point{{}, {X: width, Y: height}}})
	}
	far := make([][]*picture.Shape, int(height/stretch)+1)
	for i := range p.Shapes {
		s := &p.Shapes[i]
		if n := int(s.Points[0].Y / stretch); d.themed && n > 0 && isDetail(s) {
			far[n] = append(far[n], s)
		} else {
			d.shape(s)
		}
	}
	for n, shapes := range far {
		if len(shapes) > 0 {
			d.put("<g")
			d.attribute("data-top", float64(n*stretch))
			d.put("><!--\n") // which no text can end, since > is escaped
			for _, s := range shapes {
				d.shape(s)
			}
			d.put("--></g>\n")
		}
	}
	if !d.themed {
		d.hints(s, p)
	}
	d.put("</svg>\n")
}

// hints gives each step its whole text, which shows when the pointer rests on its row.
func (d drawing) hints(s *story.Story, p *picture.Picture) {
	for k := 1; k <= len(s.Steps); k++ {
		d.rectangle(0, p.Rows[k], p.Width, p.Rows[k+1]-p.Rows[k], 0)
		d.put(` pointer-events="all"><title>`)
		d.escaped(s.Whole(k))
		d.put("</title></rect>\n")
	}
}

// isDetail reports whether a shape is short, and is not a background.
func isDetail(s *picture.Shape) bool {
	long := slices.ContainsFunc(s.Points, func(p picture.Point) bool { return math.Abs(p.Y-s.Points[0].Y) > stretch/4 })
	return !long && (s.Form != picture.Box || s.Stroke != "")
}

func (d drawing) shape(s *picture.Shape) {
	at := s.Points[0]
	switch s.Form {
	case picture.Text:
		d.text(s)
		return
	case picture.Box:
		d.rectangle(at.X, at.Y, s.Points[1].X-at.X, s.Points[1].Y-at.Y, s.Radius)
	case picture.Circle:
		d.put("<circle")
		d.attribute("cx", at.X)
		d.attribute("cy", at.Y)
		d.attribute("r", s.Radius)
	default:
		d.put(`<path d="`)
		command := "M"
		for _, p := range s.Points {
			d.put(command)
			d.numbers(p.X, p.Y)
			command = "L"
		}
		if s.Form == picture.Polygon {
			d.put("Z")
		}
		d.put(`"`)
	}
	d.colors(s.Fill, s.Stroke)
	if s.Stroke != "" {
		d.attribute("stroke-width", s.Weight)
	}
	if s.Dash > 0 {
		d.attribute("stroke-dasharray", s.Dash, s.Gap)
	}
	d.put("/>\n")
}

func (d drawing) rectangle(x, y, width, height, radius float64) {
	d.put("<rect")
	d.attribute("x", x)
	d.attribute("y", y)
	d.attribute("width", width)
	d.attribute("height", height)
	if radius > 0 {
		d.attribute("rx", radius)
	}
}

func (d drawing) colors(fill, stroke picture.Color) {
	switch {
	case d.themed && stroke == "":
		d.put(` class="fill-`, string(fill), `"`)
	case d.themed && fill == "":
		d.put(` class="stroke-`, string(stroke), `"`)
	case d.themed:
		d.put(` class="fill-`, string(fill), ` stroke-`, string(stroke), `"`)
	default:
		if fill != "" {
			d.put(` fill="#`, fill.Hex(), `"`)
		}
		if stroke != "" {
			d.put(` stroke="#`, stroke.Hex(), `"`)
		}
	}
}

// text fixes each text's length, so that the layout holds whichever font a reader has.
func (d drawing) text(s *picture.Shape) {
	at := s.Points[0]
	left := at.X - s.Width*float64(s.Anchor)/2
	rotate := func() {
		if s.Angle != 0 {
			d.put(` transform="rotate(`)
			d.numbers(s.Angle, at.X, at.Y)
			d.put(`)"`)
		}
	}
	if s.Stroke != "" {
		d.rectangle(left-2.5, at.Y-s.Size/2-0.5, s.Width+5, s.Size+1, 3)
		d.colors(s.Stroke, "")
		rotate()
		d.put("/>\n")
	}
	d.put("<text")
	d.attribute("x", at.X)
	d.attribute("y", at.Y+0.35*s.Size)
	d.attribute("font-size", s.Size)
	d.attribute("textLength", s.Width)
	d.put(` lengthAdjust="spacingAndGlyphs"`, [...]string{"", ` text-anchor="middle"`, ` text-anchor="end"`}[s.Anchor])
	if s.Bold {
		d.put(` font-weight="bold"`)
	}
	d.colors(s.Fill, "")
	rotate()
	d.put(">")
	d.escaped(s.Text)
	d.put("</text>\n")
}
