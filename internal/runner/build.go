package runner

import (
	"context"
	"fmt"
	"slices"

	"mcheck/checker"
	"mcheck/internal/orders"
)

// configure builds a model. If Build loops over a map, it does so under other orders too, and they must agree.
func configure(ctx context.Context, m checker.Model, settings map[string]string, maxMemory int64) (*checker.Instance, error) {
	var c orders.Control
	c.Begin()
	defer c.End()
	in, err := m.ConfigureWithin(ctx, settings, maxMemory)
	if err != nil || !c.Varies() {
		return in, err
	}
	for first := outline(ctx, in, &c); c.Next(); {
		other, err := m.ConfigureWithin(ctx, settings, maxMemory)
		if err != nil {
			return nil, err
		}
		if file, line := c.Site(); !slices.Equal(first, outline(ctx, other, &c)) && ctx.Err() == nil {
			return nil, &checker.ModelError{File: file, Line: line, Message: "Build makes another model when this loop takes its map in another order; " + orders.Advice}
		}
	}
	return in, nil
}

// outline spells out what Build has made, but for the order in which it declared things.
func outline(ctx context.Context, in *checker.Instance, c *orders.Control) []string {
	lines := append(c.Captures(), fmt.Sprint(in.Processes(), in.Interchangeable()))
	for _, s := range in.Settings {
		lines = append(lines, s.Name+"="+s.Value)
	}
	for _, a := range in.Actions() {
		slices.Sort(a.Actors)
		lines = append(lines, fmt.Sprint(a))
	}
	for _, p := range in.Properties() {
		lines = append(lines, fmt.Sprint(p.Name, p.Kind, p.Line))
	}
	var steps orders.Control // keeps the loops of steps out of those of Build
	steps.Begin()
	defer steps.End()
	if g, err := in.Graph(ctx, checker.GraphLimits{States: 10_000, Depth: 1}); err == nil {
		for _, s := range g.States {
			lines = append(lines, fmt.Sprint(s.Depth, s.Lines))
			for _, e := range s.Edges {
				lines = append(lines, fmt.Sprint(s.Lines, e.Process, e.Label, g.States[e.To].Lines))
			}
		}
	}
	slices.Sort(lines)
	return lines
}
