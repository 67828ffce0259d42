package dotmodel

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/lazy"
)

// The names that TLC's -dump and mcheck's --graph give their graphs.
const tlcGraph, ownGraph = "DiskGraph", "states"

// adopt reads a graph that has no initial=true by the conventions of the tool
// that drew it. It marks the initial states, and drops what is only decoration.
func (s *structure) adopt(d *drawing) error {
	switch {
	case s.startArrows(d):
	case d.name == tlcGraph:
		s.adoptTLC(d)
	case d.name == ownGraph:
		if err := s.adoptOwn(d); err != nil {
			return err
		}
	}
	if !s.starts() {
		return errors.New("the graph has no initial node; mark one with [initial=true], or with an arrow from a node that has [shape=point]")
	}
	return nil
}

func (s *structure) starts() bool {
	return slices.ContainsFunc(s.states, func(s state) bool { return s.initial })
}

// startArrows marks the nodes that an arrow out of nowhere points to.
func (s *structure) startArrows(d *drawing) bool {
	entered := make([]bool, len(d.nodes))
	for _, e := range d.edges {
		entered[e.to] = true
	}
	d.edges = slices.DeleteFunc(d.edges, func(e edge) bool {
		if entered[e.from] || !d.isMarker(e.from, e.to) {
			return false
		}
		s.states[e.from].decoration = true
		s.states[e.to].initial = s.states[e.to].initial || !e.style.has("invis")
		return true
	})
	return s.starts()
}

// isMarker reports whether a node is drawn as no state, unlike the one that it points to.
func (d *drawing) isMarker(node, target int) bool {
	a, text := d.nodes[node], d.names[node]
	if a[keyLabel] != nil && a[keyLabel].text != `\N` {
		text = a[keyLabel].text
	}
	switch shape := strings.ToLower(a[keyShape].String()); {
	case a[keyStyle].has("invis"), strings.HasPrefix(d.names[node], "__start"):
		return true
	case shape == d.nodes[target][keyShape].String():
		return false
	case shape == "none", shape == "plain", shape == "plaintext":
		return slices.Contains([]string{"", "start", "init", "initial"}, strings.ToLower(strings.TrimSpace(text)))
	default:
		return shape == "point"
	}
}

// adoptTLC takes the filled states as initial. A state is named by its
// fingerprint, the other nodes are a legend, and a dashed loop is stuttering.
func (s *structure) adoptTLC(d *drawing) {
	for i, a := range d.nodes {
		_, err := strconv.ParseInt(d.names[i], 10, 64)
		s.states[i].decoration = err != nil
		s.states[i].initial = err == nil && a[keyStyle].has("filled") && a[keyFillColor] == nil
	}
	d.edges = slices.DeleteFunc(d.edges, func(e edge) bool { return e.from == e.to && e.style.has("dashed") })
}

// stepNumbers matches what --graph puts before the label of a counterexample's step.
var stepNumbers = lazy.Regexp(`^\d+(, \d+)*\. `)

// adoptOwn takes the states with a double border as initial, and dashed steps as optional.
func (s *structure) adoptOwn(d *drawing) error {
	for i, a := range d.nodes {
		s.states[i].initial = a[keyPeripheries].String() == "2"
		if a[keyStyle].has("dashed") {
			return errorAt(a[keyStyle].line, "the graph is cut short at the dashed state %s, so it is no model; draw it without --max-depth", d.names[i])
		}
	}
	for i := range d.edges {
		e := &d.edges[i]
		e.label = &value{text: stepNumbers().ReplaceAllString(strings.Join(e.label.lines(), " "), ""), line: e.line}
		if e.fair == nil && e.style.has("dashed") {
			e.fair = &value{text: "none", line: e.line}
		}
	}
	return nil
}
