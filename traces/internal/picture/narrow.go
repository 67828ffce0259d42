package picture

import (
	"math"
	"slices"
	"strings"
)

const (
	leastNarrowGap, mostNarrowGap = 17, 48
	// leastColumnWidth is what the text keeps when many processes outgrow the frame.
	leastColumnWidth = 120
	// leastRest is the least room that is worth the start of a step's changes.
	leastRest = 70
	// slant is the angle of the processes' names, in degrees, where they do not fit level.
	slant = 60
	// narrowNameWidth is the most that a process's name takes.
	narrowNameWidth = 66
)

// narrow is [compact] for a frame that has room for only one column of text: what a step changes follows what it does.
func narrow(h *sheet) *Picture {
	d := &diagram{sheet: h, compact: true}
	d.spaceLanes(max(66, 0.4*(h.Frame.Width-240)), leastNarrowGap, mostNarrowGap)
	x := d.right + 14
	d.start(max(h.Frame.Width, x+leastColumnWidth+margin))
	d.placeSlantedHeads()
	width := d.Width - margin - x
	d.head(Point{x, d.y - 9}, Left, d.shorten(d.deedsHead(), headText, width))
	opening := d.fill(0, d.Opening(), bodyText, width)
	d.addTextRow(len(opening))
	d.cell(bodyText, x, d.middle(0), opening)
	for k := 1; k <= len(d.Steps); k++ {
		d.stackedRow(k, x, width)
		d.line(ground, faintLine, Point{x, d.Rows[k]}, Point{d.Width - margin, d.Rows[k]})
	}
	d.draw()
	return d.conclude()
}

// stackedRow writes who takes step k and what it does, and then its changes: on the same line if they fit there.
func (d *diagram) stackedRow(k int, x, width float64) {
	name, deeds, effects := d.shortenMiddle(d.Who(k), headText, narrowNameWidth), d.deeds(k), d.effects(k)
	if name != "" {
		deeds[0] = name + " " + deeds[0]
	}
	most, bolder := d.mostLines(k), d.measure(name, headText)-d.measure(name, bodyText)
	did := d.flowWithin(deeds, bodyText, width-bolder, max(1, most-min(1, len(effects))))
	if len(did) == 0 {
		did = []string{""}
	}
	rest := width - bolder - d.measure(did[len(did)-1], bodyText) - columnGap/2
	var tail string
	var changed []string
	if all := strings.Join(effects, "; "); d.measure(all, asideText) <= rest || (most == 1 && rest >= leastRest) {
		tail = d.shorten(all, asideText, rest)
	} else if most > 1 {
		changed = d.flowWithin(effects, asideText, width, most-len(did))
	}
	d.addTextRow(len(did) + len(changed))

	y := d.middle(k) - float64(len(did)+len(changed)-1)*lineHeight/2
	for i, line := range did {
		at := Point{x, y + float64(i)*lineHeight}
		if deed, named := strings.CutPrefix(line, name); i == 0 && named {
			d.phrases(at, phrase{d.emphasis(k, headText), name}, phrase{d.deedsStyle(k), deed})
		} else {
			d.phrases(at, phrase{d.deedsStyle(k), line})
		}
	}
	y += float64(len(did)-1) * lineHeight
	style := d.changesStyle(k)
	d.phrases(Point{x + width - d.measure(tail, style), y}, phrase{style, tail})
	for i, line := range changed {
		d.phrases(Point{x, y + float64(i+1)*lineHeight}, phrase{style, line})
	}
	d.markVisible(k, Point{x - 8, y + float64(min(1, len(changed)))*lineHeight})
}

// placeSlantedHeads names the processes, on a slant if they do not fit level.
func (d *diagram) placeSlantedHeads() {
	names := make([]string, len(d.Processes))
	for p := range names {
		names[p] = d.shortenMiddle(d.Name(p), headText, narrowNameWidth)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return d.measure(name, headText) > d.gap-4 }) {
		d.placeHeads()
		return
	}
	d.y += d.widest(headText, names)*math.Sin(slant*math.Pi/180) + 10
	for p, name := range names {
		d.text(headText, Point{d.x(p), d.y - 6}, Left, -slant, name)
		d.keepAsHead()
	}
}
