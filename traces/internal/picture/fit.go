package picture

import (
	"slices"
	"strings"

	"mcheck/traces/story"
)

// A run of up to MostFitted steps and seven processes is laid out within this
// frame, which fits a slide, a laptop's screen and an A4 page on its side.
const (
	FrameWidth, FrameHeight = 980, 680
	MostFitted              = 30
	// bareHeight leaves a page room for its own title and controls.
	bareHeight = 610
)

// density says how tightly the rows are set.
type density struct {
	// padding is the height of a row beyond its lines of text.
	padding float64
	// brief leaves out old values, and terse the fields of what a step sends.
	brief, terse bool
	// most, if set, holds the most lines that each row takes.
	most []int
}

var densities = []density{
	{padding: 11}, {padding: 5}, {padding: 9, brief: true}, {padding: 5, brief: true}, {padding: 1, brief: true},
	{padding: 5, brief: true, terse: true}, {padding: 1, brief: true, terse: true},
}

// Of lays out a valid trace, in the most spacious way that fits the frame. Text is
// abridged to make room, and never made smaller.
func Of(s *story.Story, o Options) *Picture {
	if o.Advance == nil {
		o.Advance = Advance
	}
	height := float64(FrameHeight)
	if o.Bare {
		height = bareHeight
	}
	layout := table
	if len(s.Processes) > 0 {
		layout = compact
		if p := labelled(s, o); p != nil && p.Width <= FrameWidth && p.Height <= height {
			return p
		}
	}
	var h *sheet
	for _, d := range densities {
		h = newSheet(s, o, d)
		if p := layout(h); p.Height <= height || len(s.Steps) > MostFitted {
			return p
		}
	}
	tightest := h.density
	tightest.most = dropLines(h.lines, h.Height-height)
	return layout(newSheet(s, o, tightest))
}

// dropLines takes lines from the tallest rows, the earliest first, to save a height.
func dropLines(lines []int, excess float64) []int {
	for ; excess > 0 && slices.Max(lines) > 1; excess -= lineHeight {
		lines[slices.Index(lines, slices.Max(lines))]--
	}
	return lines
}

// fill sets some phrases in the row of a position.
func (h *sheet) fill(position int, phrases []string, style Style, width float64) []string {
	lines := h.flow(phrases, style, width)
	if h.most != nil && len(lines) > h.most[position] {
		return h.wrapWithin(strings.Join(phrases, "; "), style, width, h.most[position])
	}
	return lines
}

// addTextRow appends a row that is tall enough for the longest of its cells.
func (h *sheet) addTextRow(lines int) {
	h.lines = append(h.lines, max(1, lines))
	h.addRow(float64(max(1, lines))*lineHeight + h.padding)
}

// effects lists the model's note on step k, and what the step changes.
func (h *sheet) effects(k int) []string {
	changes := h.Changes
	if h.brief {
		changes = h.BriefChanges
	}
	if note := h.Note(k); note != "" {
		return append([]string{note}, changes(k)...)
	}
	return changes(k)
}
