package picture

import (
	"slices"
	"strconv"
	"strings"

	"mcheck/traces"
	"mcheck/traces/story"
)

const (
	margin      = 10
	lineHeight  = 15
	columnGap   = 20
	changesHead = "what changes"
	leastWidth  = 440
)

var (
	titleText = Style{Fill: Ink, Size: Large, Bold: true}
	headText  = Style{Fill: Ink, Size: Normal, Bold: true}
	bodyText  = Style{Fill: Ink, Size: Normal}
	asideText = Style{Fill: Muted, Size: Normal}
	cycleText = Style{Fill: Ink, Size: Normal, Bold: true}
	cycleLine = Style{Stroke: Ink, Weight: 1.5}
	guideLine = Style{Stroke: Rule, Weight: 0.6, Dash: 1, Gap: 3}
	faintLine = Style{Stroke: Rule, Weight: 0.4}
)

// The layers, in the order of painting.
const (
	ground = iota
	lanes
	wires
	marks
	labels
	layers
)

// sheet is what a diagram and a table share: the title, the numbered rows, the
// bracket round the cycle, the verdict and the caption.
type sheet struct {
	*story.Story
	Options
	density
	Picture
	legend []legendEntry
	// lastSender is [story.Story.LastSender], and named holds the values that get a colour.
	lastSender int
	named      []string
	// deciding is [story.Story.DecidingVariable].
	deciding string
	// lines counts the lines of text in each row.
	lines  []int
	layers [layers][]Shape
	// numbers is the right edge of the step numbers.
	numbers float64
	// y is the bottom edge of what has been laid out.
	y float64
}

func newSheet(s *story.Story, o Options, d density) *sheet {
	h := &sheet{Story: s, Options: o, density: d, y: margin, lastSender: s.LastSender(), deciding: s.DecidingVariable()}
	if named := s.NamedValues(); len(named) <= len(valueColors) {
		h.named = named
	}
	if o.Bare {
		h.y = 3
	}
	h.numbers = margin + max(o.measure(h.startLabel(), asideText), o.measure(strconv.Itoa(len(s.Steps)), asideText))
	if s.Cycles() {
		h.numbers += 26
	}
	return h
}

// startLabel numbers the first row.
func (h *sheet) startLabel() string {
	if h.Frame.Width < Report.Width && len(h.Processes) > 0 {
		return "0"
	}
	return "start"
}

func (h *sheet) line(layer int, style Style, points ...Point) {
	h.layers[layer] = append(h.layers[layer], Shape{Form: Line, Style: style, Points: points})
}

func (h *sheet) box(layer int, style Style, from, to Point, radius float64) {
	h.layers[layer] = append(h.layers[layer], Shape{Form: Box, Style: style, Points: []Point{from, to}, Radius: radius})
}

func (h *sheet) circle(style Style, at Point, radius float64) {
	h.layers[marks] = append(h.layers[marks], Shape{Form: Circle, Style: style, Points: []Point{at}, Radius: radius})
}

func (h *sheet) text(style Style, at Point, anchor Anchor, angle float64, text string) {
	if text != "" {
		h.layers[labels] = append(h.layers[labels], Shape{
			Form: Text, Style: style, Points: []Point{at}, Anchor: anchor, Angle: angle, Text: text, Width: h.measure(text, style),
		})
	}
}

// head writes a column's name.
func (h *sheet) head(at Point, anchor Anchor, name string) {
	if name != "" {
		h.text(headText, at, anchor, 0, name)
		h.keepAsHead()
	}
}

// keepAsHead counts the latest text among the heads.
func (h *sheet) keepAsHead() { h.Heads = append(h.Heads, h.layers[labels][len(h.layers[labels])-1]) }

const headLength = 9

// arrowhead draws a head whose tip is at tip.
func (h *sheet) arrowhead(style Style, tip, direction Point) {
	base, across := tip.plus(direction, -headLength), Point{-direction.Y, direction.X}
	h.layers[marks] = append(h.layers[marks], Shape{
		Form: Polygon, Style: style, Points: []Point{tip, base.plus(across, 3.2), base.plus(across, -3.2)},
	})
}

// paragraph writes wrapped text across the sheet.
func (h *sheet) paragraph(style Style, text string) {
	for _, line := range h.wrap(text, style, h.Width-2*margin) {
		h.text(style, Point{margin, h.y + style.Size/2 + 2}, Left, 0, line)
		h.y += style.Size + 4
	}
}

// start fixes the width and writes the title.
func (h *sheet) start(width float64) {
	h.Width = max(width, min(leastWidth, h.Frame.Width))
	if !h.Bare {
		h.paragraph(titleText, h.Title())
		h.paragraph(asideText, h.Setup())
		h.y += 4
	}
	h.HeadsTop = h.y
}

// addRow appends the next position's row, with its number.
func (h *sheet) addRow(height float64) {
	number := h.startLabel()
	if len(h.Rows) == 0 {
		h.Rows = append(h.Rows, h.y)
	} else {
		number = strconv.Itoa(len(h.Rows) - 1)
	}
	h.text(asideText, Point{h.numbers, h.y + height/2}, Right, 0, number)
	h.y += height
	h.Rows = append(h.Rows, h.y)
}

func (h *sheet) middle(position int) float64 { return (h.Rows[position] + h.Rows[position+1]) / 2 }

// cell writes lines of text, centred on a height.
func (h *sheet) cell(style Style, x, y float64, lines []string) {
	for i, line := range lines {
		h.phrases(Point{x, y + (float64(i)-float64(len(lines)-1)/2)*lineHeight}, phrase{style, line})
	}
}

func (h *sheet) widest(style Style, lines []string) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, h.measure(line, style))
	}
	return width
}

// band shades the rows of some positions.
func (h *sheet) band(color Color, first, last int) {
	h.box(ground, Style{Fill: color}, Point{h.numbers + 6, h.Rows[first]}, Point{h.Width - margin, h.Rows[last+1]}, 0)
}

// backdrop returns the colour behind a height.
func (h *sheet) backdrop(y float64) Color {
	last, decisive := len(h.Steps), h.Decisive()
	switch {
	case y > h.Rows[last+1]:
	case h.Cycles() && y > h.Rows[*h.Loop+1]:
		return Shade
	case y > h.Rows[decisive] && y <= h.Rows[decisive+1] && h.Outcome != traces.Walk:
		_, tint := h.verdictColors()
		return tint
	case h.lastSender > 0 && y > h.Rows[h.lastSender] && y <= h.Rows[h.lastSender+1]:
		return Glow
	}
	return Paper
}

func (h *sheet) verdictColors() (color, tint Color) {
	switch h.Outcome {
	case traces.Witness:
		return Good, Mint
	case traces.Walk:
		return Muted, Shade
	default:
		return Alarm, Blush
	}
}

// markEnd brackets the cycle, or else shades the step that decides.
func (h *sheet) markEnd() {
	last := len(h.Steps)
	if !h.Cycles() {
		h.markLastSender()
		if _, tint := h.verdictColors(); h.Outcome != traces.Walk {
			h.band(tint, h.Decisive(), h.Decisive())
		}
		return
	}
	h.band(Shade, *h.Loop+1, last)
	x, top, bottom := float64(margin+17), h.Rows[*h.Loop+1], h.Rows[last+1]
	h.line(wires, cycleLine, Point{h.numbers + 6, bottom}, Point{x, bottom}, Point{x, top}, Point{h.numbers, top})
	h.arrowhead(Style{Fill: Ink}, Point{h.numbers + 6, top}, Point{1, 0})
	for _, text := range []string{"repeats for ever", "repeats"} {
		if h.measure(text, cycleText) < bottom-top+24 {
			h.text(cycleText, Point{x - 10, min((top+bottom)/2, top+200)}, Centre, -90, text)
			return
		}
	}
}

// verdict writes a banner under the last step.
func (h *sheet) verdict() {
	text := h.Verdict()
	if text == "" {
		return
	}
	color, tint := h.verdictColors()
	style, left := Style{Fill: color, Size: Normal, Bold: true}, h.numbers+6
	lines := h.wrap(text, style, h.Width-margin-left-20)
	height := float64(len(lines))*lineHeight + 8
	h.y += 5
	h.box(ground, Style{Fill: tint, Stroke: color, Weight: 1.2}, Point{left, h.y}, Point{h.Width - margin, h.y + height}, 4)
	h.cell(style, left+10, h.y+height/2, lines)
	h.y += height
}

// conclude writes all that goes under the last step, and returns the picture.
func (h *sheet) conclude() *Picture {
	h.markCauses()
	h.verdict()
	h.drawLegend()
	h.drawTimeLine()
	if !h.Bare {
		h.y += 4
		h.paragraph(bodyText, strings.Join(h.Caption(), " "))
		if h.Cycles() && len(h.Fairness) > 0 {
			h.paragraph(asideText, "The cycle is fair: it takes every obligatory action that stays enabled.")
		}
	}
	h.Height, h.Shapes = h.y+4, slices.Concat(h.layers[:]...)
	h.PageHeight = h.Frame.Height
	picture := h.Picture
	return &picture
}
