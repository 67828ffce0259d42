package purity

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// rewriter turns loops over maps into calls of package maporder. Every line keeps its number.
type rewriter struct {
	*analysis
	edits     map[*ast.File][]edit
	rewritten map[token.Pos]bool // the loops, as the analysis names them
}

// edit replaces the text from one position to another.
type edit struct {
	from, to token.Pos
	text     string
}

func newRewriter(a *analysis) *rewriter {
	return &rewriter{analysis: a, edits: map[*ast.File][]edit{}, rewritten: map[token.Pos]bool{}}
}

func (r *rewriter) rewrite() {
	// Generic functions came with 1.18.
	files := slices.DeleteFunc(slices.Clone(r.files), func(f *ast.File) bool {
		language := r.info.FileVersions[f]
		return r.texts[r.fset.File(f.Pos()).Name()] == nil || language != "" && version.Compare(language, "go1.18") < 0
	})
	for _, file := range files {
		r.rewriteLoops(file)
	}
	for _, b := range r.builds {
		if r.reachesIn(b, building) {
			for _, file := range files {
				r.noteCaptures(file, b)
			}
		}
	}
	for file := range r.edits {
		r.edit(file, file.FileEnd, file.FileEnd, "\nvar _ = mcheckorder.Enable()\n")
	}
	r.declareHazards()
}

// edited returns the text of each file that has edits.
func (r *rewriter) edited() map[string][]byte {
	texts := map[string][]byte{}
	for file := range r.edits {
		texts[r.fset.File(file.Pos()).Name()] = r.apply(file)
	}
	return texts
}

func (r *rewriter) reaches(b *build) bool {
	return r.reachesIn(b, building) || r.reachesIn(b, stepping)
}

func (r *rewriter) reachesIn(b *build, in phase) bool {
	for pos := range b.loops[in] {
		if r.rewritten[pos] {
			return true
		}
	}
	return false
}

// runs reports whether some model runs the loop at a position.
func (r *rewriter) runs(pos token.Pos) bool {
	return slices.ContainsFunc(r.builds, func(b *build) bool { return b.loops[building][pos] || b.loops[stepping][pos] })
}

func (r *rewriter) edit(file *ast.File, from, to token.Pos, format string, args ...any) {
	e := edit{from, to, fmt.Sprintf(format, args...)}
	if !slices.Contains(r.edits[file], e) {
		r.edits[file] = append(r.edits[file], e)
	}
}

func (r *rewriter) site(pos token.Pos) string {
	at := r.fset.Position(pos)
	return strconv.Quote(at.Filename + ":" + strconv.Itoa(at.Line))
}

// text prints some code on one line.
func (a *analysis) text(n ast.Node) string {
	var b strings.Builder
	_ = printer.Fprint(&b, token.NewFileSet(), n)
	return b.String()
}

// external returns the function that a call names, if it is not a method.
func (a *analysis) external(call *ast.CallExpr) external {
	if f := typeutil.StaticCallee(a.info, call); f != nil && f.Pkg() != nil && f.Signature().Recv() == nil {
		return external{pkg: f.Pkg().Path(), name: f.Name()}
	}
	return external{}
}

func (r *rewriter) rewriteLoops(file *ast.File) {
	ast.PreorderStack(file, nil, func(n ast.Node, above []ast.Node) bool {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if r.runs(n.For) {
				if l := r.readLoop(n, innermostFunction(above), statementAfter(n, above[len(above)-1])); !l.commutes() {
					r.rewriteLoop(file, l)
				}
			}
		case *ast.CallExpr:
			around, ok := above[len(above)-1].(*ast.CallExpr)
			settled := ok && (r.external(around).is("slices", "Sorted") || r.external(around).is("maps", "Collect Insert"))
			if e := r.external(n); e.iteratesOverMap() && r.runs(n.Lparen) && !settled && !r.deletesApart(n) {
				r.rewritten[n.Lparen] = true
				r.edit(file, n.Pos(), n.Lparen+1, "mcheckorder.%s(%s, ", e.name, r.site(n.Pos()))
				name, _, _ := strings.Cut(r.text(n.Fun), "[")
				r.edit(file, file.FileEnd, file.FileEnd, "\nvar _ = %s[map[int]int]\n", name) // so that the import is still used
			}
		}
		return true
	})
}

func innermostFunction(above []ast.Node) ast.Node {
	for _, n := range slices.Backward(above) {
		switch n.(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return n
		}
	}
	return nil
}

func statementAfter(s ast.Stmt, parent ast.Node) ast.Stmt {
	if block, ok := parent.(*ast.BlockStmt); ok {
		if i := slices.Index(block.List, s); i+1 < len(block.List) {
			return block.List[i+1]
		}
	}
	return nil
}

// rewriteLoop changes only the loop's head. Its variables are then renewed for
// each entry, or not, just as those of a range are in the file's version of Go.
func (r *rewriter) rewriteLoop(file *ast.File, l *mapLoop) {
	r.rewritten[l.For] = true
	names, assignments := []string{"mcheckKey", "mcheckValue"}, ""
	for i, e := range []ast.Expr{l.Key, l.Value} {
		switch {
		case e == nil || r.text(e) == "_":
		case l.Tok == token.DEFINE:
			names[i] = r.text(e)
		default:
			assignments += r.text(e) + " = " + names[i] + "; "
		}
	}
	matters := "nil"
	if condition, negated := l.filter(); condition != nil && !strings.Contains(r.text(condition), "\n") {
		matters = fmt.Sprintf("func() bool { return bool(%s) != %t }", r.text(condition), negated)
	}
	r.edit(file, l.For, l.X.Pos(), "for mcheckLoop, %s, %s := mcheckorder.Start(%s, ", names[0], names[1], r.site(l.For))
	r.edit(file, l.X.End(), l.Body.Lbrace+1, "); mcheckLoop.Next(&%s, &%s, %s); { %s", names[0], names[1], matters, assignments)
}

// noteCaptures makes each function of a model tell what it refers to when it is made, so that two runs of Build can be compared.
func (r *rewriter) noteCaptures(file *ast.File, b *build) {
	literals, methods := map[ast.Node]*ssa.Function{}, map[types.Object]bool{}
	for f := range b.steps {
		literals[f.Syntax()], methods[f.Object()] = f, true
	}
	var assigned []types.Object
	for v, o := range r.globals {
		if global, ok := v.(*ssa.Global); ok && b.assigned[o] && global.Object() != nil {
			assigned = append(assigned, global.Object())
		}
	}
	slices.SortFunc(assigned, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	wrap := func(n ast.Node, variables []string) {
		r.edit(file, n.Pos(), n.Pos(), "mcheckorder.Capture(%s, ", r.site(n.Pos()))
		r.edit(file, n.End(), n.End(), ", &%s)", strings.Join(variables, ", &"))
	}
	ast.PreorderStack(file, nil, func(n ast.Node, above []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			if f := literals[n]; f != nil && !b.steps[f.Parent()] && len(f.FreeVars) > 0 {
				var names []string
				for _, v := range f.FreeVars {
					names = append(names, v.Name())
				}
				wrap(n, names)
			}
		case *ast.SelectorExpr:
			receiver, named := n.X.(*ast.Ident)
			call, inCall := above[len(above)-1].(*ast.CallExpr)
			if s := r.info.Selections[n]; named && s != nil && s.Kind() == types.MethodVal && methods[s.Obj()] && (!inCall || call.Fun != n) {
				wrap(n, []string{receiver.Name})
			}
		}
		return true
	})
	for _, v := range assigned {
		if contains(file, v.Pos()) {
			r.edit(file, file.FileEnd, file.FileEnd, "\nfunc init() { mcheckorder.Share(%s, &%s) }\n", r.site(v.Pos()), v.Name())
		}
	}
}

// apply returns a file's text with its edits made.
func (r *rewriter) apply(file *ast.File) (text []byte) {
	r.edit(file, file.Name.End(), file.Name.End(), "; import mcheckorder %q", "mcheck/checker/maporder")
	edits := r.edits[file]
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	positions := r.fset.File(file.Pos())
	old, done := r.texts[positions.Name()], 0
	for _, e := range edits {
		from, to := positions.Offset(e.from), positions.Offset(e.to)
		text = append(append(text, old[done:from]...), e.text...)
		text = append(text, strings.Repeat("\n", bytes.Count(old[from:to], []byte("\n")))...)
		done = to
	}
	return append(text, old[done:]...)
}
