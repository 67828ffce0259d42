// Package picture lays a trace out as plain shapes, for the formats that draw
// it: a space-time diagram in which time runs downward, a row for each step, or
// a table if the model has no processes. Lengths are in CSS pixels.
package picture

// Picture is a finished layout.
type Picture struct {
	Width, Height float64
	// PageHeight is the height of the frame that it was laid out for.
	PageHeight float64
	// Shapes are in the order of painting.
	Shapes []Shape
	// Heads names the columns. It is among Shapes too, and lies between HeadsTop and Rows[0].
	Heads    []Shape
	HeadsTop float64
	// Rows holds the top edge of each position's row, then the last bottom edge.
	Rows []float64
	// Lanes holds the place of each process, from the left.
	Lanes []float64
}

// Options adjusts a layout.
type Options struct {
	// Frame is the room to fit. The default is [Slide].
	Frame Frame
	// Bare leaves out the title and the caption.
	Bare bool
	// Advance gives a character's width in ems. The default is [Advance].
	Advance func(rune) float64
}

// Form says what a Shape is.
type Form uint8

// The forms of Shape.
const (
	Line    Form = iota // through Points
	Polygon             // through Points, closed
	Box                 // between the two Points, with corners of Radius
	Circle              // of Radius, around the one Point
	Text                // Width long; the one Point is the middle of its left, centre or right
)

// Anchor says which part of a text lies at its point.
type Anchor uint8

// The anchors of a text.
const (
	Left Anchor = iota
	Centre
	Right
)

// Shape is one thing to paint.
type Shape struct {
	Form Form
	Style
	Points []Point
	Radius float64

	Text   string
	Width  float64
	Anchor Anchor
	Angle  float64 // clockwise, in degrees
	// Follows says that a text goes on from the shape before it, on the same line.
	Follows bool
}

// Style is how a shape is painted. A text is painted in Fill, on a backing of
// Stroke if that is set.
type Style struct {
	Fill, Stroke Color
	Weight       float64 // of the stroke
	Dash, Gap    float64
	Size         float64 // of a text
	Bold         bool
}

// Color names a colour by its purpose. No meaning rests on hue alone.
type Color string

// The colours. The zero Color paints nothing.
const (
	Paper Color = "paper"
	Ink   Color = "ink"
	Muted Color = "muted"
	Rule  Color = "rule"
	Shade Color = "shade"
	Wire  Color = "wire"
	Alarm Color = "alarm"
	Blush Color = "blush"
	Good  Color = "good"
	Mint  Color = "mint"
	Cut   Color = "cut"
	Glow  Color = "glow"
)

// Hex returns the colour on white paper, as RRGGBB.
func (c Color) Hex() string {
	for _, known := range Palette {
		if known.Color == c {
			return known.Hex
		}
	}
	return ""
}

// Palette lists every colour.
var Palette = [...]struct {
	Color Color
	Hex   string
}{
	{Paper, "FFFFFF"}, {Ink, "1B1F24"}, {Muted, "565F69"}, {Rule, "B4BBC3"}, {Shade, "F0F2F5"}, {Wire, "1D4F91"},
	{Alarm, "B3261E"}, {Blush, "FCE9E7"}, {Good, "1A6B36"}, {Mint, "E4F4E8"}, {Cut, "7A3E9D"}, {Glow, "FFE99A"},
}

// The sizes of text.
const (
	Normal = 12
	Large  = 16
)
