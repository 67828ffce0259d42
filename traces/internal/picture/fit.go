package picture

import (
	"math"
	"slices"
	"strings"

	"mcheck/traces/story"
)

// Frame is the room in which a run of up to [MostFitted] steps and seven processes is laid out.
type Frame struct{ Width, Height float64 }

// The frames that pictures are made for.
var (
	// Slide also fits a laptop's screen, and an A4 page on its side.
	Slide = Frame{980, 680}
	// Laptop, Upright and Phone leave a web page room for its own title: on a screen, and on A4 or letter paper with margins of 1 cm.
	Laptop  = Frame{980, 610}
	Upright = Frame{716, 900}
	Phone   = Frame{334, math.Inf(1)}
	// Report is the text of an A4 or letter page with margins of an inch, and the articles that of LaTeX's own class. Each leaves room for a caption.
	Report        = Frame{600, 830}
	A4Article     = Frame{460, 755}
	LetterArticle = Frame{460, 700}
)

const (
	// MostFitted is the most steps that are abridged to fit a frame's height.
	MostFitted = 30
	// mostRepeated is the most steps that are laid out for several frames.
	mostRepeated = 500
	// leastWide is the width that two columns of text need beside the processes.
	leastWide = 900
)

// ForFrames lays out a valid trace for some frames, from the widest. It skips a frame that the
// picture before it fits, and all but the first if the trace is very long.
func ForFrames(s *story.Story, o Options, frames ...Frame) (pictures []*Picture) {
	for i, frame := range frames {
		if i > 0 {
			last := pictures[len(pictures)-1]
			tall := last.Height > frame.Height && len(s.Steps) <= MostFitted
			if len(s.Steps) > mostRepeated || (last.Width <= frame.Width && !tall) {
				continue
			}
		}
		o.Frame = frame
		pictures = append(pictures, Of(s, o))
	}
	return pictures
}

// density says how tightly the rows are set.
type density struct {
	// padding is the height of a row beyond its lines of text.
	padding float64
	// brief leaves out old values.
	brief  bool
	detail story.Detail
	// most, if set, holds the most lines that each row takes.
	most []int
}

var densities = []density{
	{padding: 11}, {padding: 5}, {padding: 9, brief: true}, {padding: 5, brief: true}, {padding: 1, brief: true},
	{padding: 5, brief: true, detail: story.ReceivedFields}, {padding: 1, brief: true, detail: story.ReceivedFields},
	{padding: -1, brief: true, detail: story.ReceivedFields}, {padding: -1, brief: true, detail: story.ReceivedValues},
}

// Of lays out a valid trace, in the most spacious way that fits the frame. Text is
// abridged to make room, and never made smaller.
func Of(s *story.Story, o Options) *Picture {
	if o.Advance == nil {
		o.Advance = Advance
	}
	if o.Frame == (Frame{}) {
		o.Frame = Slide
	}
	height := o.Frame.Height
	layout := table
	if len(s.Processes) > 0 {
		layout = compact
		if o.Frame.Width < leastWide {
			layout = narrow
		}
		if p := labelled(s, o); p != nil && p.Height <= height {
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
	tightest.most = h.dropLines(h.Height - height)
	return layout(newSheet(s, o, tightest))
}

// dropLines returns the lines that each row keeps if a height is saved. It takes them from
// the tallest rows, the earliest first, and counts a prominent row as shorter than it is.
func (h *sheet) dropLines(excess float64) []int {
	const favour = 3
	lines := slices.Clone(h.lines)
	for ; excess > 0 && slices.Max(lines) > 1; excess -= lineHeight {
		tallest, most := 0, math.MinInt
		for k, n := range lines {
			if h.prominent(k) {
				n -= favour
			}
			if lines[k] > 1 && n > most {
				tallest, most = k, n
			}
		}
		lines[tallest]--
	}
	return lines
}

// mostLines returns the most lines that the row of a position may take.
func (h *sheet) mostLines(position int) int {
	if h.most == nil {
		return 2 * mostLines
	}
	return h.most[position]
}

// fill sets some phrases in the row of a position.
func (h *sheet) fill(position int, phrases []string, style Style, width float64) []string {
	return h.flowWithin(phrases, style, width, h.mostLines(position))
}

// flowWithin is flow, but runs the phrases together and cuts them short if they take too many lines.
func (h *sheet) flowWithin(phrases []string, style Style, width float64, most int) []string {
	if lines := h.flow(phrases, style, width); len(lines) <= most {
		return lines
	}
	return h.wrapWithin(strings.Join(phrases, "; "), style, width, most)
}

// deeds lists what step k does and sends.
func (h *sheet) deeds(k int) []string {
	if h.prominent(k) {
		return h.Deeds(k, story.AllFields)
	}
	return h.Deeds(k, h.detail)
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
