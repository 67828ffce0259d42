package picture

import (
	"math"
	"slices"
	"strings"

	"mcheck/traces"
	"mcheck/traces/story"
)

const (
	// lanesWidth holds up to seven processes.
	lanesWidth        = 300
	leastGap, mostGap = 42, 96
	// leastTextWidth is what the text keeps when many processes outgrow the frame.
	leastTextWidth = 560
	nameWidth      = 90
)

// compact lays out a message-passing run with its processes close together. The
// arrows have no labels: the text beside each step says what it receives and sends.
func compact(h *sheet) *Picture {
	d := &diagram{sheet: h, compact: true}
	d.spaceLanes(lanesWidth, leastGap, mostGap)
	d.placeText()
	d.draw()
	return d.conclude()
}

// spaceLanes shares a width among the processes, within limits on the gap between two.
func (d *diagram) spaceLanes(width, least, most float64) {
	d.gatherStubs()
	n := float64(len(d.Processes))
	d.gap = min(max(width/n, least), most)
	d.left = d.numbers + 6 + d.gap/2
	d.right = d.numbers + 6 + n*d.gap
}

func (d *diagram) deedsHead() string {
	if d.detail == story.AllFields && slices.ContainsFunc(d.Messages, func(m traces.Message) bool { return m.Value.BriefLabel() != d.Label(m.Value) }) {
		return "step (without zero fields)"
	}
	if d.detail > story.AllFields {
		return "step (abridged)"
	}
	return "step"
}

// deedsStyle sets a fault apart from the other steps.
func (d *diagram) deedsStyle(k int) Style {
	style := d.emphasis(k, bodyText)
	if kind := d.Steps[k-1].Kind; kind == traces.Crash || kind == traces.Drop || kind == traces.Loss || kind == traces.Duplication {
		style.Fill = Alarm
	}
	return style
}

// placeText writes the heads, and beside each step who does what, and what it changes.
func (d *diagram) placeText() {
	rows := len(d.Steps) + 1
	names, deeds, effects := make([]string, rows), make([][]string, rows), make([][]string, rows)
	deedsHead := d.deedsHead()
	deedsWidth, effectsWidth := d.measure(deedsHead, headText), d.measure(changesHead, headText)
	deeds[0] = d.Opening()
	for k := range rows {
		if k > 0 {
			names[k], deeds[k], effects[k] = d.shortenMiddle(d.Who(k), headText, nameWidth), d.deeds(k), d.effects(k)
		}
		deedsWidth = max(deedsWidth, d.measure(strings.Join(deeds[k], "; "), bodyText))
		effectsWidth = max(effectsWidth, d.measure(strings.Join(effects[k], "; "), asideText))
	}
	namesX := d.right + 8
	deedsX := namesX + d.widest(headText, names) + 6
	if room := max(d.Frame.Width-margin-namesX, leastTextWidth) - (deedsX - namesX) - columnGap - 4; deedsWidth+effectsWidth > room {
		deedsWidth = d.divide(room, deeds, effects)
		effectsWidth = room - deedsWidth
	}
	effectsX := deedsX + deedsWidth + columnGap
	d.start(effectsX + effectsWidth + 4 + margin)
	d.placeHeads()
	d.head(Point{namesX, d.y - 9}, Left, deedsHead)
	d.head(Point{effectsX, d.y - 9}, Left, changesHead)
	opening := d.fill(0, deeds[0], bodyText, deedsWidth)
	d.addTextRow(len(opening))
	d.cell(bodyText, deedsX, d.middle(0), opening)
	for k := 1; k < rows; k++ {
		did, changed := d.fill(k, deeds[k], bodyText, deedsWidth), d.fill(k, effects[k], asideText, effectsWidth)
		d.addTextRow(max(len(did), len(changed)))
		d.text(d.emphasis(k, headText), Point{namesX, d.middle(k) - float64(max(0, len(did)-1))*lineHeight/2}, Left, 0, names[k])
		d.cell(d.deedsStyle(k), deedsX, d.middle(k), did)
		d.changesCell(k, effectsX, changed)
		d.line(ground, faintLine, Point{namesX, d.Rows[k]}, Point{d.Width - margin, d.Rows[k]})
	}
}

// divide returns the width for the first of two columns that sets their first rows in the fewest lines.
func (d *diagram) divide(room float64, first, second [][]string) (best float64) {
	fewest := math.MaxInt
	for _, share := range []float64{0.6, 0.55, 0.65, 0.5, 0.7, 0.45, 0.4, 0.35} {
		lines := 0
		for k := range min(len(first), MostFitted+1) {
			lines += max(len(d.flow(first[k], bodyText, share*room)), len(d.flow(second[k], asideText, (1-share)*room)))
		}
		if lines < fewest {
			best, fewest = share*room, lines
		}
	}
	return best
}

// placeHeads names the processes, on two lines in turn if they do not fit on one.
func (d *diagram) placeHeads() {
	tiers := 1
	for p := range d.Processes {
		if d.measure(d.Name(p), headText) > d.gap-4 {
			tiers = 2
		}
	}
	for p := range d.Processes {
		x, y := d.x(p), d.y+9
		if tiers == 2 && (len(d.Processes)-p)%2 == 0 { // the last is on top, clear of the next column's head
			y += lineHeight
		} else if tiers == 2 {
			d.line(lanes, faintLine, Point{x, y + 7}, Point{x, y + lineHeight + 9})
		}
		d.head(Point{x, y}, Centre, d.shortenMiddle(d.Name(p), headText, min(float64(tiers)*d.gap-4, 2*x-4)))
	}
	d.y += 3 + float64(tiers)*lineHeight
}
