package purity

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

func (l *mapLoop) ifInteger(e ast.Expr, kind string) string {
	if basic, ok := l.info.TypeOf(e).Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
		return kind
	}
	return ""
}

func (l *mapLoop) assign(s *ast.AssignStmt) {
	operators := map[token.Token]string{
		token.ADD_ASSIGN: "+", token.SUB_ASSIGN: "+", token.MUL_ASSIGN: "*", token.OR_ASSIGN: "|", token.AND_ASSIGN: "&", token.XOR_ASSIGN: "^",
	}
	for i, target := range s.Lhs {
		switch {
		case s.Tok == token.DEFINE && !l.isKey(target) || types.ExprString(target) == "_":
		case s.Tok != token.ASSIGN:
			l.update(target, l.ifInteger(target, operators[s.Tok]))
		case len(s.Lhs) == len(s.Rhs):
			l.update(target, l.kindOf(target, s.Rhs[i]))
		default:
			l.update(target, "")
		}
	}
	for _, e := range s.Rhs {
		if call, ok := e.(*ast.CallExpr); ok && l.accounted[call] {
			for _, arg := range call.Args {
				l.evaluate(arg)
			}
		} else {
			l.evaluate(e)
		}
	}
}

// kindOf returns the kind of update that "target = e" is, or "".
func (l *mapLoop) kindOf(target, e ast.Expr) string {
	isTarget := func(e ast.Expr) bool { return l.variable(e) != nil && l.variable(e) == l.variable(target) }
	if constant := l.info.Types[e].Value; constant != nil {
		return "= " + constant.ExactString()
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		if l.typeKey(e) == "struct{}" {
			return "= {}"
		}
	case *ast.BinaryExpr:
		if (e.Op == token.LOR || e.Op == token.LAND) && isTarget(e.X) {
			l.accounted[e.X] = true
			return e.Op.String()
		}
	case *ast.CallExpr:
		name, i := types.ExprString(e.Fun), slices.IndexFunc(e.Args, isTarget)
		if l.info.Types[e.Fun].IsBuiltin() && i >= 0 && (name == "min" || name == "max" || name == appending && i == 0) {
			l.accounted[e.Args[i]], l.accounted[e] = true, true
			return name
		}
	}
	return ""
}

// extreme takes "if x > best { best = x }" as a maximum, and its like.
func (l *mapLoop) extreme(s *ast.IfStmt) bool {
	test, ok := s.Cond.(*ast.BinaryExpr)
	if !ok || s.Else != nil || len(s.Body.List) != 1 {
		return false
	}
	set, ok := s.Body.List[0].(*ast.AssignStmt)
	if !ok || set.Tok != token.ASSIGN || len(set.Lhs) != 1 || l.variable(set.Lhs[0]) == nil {
		return false
	}
	best, x, kinds := test.Y, test.X, map[token.Token]string{token.GTR: "max", token.GEQ: "max", token.LSS: "min", token.LEQ: "min"}
	if l.variable(test.X) == l.variable(set.Lhs[0]) {
		best, x, kinds = test.X, test.Y, map[token.Token]string{token.GTR: "min", token.GEQ: "min", token.LSS: "max", token.LEQ: "max"}
	}
	if l.variable(best) != l.variable(set.Lhs[0]) || l.text(x) != l.text(set.Rhs[0]) || l.ifInteger(best, kinds[test.Op]) == "" {
		return false
	}
	l.accounted[best] = true
	l.update(set.Lhs[0], kinds[test.Op])
	return true
}

func (l *mapLoop) expression(e ast.Expr) {
	call, ok := e.(*ast.CallExpr)
	if ok && l.info.Types[call.Fun].IsBuiltin() && types.ExprString(call.Fun) == "delete" {
		l.updateElement(call.Args[0], call.Args[1], "delete")
		return
	}
	if ok && len(call.Args) == 1 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && l.info.TypeOf(method.X) != nil &&
			types.Unalias(l.info.TypeOf(method.X)).String() == "mcheck/checker.Set" && among(method.Sel.Name, "Add Remove") {
			l.update(method.X, method.Sel.Name)
			l.evaluate(call.Args[0])
			return
		}
	}
	l.evaluate(e)
}

// update notes a change of some kind, which is "" if it is not known to commute.
func (l *mapLoop) update(target ast.Expr, kind string) {
	if element, ok := target.(*ast.IndexExpr); ok {
		l.updateElement(element.X, element.Index, kind)
		return
	}
	switch v := l.variable(target); {
	case v != nil && contains(l.Body, v.Pos()):
	case v == nil || contains(l.RangeStmt, v.Pos()) || !l.private(v):
		l.escapes = true
	default:
		l.unknown = l.unknown || kind == "" || l.updates[v] != "" && l.updates[v] != kind
		l.updates[v], l.accounted[target] = cmp.Or(kind, "other"), true
		l.sets++
	}
}

func (l *mapLoop) updateElement(container, index ast.Expr, kind string) {
	l.evaluate(container)
	l.evaluate(index)
	switch l.info.TypeOf(container).Underlying().(type) {
	case *types.Map, *types.Slice:
	default:
		l.escapes = true
	}
	if l.isKey(index) {
		kind = byKey
	}
	t := l.typeKey(container)
	l.unknown = l.unknown || kind == "" || l.containers[t] != "" && l.containers[t] != kind
	l.containers[t], l.accounted[container] = kind, true
}

// private reports whether only the loop's own function can see a variable.
func (l *mapLoop) private(v *types.Var) bool {
	names := func(e ast.Expr) bool { return l.variable(e) == v }
	return contains(l.function, v.Pos()) && !l.mentions(l.function, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.FuncLit:
			return e != l.function && l.mentions(e, names)
		case *ast.UnaryExpr:
			return e.Op == token.AND && l.mentions(e, names)
		}
		return false
	})
}

// leaveWith allows a return whose values are the same whichever entry leads to it.
func (l *mapLoop) leaveWith(s *ast.ReturnStmt) {
	l.evaluate(s)
	l.exits[l.text(s)] = true
	l.unknown = l.unknown || len(s.Results) == 0 || l.mentions(s, func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		return l.info.ObjectOf(id) != nil && contains(l.RangeStmt, l.info.ObjectOf(id).Pos())
	})
}

// branch allows one way out, straight after the loop's only update, if that sets a constant.
func (l *mapLoop) branch(s *ast.BranchStmt, previous ast.Stmt, depth int) {
	if s.Label == nil && (s.Tok != token.BREAK || depth > 0) {
		return
	}
	l.exits[strconv.Itoa(int(s.Pos()))] = true
	l.mostSets = 0
	if set, ok := previous.(*ast.AssignStmt); ok && len(set.Lhs) == 1 && strings.HasPrefix(l.updates[l.variable(set.Lhs[0])], "= ") {
		l.mostSets = 1
	}
}

// sorts reports whether the statement after the loop sorts a slice, in which equal elements are the same.
func (l *mapLoop) sorts(v *types.Var) bool {
	statement, ok := l.after.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := statement.X.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 || l.variable(call.Args[0]) != v {
		return false
	}
	e := l.external(call)
	return e.is("slices", "Sort") || e.is("sort", "Ints Strings")
}
