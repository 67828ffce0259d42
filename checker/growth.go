package checker

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/evidence"
	"mcheck/traces"
)

// sizes holds the greatest magnitude or length seen for each field and channel.
type sizes map[string]float64

// growing names what got larger in each third of the search's depth. Over a few
// steps most bounded fields do that too, so a shallow search is followed by a probe.
func (c *check) growing() (names []string) {
	levels := c.found.Samples
	if len(levels) < 4 {
		return nil
	}
	thirds := [3]sizes{{}, {}, {}}
	fault, stop := c.play(func(p *evidence.Player) {
		for i, level := range levels {
			for _, s := range level {
				thirds[3*i/len(levels)].state(p.Show(s), c.prog.Processes)
			}
		}
	})
	if fault != nil || stop != search.Finished {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(thirds[2])) {
		// Up to 2, a flag that is set or a second message in a channel would count.
		if early, middle, late := thirds[0][name], thirds[1][name], thirds[2][name]; early < middle && middle < late && late > 2 {
			names = append(names, name)
		}
	}
	if len(names) == 0 || c.found.Depth > probeSteps/2 {
		return names
	}
	return c.stillGrowing(names, thirds[0])
}

func (z sizes) note(name string, size float64) {
	if name == "" {
		name = "the state"
	}
	z[name] = max(z[name], size, -size)
}

func (z sizes) state(s traces.State, processes []string) {
	z.value("", s.Value)
	for _, channel := range s.Channels {
		name := fmt.Sprintf("channel %s→%s", processes[channel.From], processes[channel.To])
		z.note(name, float64(len(channel.Messages)))
		for _, m := range channel.Messages {
			z.value("messages", m)
		}
	}
}

func (z sizes) value(name string, v traces.Value) {
	switch v.Kind {
	case traces.Int, traces.Float:
		number, _ := strconv.ParseFloat(v.Text, 64)
		z.note(name, number)
	case traces.String, traces.Name:
		z.note(name, float64(len(v.Text)/8)) // coarse, so that a longer word is not growth
	case traces.Record:
		for _, item := range v.Items {
			if name == "" {
				z.value(item.Field, item)
			} else {
				z.value(name+"."+item.Field, item)
			}
		}
	case traces.List, traces.Set, traces.Map:
		z.note(name, float64(len(v.Items)))
		for _, item := range v.Items {
			z.value(name+"[]", item)
		}
	}
}
