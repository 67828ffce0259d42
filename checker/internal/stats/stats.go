// Package stats says where the states of a search come from.
package stats

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// Tally is a number with what it counts.
type Tally struct {
	Name  string
	Count int
}

// Summary is what a census shows. Its lists have the largest first.
type Summary struct {
	// Values has the distinct values of each field and channel, and Actions the states that each action found first.
	Values, Actions []Tally
	// Depths has the states in each run of DepthStep depths.
	Depths    []int
	DepthStep int
}

// mostDepths is the length of Summary.Depths.
const mostDepths = 32

// Summarise reads a census. What a limit leaves no time for is left out.
func Summarise(ctx context.Context, prog *model.Program, maxMemory int64, c engine.Census) (s Summary) {
	deepest, actions := 0, map[string]int{}
	for _, a := range c.States {
		deepest = max(deepest, a.Depth)
	}
	s.DepthStep = deepest/mostDepths + 1
	s.Depths = make([]int, deepest/s.DepthStep+1)
	for i, a := range c.States {
		weight := min(c.Stride, c.Of-i*c.Stride)
		s.Depths[a.Depth/s.DepthStep] += weight
		if a.Action >= 0 {
			actions[prog.Actions[a.Action].Name] += weight
		}
	}
	s.Actions = ranked(actions, func(n int) int { return n })
	s.Values, _ = evidence.Play(ctx, prog, maxMemory, func(p *evidence.Player) []Tally {
		v := values{seen: map[string]map[string]bool{}, present: map[string]int{}}
		for _, a := range c.States {
			p.Check()
			v.state(p.Show(a.State), prog.Processes)
		}
		for channel, states := range v.present {
			if states < len(c.States) {
				v.note(channel, "")
			}
		}
		return ranked(v.seen, func(set map[string]bool) int { return len(set) })
	})
	return s
}

func ranked[V any](byName map[string]V, count func(V) int) (tallies []Tally) {
	for name, v := range byName {
		tallies = append(tallies, Tally{name, count(v)})
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return tallies
}

// values collects the values of each field and channel, as text.
type values struct {
	seen    map[string]map[string]bool
	present map[string]int // in how many states each channel was not empty
}

func (v values) note(name, value string) {
	if v.seen[name] == nil {
		v.seen[name] = map[string]bool{}
	}
	v.seen[name][value] = true
}

func (v values) state(s traces.State, processes []string) {
	v.field("", s.Value)
	for _, channel := range s.Channels {
		name := fmt.Sprintf("channel %s→%s", processes[channel.From], processes[channel.To])
		v.note(name, traces.Value{Kind: traces.List, Items: channel.Messages}.String())
		v.present[name]++
	}
}

func (v values) field(name string, value traces.Value) {
	if value.Kind != traces.Record {
		v.note(cmp.Or(name, "the state"), value.String())
		return
	}
	if name != "" {
		name += "."
	}
	for _, item := range value.Items {
		v.field(name+item.Field, item)
	}
}
