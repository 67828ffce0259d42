package dotmodel

import (
	"cmp"

	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// drawing is the nodes and edges of a DOT graph, with their defaults applied, in
// the order in which the file first names them.
type drawing struct {
	numbering  // of the nodes
	nodes      []attributes
	edges      []edge
	predicates []string // those that the graph declares
}

type edge struct {
	from, to, line int
	label, fair    *value
}

// scope is a graph or subgraph. A named subgraph can be opened many times.
type scope struct {
	parent   *scope
	defaults [ast.EdgeKind + 1]attributes
	children map[string]*scope
	members  [][2]int // ranges of reader.mentions
}

func (s *scope) inherited(kind ast.Kind) attributes {
	if s.parent == nil {
		return s.defaults[kind]
	}
	return s.defaults[kind].over(s.parent.inherited(kind))
}

// reader gives statements the meaning that they have in Graphviz. It must visit
// them in the order written, to keep in step with the lines in source.
type reader struct {
	drawing
	source   *source
	strict   map[[2]int]int                    // in a strict graph, the one edge between two nodes
	harmless [ast.EdgeKind + 1]map[string]bool // attributes known to be no slip for one of ours
	mentions []int                             // each node, every time it is named
	drawn    int                               // edges, repeated ones included
	listed   int                               // members of subgraphs, each time one is the end of an edge
}

func read(text string) (*drawing, error) {
	g, source, err := parse(text)
	if err != nil {
		return nil, err
	}
	r := &reader{source: source, harmless: [...]map[string]bool{{}, {}, {}}}
	if g.Strict {
		r.strict = map[[2]int]int{}
	}
	if err := r.statements(&scope{}, g.Stmts); err != nil {
		return nil, err
	}
	return &r.drawing, nil
}

func (r *reader) statements(s *scope, statements []ast.Stmt) (err error) {
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.NodeStmt:
			err = r.describe([]int{r.node(s, statement.Node)}, statement.Attrs)
		case *ast.EdgeStmt:
			err = r.chain(s, statement)
		case *ast.AttrStmt:
			var a attributes
			a, err = r.attributes(statement.Kind, statement.Attrs...)
			s.defaults[statement.Kind] = a.over(s.defaults[statement.Kind])
		case *ast.Attr:
			_, err = r.attributes(ast.GraphKind, statement)
		case *ast.Subgraph:
			_, err = r.subgraph(s, statement)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// node returns a node's number. Defaults apply only where it is first named.
func (r *reader) node(s *scope, n *ast.Node) int {
	number := r.of(unquote(n.ID))
	if number == len(r.nodes) {
		r.nodes = append(r.nodes, s.inherited(ast.NodeKind))
	}
	r.mentions = append(r.mentions, number)
	return number
}

func (r *reader) describe(nodes []int, list []*ast.Attr) error {
	a, err := r.attributes(ast.NodeKind, list...)
	for _, n := range nodes {
		r.nodes[n] = a.over(r.nodes[n])
	}
	return err
}

func (r *reader) subgraph(parent *scope, sub *ast.Subgraph) (*scope, error) {
	name := unquote(sub.ID)
	s := parent.children[name]
	if s == nil {
		s = &scope{parent: parent}
	}
	if name != "" {
		if parent.children == nil {
			parent.children = map[string]*scope{}
		}
		parent.children[name] = s
	}
	start := len(r.mentions)
	err := r.statements(s, sub.Stmts)
	if len(r.mentions) > start {
		s.members = append(s.members, [2]int{start, len(r.mentions)})
	}
	return s, err
}

// vertex appends the nodes that one end of an edge stands for.
func (r *reader) vertex(s *scope, v ast.Vertex, nodes []int) ([]int, error) {
	sub, ok := v.(*ast.Subgraph)
	if !ok {
		return append(nodes, r.node(s, v.(*ast.Node))), nil
	}
	inner, err := r.subgraph(s, sub)
	seen := map[int]bool{}
	for _, span := range inner.members {
		r.listed += span[1] - span[0]
		for _, n := range r.mentions[span[0]:span[1]] {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
	}
	return nodes, err
}

// chain reads a -> b -> c, where each part is a node, a subgraph or a list.
func (r *reader) chain(s *scope, statement *ast.EdgeStmt) error {
	var parts [][]int
	var lines []int
	nodes, err := r.vertex(s, statement.From, nil)
	for next := statement.To; next != nil && err == nil; next = next.To {
		line := take(&r.source.operators)
		if r.listed > 2*maxEdges {
			return tooManyEdges(line)
		}
		if next.Directed {
			parts, lines, nodes = append(parts, nodes), append(lines, line), nil
		}
		nodes, err = r.vertex(s, next.Vertex, nodes)
	}
	if err != nil {
		return err
	}
	if parts = append(parts, nodes); len(parts) == 1 {
		return r.describe(nodes, statement.Attrs)
	}
	own, err := r.attributes(ast.EdgeKind, statement.Attrs...)
	if err != nil {
		return err
	}
	all := own.over(s.inherited(ast.EdgeKind))
	for i, line := range lines {
		if int64(len(parts[i]))*int64(len(parts[i+1])) > int64(maxEdges-r.drawn) {
			return tooManyEdges(line)
		}
		for _, from := range parts[i] {
			for _, to := range parts[i+1] {
				r.draw(edge{from, to, line, all[keyLabel], all[keyFair]}, own)
			}
		}
	}
	return nil
}

func (r *reader) draw(e edge, own attributes) {
	r.drawn++
	if r.strict != nil {
		if i, ok := r.strict[[2]int{e.from, e.to}]; ok {
			old := &r.edges[i]
			old.label, old.fair = cmp.Or(own[keyLabel], old.label), cmp.Or(own[keyFair], old.fair)
			return
		}
		r.strict[[2]int{e.from, e.to}] = len(r.edges)
	}
	r.edges = append(r.edges, e)
}
