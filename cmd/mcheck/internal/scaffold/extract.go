package scaffold

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mcheck/cmd/mcheck/internal/usermodel"
)

// declaration is one top-level declaration of a package.
type declaration struct {
	ast.Decl
	file *ast.File
	text string // the file's
}

// index is a package's declarations, in order and by the name that each belongs
// to. A method belongs to its type.
type index struct {
	all   []*declaration
	named map[string][]*declaration
}

// extraction is a model's declaration with all that it refers to.
type extraction struct {
	variable string
	root     *declaration
	name     *ast.BasicLit // of the model, within root
	hint     ast.Expr      // the model's Hint field, if any, which would not stay true of a copy
	others   []*declaration
	imports  map[string]bool // as they are written
}

// extract finds a model among the packages under a directory of the library.
func extract(library []usermodel.File, under, model string) (*extraction, error) {
	dirs := map[string]bool{}
	for _, f := range library {
		if strings.HasPrefix(f.Path, under+"/") && strings.Contains(string(f.Data), strconv.Quote(model)) {
			dirs[path.Dir(f.Path)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		x, err := readPackage(library, dir)
		if err != nil {
			return nil, err
		}
		for _, d := range x.all {
			if variable, name := d.declaresModel(model); name != nil {
				e := &extraction{variable: variable, root: d, name: name, imports: map[string]bool{`"mcheck"`: true}}
				e.dropHint()
				e.gather(x)
				return e, nil
			}
		}
	}
	return nil, fmt.Errorf("the source of model %q is not in this program", model)
}

func readPackage(library []usermodel.File, dir string) (*index, error) {
	x := &index{named: map[string][]*declaration{}}
	for _, f := range library {
		if path.Dir(f.Path) != dir || path.Ext(f.Path) != ".go" {
			continue
		}
		// With a set of its own, a position is an offset in the file plus one.
		file, err := parser.ParseFile(token.NewFileSet(), f.Path, f.Data, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			d := &declaration{decl, file, string(f.Data)}
			x.all = append(x.all, d)
			for _, name := range d.names() {
				x.named[name] = append(x.named[name], d)
			}
		}
	}
	return x, nil
}

func (d *declaration) names() (names []string) {
	switch decl := d.Decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			return []string{decl.Name.Name}
		}
		for n := range ast.Preorder(decl.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				return []string{id.Name}
			}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// declaresModel looks for: var Variable = checker.Model{Name: "model"}.
func (d *declaration) declaresModel(model string) (variable string, name *ast.BasicLit) {
	decl, ok := d.Decl.(*ast.GenDecl)
	if !ok || decl.Tok != token.VAR {
		return "", nil
	}
	for _, spec := range decl.Specs {
		for n := range ast.Preorder(spec) {
			if value, ok := valueOf(n, "Name").(*ast.BasicLit); ok && value.Value == strconv.Quote(model) {
				return spec.(*ast.ValueSpec).Names[0].Name, value
			}
		}
	}
	return "", nil
}

func (e *extraction) dropHint() {
	for n := range ast.Preorder(e.root.Decl) {
		if model, ok := n.(*ast.CompositeLit); ok {
			if i := slices.IndexFunc(model.Elts, func(field ast.Expr) bool { return valueOf(field, "Hint") != nil }); i >= 0 {
				e.hint, model.Elts = model.Elts[i], slices.Concat(model.Elts[:i], model.Elts[i+1:])
				return
			}
		}
	}
}

// valueOf returns the value in "key: value", or nil if n is anything else.
func valueOf(n ast.Node, key string) ast.Expr {
	if field, ok := n.(*ast.KeyValueExpr); ok {
		if id, ok := field.Key.(*ast.Ident); ok && id.Name == key {
			return field.Value
		}
	}
	return nil
}

// gather follows references from the root. The root's own file comes first.
func (e *extraction) gather(x *index) {
	needed := map[*declaration]bool{}
	var need func(*declaration)
	need = func(d *declaration) {
		if needed[d] {
			return
		}
		needed[d] = true
		for _, name := range d.references() {
			for _, other := range x.named[name] {
				need(other)
			}
			if spec := d.imported(name); spec != "" {
				e.imports[spec] = true
			}
		}
	}
	need(e.root)
	for _, own := range []bool{true, false} {
		for _, d := range x.all {
			if needed[d] && d != e.root && (d.file == e.root.file) == own {
				e.others = append(e.others, d)
			}
		}
	}
}

// references lists the names that a declaration takes from outside itself. The
// parser's own resolution is enough for that, and go/types would make every
// user's program slower to build.
func (d *declaration) references() (names []string) {
	members := map[*ast.Ident]bool{} // fields and methods
	for n := range ast.Preorder(d.Decl) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			members[n.Sel] = true
		case *ast.FuncDecl:
			members[n.Name] = true
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				// An exported name can only be a field here, or a model; any other may be a map's key.
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					if key, ok := pair.Key.(*ast.Ident); ok && key.IsExported() {
						members[key] = true
					}
				}
			}
		case *ast.Ident:
			if !members[n] && (n.Obj == nil || n.Obj == d.file.Scope.Lookup(n.Name)) {
				names = append(names, n.Name)
			}
		}
	}
	return names
}

// imported returns the import that gives a name its meaning, or "".
func (d *declaration) imported(name string) string {
	for _, spec := range d.file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && path.Base(strings.TrimSuffix(importPath, "/v2")) == name {
			return d.text[spec.Pos()-1 : spec.End()-1]
		}
	}
	return ""
}

// bounds returns where a declaration lies in its file, with its comments.
func (d *declaration) bounds() (start, end int) {
	var doc *ast.CommentGroup
	switch decl := d.Decl.(type) {
	case *ast.FuncDecl:
		doc = decl.Doc
	case *ast.GenDecl:
		doc = decl.Doc
	}
	start, end = int(d.Pos()-1), int(d.End()-1)
	if doc != nil {
		start = int(doc.Pos() - 1)
	}
	rest, _, _ := strings.Cut(d.text[end:], "\n")
	return start, end + len(rest)
}

// program writes a main package in which the model has this name.
func (e *extraction) program(heading, name string) ([]byte, error) {
	var standard, own string
	for spec := range e.imports {
		if strings.Contains(spec, `"mcheck`) {
			own += spec + "\n"
		} else {
			standard += spec + "\n"
		}
	}
	start, end := e.root.bounds()
	root := e.root.text[start:e.name.Pos()-1] + strconv.Quote(name) + e.root.text[e.name.End()-1:end]
	if e.hint != nil {
		before, after, _ := strings.Cut(root, e.root.text[e.hint.Pos()-1:e.hint.End()-1])
		root = strings.TrimRight(before, " \t\r\n") + strings.TrimPrefix(after, ",")
	}
	text := fmt.Sprintf("%spackage main\n\nimport (\n%s\n%s)\n\nfunc main() { mcheck.Main(%s) }\n\n%s\n", heading, standard, own, e.variable, root)
	for _, d := range e.others {
		start, end := d.bounds()
		text += "\n" + d.text[start:end] + "\n"
	}
	return format.Source([]byte(strings.ReplaceAll(text, "\r\n", "\n"))) // which sorts the imports
}

// code is the part of the extraction that decides how the model behaves.
func (e *extraction) code() (files []usermodel.File) {
	for _, d := range append([]*declaration{e.root}, e.others...) {
		files = append(files, usermodel.File{Path: "model.go", Data: []byte(d.text[d.Pos()-1 : d.End()-1])})
	}
	slices.SortFunc(files, func(a, b usermodel.File) int { return cmp.Compare(string(a.Data), string(b.Data)) })
	return files
}
