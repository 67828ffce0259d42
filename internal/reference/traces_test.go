package reference

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/properties"
	"mcheck/traces"
)

// show writes a trace's value in the way that text writes a Go value.
func show(v traces.Value) string {
	var items []string
	for _, item := range v.Items {
		items = append(items, show(item))
	}
	switch v.Kind {
	case traces.None:
		return "nil"
	case traces.String:
		return strconv.Quote(v.Text)
	case traces.Map:
		var pairs []string
		for pair := range slices.Chunk(items, 2) {
			pairs = append(pairs, pair[0]+":"+pair[1])
		}
		return sorted(pairs)
	case traces.Set:
		return sorted(items)
	case traces.List, traces.Record:
		return v.Text + list(items...)
	}
	return v.Text
}

func list(items ...string) string { return "(" + strings.Join(items, ",") + ")" }

func sorted(items []string) string { return list(slices.Sorted(slices.Values(items))...) }

func showState(s *traces.State, unordered bool) string {
	shown := show(s.Value)
	for _, c := range s.Channels {
		var messages []string
		for _, m := range c.Messages {
			messages = append(messages, fmt.Sprint(" ", c.From, ">", c.To, show(m)))
		}
		if unordered {
			slices.Sort(messages)
		}
		shown += strings.Join(messages, "")
	}
	for _, p := range s.Down {
		shown += fmt.Sprint(" down", p)
	}
	return shown
}

// run is a path through the reference's graph, by its last step.
type run struct {
	edge
	earlier *run
}

// steps begins with the one that makes the initial state.
func (r *run) steps() (steps []edge) {
	for ; r != nil; r = r.earlier {
		steps = append(steps, r.edge)
	}
	slices.Reverse(steps)
	return steps
}

func (c *trial) describes(l *label, t *traces.Trace, s *traces.Step) bool {
	if s.Kind.HasMessage() {
		m := t.Messages[s.Message]
		if m.From != l.message.from || m.To != l.message.to || !c.aging && show(m.Value.Items[0]) != fmt.Sprint(l.message.Kind) {
			return false
		}
	}
	return s.Kind == l.kind && (s.Action == l.action || s.Kind == traces.Drop) && s.Process == l.actor &&
		fold(s.Choices) == l.choices && len(slices.DeleteFunc(slices.Clone(s.Sent), func(i int) bool { return t.Messages[i].Copy })) == l.sent
}

// follow returns the runs that a trace may stand for. There can be several,
// since a trace does not show all that tells two steps apart.
func (c *trial) follow(t *traces.Trace) ([]*run, error) {
	runs := []*run{nil}
	for position := range len(t.Steps) + 1 {
		var longer []*run
		shown := showState(t.At(position), c.unordered)
		for _, r := range runs {
			edges := c.initial
			if r != nil {
				edges = r.to.edges
			}
			for _, e := range edges {
				if (r == nil || c.describes(e.label, t, &t.Steps[position-1])) && e.to.shown() == shown {
					longer = append(longer, &run{e, r})
				}
			}
		}
		runs = longer
		if len(runs) == 0 {
			return nil, fmt.Errorf("no step of the model leads to position %d: %s", position, shown)
		}
	}
	return runs, nil
}

// vet returns an error unless a trace is a real run that decides the question.
func (c *trial) vet(q *question, t *traces.Trace) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if t.Property != q.name || t.Loop != nil && (q.kind != properties.KindLiveness || q.isInvariant()) {
		return fmt.Errorf("it is a trace of %s, with loop %v", t.Property, t.Loop)
	}
	runs, err := c.follow(t)
	for _, r := range runs {
		switch {
		case t.Loop != nil:
			err = vetLasso(q, r.steps(), t)
		case q.kind == properties.KindLiveness:
			err = vetPrefix(q, r.steps())
		case q.decidedAt(r.to) || q.decidedBy(r.from(), r.edge):
			err = nil
		default:
			err = errors.New("its end decides nothing")
		}
		if err == nil {
			break
		}
	}
	return err
}

func (r *run) from() *node {
	if r.earlier == nil {
		return nil
	}
	return r.earlier.to
}

// vetLasso judges a graph whose only endless run is the trace's. What else is
// enabled on the cycle leads to a state that the search does not go on from.
func vetLasso(q *question, steps []edge, t *traces.Trace) error {
	loop, last := *t.Loop, len(steps)-1
	if steps[loop].to != steps[last].to {
		return errors.New("its cycle does not close")
	}
	g, outside := &graph{}, &node{}
	outside.edges = []edge{{&label{fairness: checker.Obligatory}, outside}}
	for position := range max(last, loop+1) {
		g.nodes = append(g.nodes, &node{number: position, truth: steps[position].to.truth})
	}
	for position, n := range g.nodes {
		for _, e := range steps[position].to.edges {
			n.edges = append(n.edges, edge{e.label, outside})
		}
		if next := position + 1; next <= last {
			if next == len(g.nodes) {
				next = loop
			}
			n.edges = append(n.edges, edge{steps[position+1].label, g.nodes[next]})
			if n.idle() { // so that the run cannot stop early
				n.edges = append(n.edges, edge{&label{fairness: checker.Obligatory, class: steps[position+1].class}, outside})
			}
		}
	}
	g.initial, outside.number = []edge{{steps[0].label, g.nodes[0]}}, len(g.nodes)
	g.nodes = append(g.nodes, outside)
	if !g.within(func(n *node, _ int) bool { return n != outside }).breaks(q) {
		return errors.New("it is not fair, or the property is true of it")
	}
	return nil
}
