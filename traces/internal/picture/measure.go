package picture

import (
	"strings"
	"unicode"

	"mcheck/internal/base/words"
)

// helvetica holds the widths of printable ASCII, in thousandths of an em, in
// Helvetica and the fonts that copy its metrics.
var helvetica = [95]int16{
	278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
	556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
	1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
	667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
	333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
	556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
}

// Advance gives a character's width in ems: exactly for ASCII in Helvetica, and
// roughly for the rest.
func Advance(r rune) float64 {
	switch {
	case ' ' <= r && r <= '~':
		return float64(helvetica[r-' ']) / 1000
	case r == '→' || r == '…':
		return 1
	case unicode.IsUpper(r):
		return 0.72
	default:
		return [...]float64{0, 0.6, 1}[words.Width(string(r))]
	}
}

func (o Options) advance(r rune, style Style) float64 {
	if style.Bold {
		return o.Advance(r) * style.Size * 1.08
	}
	return o.Advance(r) * style.Size
}

func (o Options) measure(text string, style Style) float64 {
	width := 0.0
	for _, r := range text {
		width += o.advance(r, style)
	}
	return width
}

// fitting returns the length of the longest start of text that fits a width,
// and at least one character.
func (o Options) fitting(text string, style Style, width float64) int {
	for i, r := range text {
		width -= o.advance(r, style)
		if width < -0.01 && i > 0 {
			return i
		}
	}
	return len(text)
}

// shorten cuts text to a width, ending it with an ellipsis if it must.
func (o Options) shorten(text string, style Style, width float64) string {
	if o.fitting(text, style, width) == len(text) {
		return text
	}
	return text[:o.fitting(text, style, width-o.advance('…', style))] + "…"
}

// shortenMiddle is shorten for a name, whose last characters tell it from others.
func (o Options) shortenMiddle(name string, style Style, width float64) string {
	runes := []rune(name)
	if len(runes) < 4 || o.fitting(name, style, width) == len(name) {
		return o.shorten(name, style, width)
	}
	end := "…" + string(runes[len(runes)-2:])
	return name[:o.fitting(name, style, width-o.measure(end, style))] + end
}

// mostLines is the most lines that one text, or one cell, takes.
const mostLines = 24

// wrap breaks text into lines, at spaces where it can, or else after a sign.
func (o Options) wrap(text string, style Style, width float64) []string {
	return o.wrapWithin(text, style, width, mostLines)
}

func (o Options) wrapWithin(text string, style Style, width float64, most int) []string {
	var lines []string
	for text != "" {
		if len(lines) == most-1 {
			return append(lines, o.shorten(text, style, width))
		}
		end := o.fitting(text, style, width)
		if end < len(text) {
			if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
				end = space
			} else if sign := strings.LastIndexAny(text[:end], "(=[{-."); sign > 0 {
				end = sign + 1
			}
		}
		lines, text = append(lines, text[:end]), strings.TrimLeft(text[end:], " ")
	}
	return lines
}

// flow wraps a list of items, keeping short ones together on a line.
func (o Options) flow(items []string, style Style, width float64) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && o.measure(lines[last], style)+o.measure("; "+item, style) <= width {
			lines[last] += "; " + item
			continue
		}
		lines = append(lines, o.wrap(item, style, width)...)
		if len(lines) > mostLines {
			return append(lines[:mostLines-1], "…")
		}
	}
	return lines
}
