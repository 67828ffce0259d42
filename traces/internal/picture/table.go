package picture

import (
	"slices"
	"strings"
)

const (
	actionWidth = 260
	stateWidth  = 520
	// mostActors is the most actors that get a column each, as in a schedule.
	mostActors = 4
	// actorWidth is how much of the frame each of those needs, with its share of the changes.
	actorWidth = 175
)

// table lays out a model without processes: for each step its action, and what it changed.
func table(h *sheet) *Picture {
	heads, columns, actions := h.tableActions()
	effects := [][]string{h.State(0)}
	for k := 1; k <= len(h.Steps); k++ {
		effects = append(effects, h.effects(k))
	}
	ends := len(h.Steps) > 0 && !h.Cycles()
	if ends {
		effects = append(effects, h.State(len(h.Steps)))
	}
	share := 0.6 // of the width, for the actions
	if len(heads) == 1 {
		share = 0.42
	}
	mostWidth := min(actionWidth, share*h.Frame.Width/float64(len(heads))-columnGap)
	xs := []float64{h.numbers + 16}
	for i := range heads {
		heads[i] = h.shorten(heads[i], headText, mostWidth)
		width := h.measure(heads[i], headText)
		for k, action := range actions {
			if columns[k] == i {
				width = max(width, min(h.measure(action, bodyText), mostWidth))
			}
		}
		xs = append(xs, xs[i]+width+columnGap)
	}
	effectsX, effectsWidth := xs[len(heads)], h.measure(changesHead, headText)
	for _, phrases := range effects {
		effectsWidth = max(effectsWidth, min(h.measure(strings.Join(phrases, "; "), asideText), stateWidth, h.Frame.Width-margin-8-effectsX))
	}
	h.start(effectsX + effectsWidth + 8 + margin)
	for i, name := range append(heads, changesHead) {
		h.head(Point{xs[i], h.y + 9}, Left, name)
	}
	h.y += 20
	rule := func(style Style) { h.line(lanes, style, Point{h.numbers + 6, h.y}, Point{h.Width - margin, h.y}) }
	rule(Style{Stroke: Ink, Weight: 1})
	for k, action := range actions {
		did, changed := h.fill(k, []string{action}, bodyText, mostWidth), h.fill(k, effects[k], asideText, effectsWidth)
		h.addTextRow(max(len(did), len(changed)))
		h.cell(h.emphasis(k, bodyText), xs[columns[k]], h.middle(k), did)
		h.changesCell(k, effectsX, changed)
		rule(faintLine)
	}
	if ends {
		h.lastState(effects[len(actions)], effectsX, effectsWidth)
	}
	h.markEnd()
	return h.conclude()
}

// lastState writes the state under the last step.
func (h *sheet) lastState(state []string, x, width float64) {
	lines := h.fill(len(h.lines), state, asideText, width)
	h.lines = append(h.lines, len(lines))
	height := float64(len(lines))*lineHeight + h.padding
	h.text(asideText, Point{h.numbers, h.y + height/2}, Right, 0, "end")
	h.cell(asideText, x, h.y+height/2, lines)
	h.y += height
}

// tableActions returns the heads of the actions' columns, and each position's column and action.
func (h *sheet) tableActions() (heads []string, columns []int, actions []string) {
	heads = h.Actors()
	apart := len(heads) > 1 && len(heads) <= min(mostActors, int(h.Frame.Width/actorWidth))
	columns, actions = make([]int, len(h.Steps)+1), make([]string, len(h.Steps)+1)
	for k := 1; k < len(actions); k++ {
		actions[k] = strings.TrimSpace(h.Sentence(k))
		if apart {
			columns[k], actions[k] = slices.Index(heads, h.Who(k)), strings.TrimSpace(h.Did(k))
		}
	}
	if !apart {
		heads = []string{"action"}
	}
	return heads, columns, actions
}
