package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/engine/random"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// Walks past the edge of a search are at most so long, visit so many states in
// all, and end at a state of so many bytes.
const (
	probeSteps, probeStates, probeBytes = 256, 12_000, 1 << 14
	probeSamples                        = 16 // of a walk's states
	probeTime                           = 2 * time.Second
)

// Growing names the fields and channels that kept growing until a limit stopped a
// search. Over a few steps most bounded fields grow too, so after a shallow search
// random walks go on far beyond it.
func Growing(ctx context.Context, prog *model.Program, maxMemory int64, out engine.Outcome) []string {
	if names := pastBounds(ctx, prog, maxMemory, out); len(names) > 0 {
		return names
	}
	suspects := growingAlong(ctx, prog, maxMemory, out.Samples)
	if len(suspects) == 0 || out.Depth > probeSteps/2 || len(out.Bounds) > 0 {
		return suspects
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	levels, huge := make([][]model.State, probeSamples), false
	walks := random.Walks{Care: guard.Retracing, Visit: func(depth int, s model.State) bool {
		if depth%(probeSteps/probeSamples) == 0 {
			level := &levels[depth/(probeSteps/probeSamples)]
			*level = append(*level, s)
		}
		huge = huge || len(AppendKey(nil, s)) > probeBytes
		return !huge
	}}
	probed, err := walks.Run(ctx, engine.Job{Program: prog, Workers: 1, MaxStates: probeStates, MaxDepth: probeSteps - 1, MaxMemory: maxMemory})
	if err != nil || probed.States < probeStates || huge {
		return suspects
	}
	confirmed := growingAlong(ctx, prog, maxMemory, levels)
	return slices.DeleteFunc(suspects, func(name string) bool { return !slices.Contains(confirmed, name) })
}

// pastBounds names what is larger past the model's bounds than anywhere within them.
// That may have met its bound early, and so seem level while all else grows.
func pastBounds(ctx context.Context, prog *model.Program, maxMemory int64, out engine.Outcome) []string {
	if len(out.Bounds) == 0 {
		return nil
	}
	states := slices.Concat(out.Samples...)
	for _, a := range out.Census.States {
		states = append(states, a.State)
	}
	names, _ := Play(ctx, prog, maxMemory, func(p *Player) []string { // it is only for advice
		within := map[bool]sizes{true: {}, false: {}}
		for _, s := range states {
			p.Check()
			within[p.Within(s)].state(p.Show(s), prog.Processes)
		}
		return slices.DeleteFunc(slices.Sorted(maps.Keys(within[false])), func(name string) bool { return within[false][name] <= within[true][name] })
	})
	return names
}

// growingAlong names what got larger in each third of some levels.
func growingAlong(ctx context.Context, prog *model.Program, maxMemory int64, levels [][]model.State) []string {
	if len(levels) < 4 {
		return nil
	}
	names, _ := Play(ctx, prog, maxMemory, func(p *Player) (names []string) { // it is only for advice
		thirds := [3]sizes{{}, {}, {}}
		for i, level := range levels {
			for _, s := range level {
				p.Check()
				thirds[3*i/len(levels)].state(p.Show(s), prog.Processes)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(thirds[2])) {
			// Up to 2, a flag that is set or a second message in a channel would count.
			if early, middle, late := thirds[0][name], thirds[1][name], thirds[2][name]; early < middle && middle < late && late > 2 {
				names = append(names, name)
			}
		}
		return names
	})
	return names
}

// sizes holds the greatest magnitude or length seen for each field and channel.
type sizes map[string]float64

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
