//go:build unix

package main

import (
	"fmt"
	"html"
	"strings"
)

// bar is one comparison in the chart.
type bar struct {
	name, peer   string
	theirs, ours sample
}

// drawChart draws each check's time as a share of the peer's.
func drawChart(bars []bar) string {
	const left, full, pitch = 80, 440, 72
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="13">`+"\n", 44+pitch*len(bars))
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	text := func(x float64, y int, weight, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" font-weight="%s">%s</text>`+"\n", x, y, weight, html.EscapeString(words))
	}
	draw := func(y int, who, colour string, s sample, share float64, note string) {
		text(12, y+13, "normal", who)
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.1f" height="17" fill="%s"/>`+"\n", left, y, full*share, colour)
		text(left+full*share+6, y+13, "normal", s.time()+note)
	}
	text(12, 22, "normal", "Time for the whole process, scaled to the peer's. Shorter is better.")
	for i, b := range bars {
		y, share := 52+pitch*i, b.ours.seconds/b.theirs.seconds
		text(12, y, "bold", b.name)
		draw(y+7, b.peer, "#b8bec6", b.theirs, 1, "")
		draw(y+27, "mcheck", "#1f5fa8", b.ours, share, ", "+times(1/share)+" as fast")
	}
	return svg.String() + "</svg>\n"
}
