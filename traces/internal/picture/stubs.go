package picture

import (
	"cmp"
	"strings"

	"mcheck/traces"
)

// mostInTransit is the most messages still in transit that get full arrows.
const mostInTransit = 4

// stubKey tells apart the stubs: what one step sends to one side under one label.
type stubKey struct {
	sent, from, side int
	label            string
}

// gatherStubs keeps a crowd of messages that never arrive from hiding those that
// do. Each broadcast among them becomes one short arrow, whose label names the
// recipients. A message keeps its own arrow if something more happens to it.
func (d *diagram) gatherStubs() {
	d.arrows = make([]arrow, len(d.Messages))
	notable := make([]bool, len(d.Messages))
	for _, i := range d.Marked {
		notable[i], d.arrows[i].marked = true, true
	}
	if d.lastSender > 0 {
		d.arrows[d.LastMessage()].marked = true
	}
	latest, inTransit := map[[2]int]int{}, 0 // the latest sending that arrived, on each channel
	for i, m := range d.Messages {
		if channel := [2]int{m.From, m.To}; m.Ended == 0 {
			inTransit++
		} else if d.fate(i) == traces.Delivery {
			latest[channel] = max(latest[channel], i)
		}
	}
	if inTransit <= mostInTransit && !d.compact {
		return
	}
	for _, step := range d.Steps {
		if step.Kind == traces.Duplication {
			notable[step.Message] = true
			for _, i := range step.Sent {
				notable[i] = true
			}
		}
	}
	first, recipients := map[stubKey]int{}, map[int][]string{}
	for i, m := range d.Messages {
		if m.Ended > 0 || m.From == m.To || notable[i] || latest[[2]int{m.From, m.To}] > i {
			continue
		}
		key := stubKey{sent: m.Sent, from: m.From, side: cmp.Compare(m.To, m.From)}
		if !d.compact {
			key.label = d.captions[i]
		}
		_, d.arrows[i].hidden = first[key]
		if !d.arrows[i].hidden {
			first[key], d.arrows[i].stub = i, true
		}
		recipients[first[key]] = append(recipients[first[key]], d.Name(m.To))
	}
	if d.compact {
		return
	}
	for i, names := range recipients {
		d.captions[i] += " to " + strings.Join(names, ", ")
	}
}
