package purity

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
)

// mapLoop reads the body of a loop over a map, to see whether order can matter.
// It knows a few forms: counting, a maximum, setting a flag, leaving with one
// answer, filling another map, and collecting what is then sorted. Any other
// loop is not wrong, but has to be tried in other orders.
type mapLoop struct {
	*analysis
	*ast.RangeStmt
	function ast.Node // the innermost around it
	after    ast.Stmt // the statement that follows it, or nil

	updates        map[*types.Var]string // the outer variables that it sets, each with its kind of update
	containers     map[string]string     // the types of the maps and slices that it changes, likewise
	exits          map[string]bool       // the ways out of it, as text
	accounted      map[ast.Node]bool     // the mentions of those variables and containers that belong to an update
	indexed        []*ast.IndexExpr
	sets, mostSets int  // how many statements set an outer variable, and how many may
	calls          bool // it calls a function
	unknown        bool // it sets a variable or leaves in a way that is not known to commute
	escapes        bool // it changes more than its function's own variables
}

// Some kinds of update. Those of one kind commute.
const (
	byKey     = "by key" // each entry has an element to itself
	appending = "append"
)

func (a *analysis) readLoop(s *ast.RangeStmt, function ast.Node, after ast.Stmt) *mapLoop {
	l := &mapLoop{
		analysis: a, RangeStmt: s, function: function, after: after, mostSets: math.MaxInt,
		updates: map[*types.Var]string{}, containers: map[string]string{}, exits: map[string]bool{}, accounted: map[ast.Node]bool{},
	}
	l.escapes = s.Tok == token.ASSIGN
	l.statements(s.Body.List, 0)
	for _, e := range l.indexed {
		l.accounted[e.X] = l.accounted[e.X] || l.isKey(e.Index) && l.containers[l.typeKey(e.X)] == byKey && l.updates[l.variable(e.X)] == ""
	}
	return l
}

// commutes reports whether every order of the entries has the same result.
func (l *mapLoop) commutes() bool {
	if l.unknown || l.escapes || len(l.exits) > 1 || l.sets > l.mostSets || len(l.containers) > 0 && (l.calls || len(l.exits) > 0) {
		return false
	}
	if kind, same := l.containers[l.typeKey(l.X)]; same && kind != byKey {
		return false
	}
	for v, kind := range l.updates {
		if kind == appending && !l.sorts(v) {
			return false
		}
	}
	return !l.mentions(l.Body, func(e ast.Expr) bool {
		if id, ok := e.(*ast.Ident); ok && l.variable(id) == nil {
			return false // such as a field, which counts with what it is selected from
		}
		_, container := l.containers[l.typeKey(e)]
		return !l.accounted[e] && (container || l.updates[l.variable(e)] != "")
	})
}

// filter returns a condition that does not change during the loop, without which its body does nothing.
func (l *mapLoop) filter() (condition ast.Expr, negated bool) {
	if l.escapes || len(l.containers) > 0 || len(l.Body.List) == 0 {
		return nil, false
	}
	first, ok := l.Body.List[0].(*ast.IfStmt)
	if !ok || first.Init != nil || first.Else != nil || l.mentions(first.Cond, func(e ast.Expr) bool { return l.updates[l.variable(e)] != "" }) {
		return nil, false
	}
	if len(first.Body.List) == 1 {
		if skip, ok := first.Body.List[0].(*ast.BranchStmt); ok && skip.Tok == token.CONTINUE && skip.Label == nil {
			return first.Cond, true
		}
	}
	if len(l.Body.List) > 1 {
		return nil, false
	}
	return first.Cond, false
}

func (l *mapLoop) mentions(n ast.Node, matches func(ast.Expr) bool) bool {
	for n := range ast.Preorder(n) {
		if e, ok := n.(ast.Expr); ok && matches(e) {
			return true
		}
	}
	return false
}

// variable returns the variable that an expression names, or nil.
func (l *mapLoop) variable(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	if v, ok := l.info.ObjectOf(id).(*types.Var); ok && !v.IsField() {
		return v
	}
	return nil
}

func (l *mapLoop) typeKey(e ast.Expr) string {
	if t := l.info.TypeOf(e); t != nil {
		return t.Underlying().String()
	}
	return ""
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// statements reads a block. depth counts the loops and switches between it and the loop.
func (l *mapLoop) statements(list []ast.Stmt, depth int) {
	for i, s := range list {
		var previous ast.Stmt
		if i > 0 {
			previous = list[i-1]
		}
		l.statement(s, previous, depth)
	}
}

func (l *mapLoop) statement(s, previous ast.Stmt, depth int) {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		l.statements(s.List, depth)
	case *ast.DeclStmt:
		l.evaluate(s)
	case *ast.IfStmt:
		l.statement(s.Init, nil, depth)
		l.evaluate(s.Cond)
		if !l.extreme(s) {
			l.statements([]ast.Stmt{s.Body, s.Else}, depth)
		}
	case *ast.ForStmt:
		l.evaluate(s.Cond)
		l.statements([]ast.Stmt{s.Init, s.Post, s.Body}, depth+1)
	case *ast.RangeStmt:
		_, channel := l.info.TypeOf(s.X).Underlying().(*types.Chan)
		l.escapes = l.escapes || s.Tok == token.ASSIGN || channel || isFunction(l.info.TypeOf(s.X))
		l.evaluate(s.X)
		l.statement(s.Body, nil, depth+1)
	case *ast.SwitchStmt:
		l.evaluate(s.Tag)
		l.statements([]ast.Stmt{s.Init, s.Body}, depth+1)
	case *ast.TypeSwitchStmt:
		l.evaluate(s.Assign)
		l.statements([]ast.Stmt{s.Init, s.Body}, depth+1)
	case *ast.CaseClause:
		for _, e := range s.List {
			l.evaluate(e)
		}
		l.statements(s.Body, depth)
	case *ast.IncDecStmt:
		l.update(s.X, l.ifInteger(s.X, "+"))
	case *ast.AssignStmt:
		l.assign(s)
	case *ast.ExprStmt:
		l.expression(s.X)
	case *ast.ReturnStmt:
		l.leaveWith(s)
	case *ast.BranchStmt:
		l.branch(s, previous, depth)
	default:
		l.escapes = true
	}
}

// evaluate notes what working out an expression may do.
func (l *mapLoop) evaluate(n ast.Node) {
	if n == nil {
		return
	}
	for n := range ast.Preorder(n) {
		switch n := n.(type) {
		case *ast.FuncLit:
			l.escapes = true
		case *ast.UnaryExpr:
			l.escapes = l.escapes || n.Op == token.ARROW || n.Op == token.AND
		case *ast.IndexExpr:
			l.indexed = append(l.indexed, n)
		case *ast.CallExpr:
			switch function := l.info.Types[n.Fun]; {
			case function.IsType():
			case function.IsBuiltin():
				l.escapes = l.escapes || !among(types.ExprString(n.Fun), "len cap min max make new")
			default:
				effect, met := l.effects[n.Lparen]
				l.calls, l.escapes = true, l.escapes || effect || !met
			}
		}
	}
}

func (l *mapLoop) isKey(e ast.Expr) bool {
	return l.variable(e) != nil && l.variable(e) == l.variable(l.Key)
}

// deletesApart reports whether a call is of maps.DeleteFunc, with a plain condition that cannot see the map.
func (a *analysis) deletesApart(call *ast.CallExpr) bool {
	if !a.external(call).is("maps", "DeleteFunc") || len(call.Args) != 2 {
		return false
	}
	condition, ok := call.Args[1].(*ast.FuncLit)
	if !ok || len(condition.Body.List) != 1 {
		return false
	}
	answer, ok := condition.Body.List[0].(*ast.ReturnStmt)
	if !ok {
		return false
	}
	l := &mapLoop{analysis: a}
	l.evaluate(answer)
	return !l.escapes && !l.calls && !l.mentions(answer, func(e ast.Expr) bool { return l.typeKey(e) == l.typeKey(call.Args[0]) })
}
