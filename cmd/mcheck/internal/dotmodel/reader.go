package dotmodel

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mcheck/internal/base/words"
)

const (
	maxBytes   = 64 << 20
	maxNesting = 100
	maxEdges   = 2_000_000
)

// drawing is the nodes and edges of a DOT graph, with their defaults applied, in
// the order in which the file first names them.
type drawing struct {
	name       string
	numbering  // of the nodes
	nodes      []attributes
	edges      []edge
	predicates []string // those that the graph declares
}

type edge struct {
	from, to, line     int
	label, fair, style *value
}

// scope is a graph or subgraph. A named subgraph can be opened many times.
type scope struct {
	parent   *scope
	depth    int
	defaults [owners]attributes
	children map[string]*scope
	members  [][2]int // ranges of reader.mentions
}

func (s *scope) inherited(of owner) attributes {
	if s.parent == nil {
		return s.defaults[of]
	}
	return s.defaults[of].over(s.parent.inherited(of))
}

// edgeName identifies an edge that a later statement may describe again.
type edgeName struct {
	from, to   int
	key, label string
}

// reader parses DOT, and gives each statement the meaning that it has in Graphviz.
type reader struct {
	scanner
	drawing  drawing
	strict   bool
	named    map[edgeName]int
	harmless [owners]map[string]bool // attributes known to be no slip for one of ours
	mentions []int                   // each node, every time it is named
	drawn    int                     // edges, repeated ones included
	listed   int                     // members of subgraphs, each time one is the end of an edge
}

func read(text string) (*drawing, error) {
	r := &reader{scanner: scanner{rest: text}, named: map[edgeName]int{}, harmless: [...]map[string]bool{{}, {}, {}}}
	r.advance()
	r.strict = r.accept("strict")
	switch r.kind {
	case endOfFile:
		return nil, errors.New("the file has no graph; a model looks like digraph { a [initial=true]; a -> b }")
	case "graph":
		return nil, errors.New("the graph is undirected; a model is a digraph, with -> for its edges")
	}
	r.expect("digraph")
	if r.kind == identifier {
		r.drawing.name = r.advance().text
	}
	r.block(&scope{})
	r.accept(";")
	if slices.Contains([]string{"strict", "digraph", "graph"}, r.kind) {
		r.fail(r.line, "a second graph starts here, and a model is one")
	}
	r.expect(endOfFile)
	return &r.drawing, r.err
}

// block reads statements in braces.
func (r *reader) block(s *scope) {
	if s.depth >= maxNesting {
		r.fail(r.line, "subgraphs are nested deeper than the limit of %d", maxNesting)
	}
	r.expect("{")
	for r.err == nil && !r.accept("}") {
		r.statement(s)
		r.accept(";")
	}
}

func (r *reader) statement(s *scope) {
	if of := owner(slices.Index(ownerNames[:], r.kind)); of >= 0 {
		r.advance()
		if r.kind != "[" {
			r.expect("[")
		}
		s.defaults[of] = r.attributes(of).over(s.defaults[of])
		return
	}
	if r.kind != identifier {
		r.chain(s, r.vertices(s, nil))
		return
	}
	first := r.advance()
	if r.kind == "=" {
		r.attribute(ofGraph, first, &attributes{})
		return
	}
	r.chain(s, r.vertices(s, &first))
}

// vertex is one end of an edge: a list of nodes, or a subgraph.
type vertex struct {
	nodes    []int
	subgraph *scope
}

// vertices reads a vertex, whose first name may have been taken already.
func (r *reader) vertices(s *scope, first *token) (v vertex) {
	if first == nil && (r.kind == "subgraph" || r.kind == "{") {
		return vertex{subgraph: r.subgraph(s)}
	}
	if first == nil {
		first = new(r.expect(identifier))
	}
	for name := first.text; ; name = r.expect(identifier).text {
		v.nodes = append(v.nodes, r.node(s, name))
		for r.accept(":") { // a port
			r.expect(identifier)
		}
		if !r.accept(",") {
			return v
		}
	}
}

// node returns a node's number. Defaults apply only where it is first named.
func (r *reader) node(s *scope, name string) int {
	d := &r.drawing
	number := d.of(name)
	if number == len(d.nodes) {
		d.nodes = append(d.nodes, s.inherited(ofNode))
	}
	r.mentions = append(r.mentions, number)
	return number
}

func (r *reader) subgraph(parent *scope) *scope {
	name := ""
	if r.accept("subgraph") && r.kind == identifier {
		name = r.advance().text
	}
	s := parent.children[name]
	if s == nil {
		s = &scope{parent: parent, depth: parent.depth + 1}
	}
	if name != "" {
		if parent.children == nil {
			parent.children = map[string]*scope{}
		}
		parent.children[name] = s
	}
	start := len(r.mentions)
	r.block(s)
	if len(r.mentions) > start {
		s.members = append(s.members, [2]int{start, len(r.mentions)})
	}
	return s
}

// members returns the nodes that a vertex stands for.
func (r *reader) members(v vertex) []int {
	if v.subgraph == nil {
		return v.nodes
	}
	var nodes []int
	seen := map[int]bool{}
	for _, span := range v.subgraph.members {
		r.listed += span[1] - span[0]
		for _, n := range r.mentions[span[0]:span[1]] {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
	}
	return nodes
}

// chain reads the rest of a -> b -> c [...], or of a [...].
func (r *reader) chain(s *scope, first vertex) {
	if r.kind != "->" {
		r.describe(first)
		return
	}
	parts, lines := [][]int{r.members(first)}, []int{}
	for r.kind == "->" {
		lines = append(lines, r.advance().line)
		parts = append(parts, r.members(r.vertices(s, nil)))
		if r.listed > 2*maxEdges || len(lines) > maxEdges {
			r.tooManyEdges(r.line)
		}
	}
	own := r.attributes(ofEdge)
	all := own.over(s.inherited(ofEdge))
	for i, line := range lines {
		if int64(len(parts[i]))*int64(len(parts[i+1])) > int64(maxEdges-r.drawn) {
			r.tooManyEdges(line)
			return
		}
		for _, from := range parts[i] {
			for _, to := range parts[i+1] {
				if dir := all[keyDirection]; dir != nil && !strings.EqualFold(dir.text, "forward") {
					r.fail(dir.line, "an edge with dir=%s is not drawn the way that it leads; write a -> b for each step from a to b", words.Safe(dir.text))
				}
				r.draw(edge{from, to, line, all[keyLabel], all[keyFair], all[keyStyle]}, own)
			}
		}
	}
}

func (r *reader) tooManyEdges(line int) {
	r.fail(line, "the graph has more than the limit of %s edges", words.Number(maxEdges))
}

// describe reads the attributes of nodes. Graphviz drops those that follow a subgraph.
func (r *reader) describe(v vertex) {
	a := r.attributes(ofNode)
	for key, value := range a[:keyLabel] {
		if value != nil && v.subgraph != nil {
			r.fail(value.line, "Graphviz ignores attributes after a subgraph; write a, b [%s=...]", keyNames[key])
		}
	}
	for _, n := range v.nodes {
		r.drawing.nodes[n] = a.over(r.drawing.nodes[n])
	}
}

// draw adds an edge, unless it is one that was drawn before: with the same key
// or, in a strict graph, between the same nodes. Unlike Graphviz, it keeps apart
// the edges of a strict graph that have different labels, since each is an action.
func (r *reader) draw(e edge, own attributes) {
	r.drawn++
	edges := &r.drawing.edges
	name := edgeName{from: e.from, to: e.to, key: own[keyKey].String()}
	if !r.strict && name.key == "" {
		*edges = append(*edges, e)
		return
	}
	if r.strict {
		name.key = ""
	}
	i, drawn := r.named[name]
	if label := e.label.String(); r.strict && drawn && label != "" {
		if first := (*edges)[i].label.String(); first != "" && first != label {
			name.label = label
			i, drawn = r.named[name]
		}
	}
	if !drawn {
		r.named[name], *edges = len(*edges), append(*edges, e)
		return
	}
	old := &(*edges)[i]
	old.label, old.fair, old.style = cmp.Or(own[keyLabel], old.label), cmp.Or(own[keyFair], old.fair), cmp.Or(own[keyStyle], old.style)
}
