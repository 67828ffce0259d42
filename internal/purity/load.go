package purity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// listed is a package as "go list" prints it.
type listed struct {
	ImportPath, Dir, Export  string
	Standard                 bool
	GoFiles, CompiledGoFiles []string
	ImportMap                map[string]string
	Module                   *struct {
		Main      bool
		GoVersion string
		Replace   *struct{ Version string }
	}
}

// path is the import path without the test that the package is compiled for.
func (l *listed) path() string {
	path, _, _ := strings.Cut(l.ImportPath, " ")
	return path
}

// own reports whether the user can change the package.
func (l *listed) own() bool {
	if l.Standard || inLibrary(l.path()) {
		return false
	}
	m := l.Module
	downloaded := m != nil && !m.Main && (m.Replace == nil || m.Replace.Version != "")
	vendored := m != nil && !m.Main &&
		strings.HasSuffix(filepath.ToSlash(l.Dir), "/vendor/"+l.path())
	return !downloaded && !vendored
}

// inLibrary leaves out the catalogue, which is a user of the library like any other.
func inLibrary(path string) bool {
	return strings.HasPrefix(path+"/", "mcheck/") && !strings.HasPrefix(path+"/", "mcheck/models/") && !strings.Contains(path, "/testdata/")
}

// program is the user's own packages, each after those that it imports.
type program struct {
	fset     *token.FileSet
	ssa      *ssa.Program
	info     *types.Info
	packages []*ssa.Package
	files    []*ast.File
	texts    map[string][]byte // of the files that the user wrote, and cgo did not
}

// loader checks the types of a program.
type loader struct {
	*program
	overlay    map[string][]byte
	listed     map[string]*listed
	checked    map[string]*types.Package
	unreadable error          // errExports, if that has happened
	exported   types.Importer // nil if the other packages are read from their source too
}

func load(listing []byte, overlay map[string][]byte) (*program, error) {
	var all []*listed
	for d := json.NewDecoder(bytes.NewReader(listing)); d.More(); {
		l := new(listed)
		if err := d.Decode(l); err != nil {
			return nil, err
		}
		all = append(all, l)
	}
	p, err := check(all, overlay, true)
	if errors.Is(err, errExports) {
		// A later Go than the one that built this program may write its export data another way.
		p, err = check(all, overlay, false)
	}
	return p, err
}

var errExports = errors.New("the export data cannot be read")

func check(all []*listed, overlay map[string][]byte, useExports bool) (p *program, err error) {
	p = &program{fset: token.NewFileSet(), texts: map[string][]byte{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	p.ssa = ssa.NewProgram(p.fset, ssa.InstantiateGenerics)
	l := &loader{program: p, overlay: overlay, listed: map[string]*listed{}, checked: map[string]*types.Package{}}
	for _, pkg := range all {
		l.listed[pkg.ImportPath] = pkg
	}
	if useExports {
		l.exported = importer.ForCompiler(p.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(l.listed[path].Export) })
	}
	for _, pkg := range all {
		// With its tests, a package is listed twice, and there is a main that the go command wrote.
		replaced := l.listed[pkg.ImportPath+" ["+pkg.ImportPath+".test]"] != nil
		if pkg.own() && !replaced && !strings.HasSuffix(pkg.ImportPath, ".test") {
			if _, err := l.load(pkg); err != nil {
				return nil, cmp.Or(l.unreadable, err)
			}
		}
	}
	for _, pkg := range p.packages {
		l.declare(pkg.Pkg.Imports())
	}
	for _, pkg := range p.packages {
		pkg.Build()
	}
	return p, nil
}

// declare tells package ssa of the packages that it has no code of.
func (l *loader) declare(packages []*types.Package) {
	for _, pkg := range packages {
		if l.ssa.Package(pkg) == nil {
			l.ssa.CreatePackage(pkg, nil, nil, true)
			l.declare(pkg.Imports())
		}
	}
}

type importFunc func(path string) (*types.Package, error)

func (f importFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *loader) load(pkg *listed) (*types.Package, error) {
	switch {
	case pkg.ImportPath == "unsafe":
		return types.Unsafe, nil
	case l.checked[pkg.ImportPath] != nil:
		return l.checked[pkg.ImportPath], nil
	case l.exported != nil && !pkg.own():
		return l.readExports(pkg)
	}
	files, err := l.parse(pkg)
	if err != nil {
		return nil, err
	}
	config := types.Config{Sizes: types.SizesFor("gc", runtime.GOARCH), Importer: importFunc(func(path string) (*types.Package, error) {
		if mapped, ok := pkg.ImportMap[path]; ok {
			path = mapped
		}
		return l.load(l.listed[path])
	})}
	if !pkg.own() {
		config.IgnoreFuncBodies, config.Error = true, func(error) {}
		l.checked[pkg.ImportPath], _ = config.Check(pkg.path(), l.fset, files, nil)
		return l.checked[pkg.ImportPath], nil
	}
	if pkg.Module != nil && pkg.path() != "command-line-arguments" {
		config.GoVersion = languageOf(pkg.Module.GoVersion)
	}
	info := *l.info // with the same maps, and an order of initialisation of its own
	info.InitOrder = nil
	checked, err := config.Check(pkg.path(), l.fset, files, &info)
	if err != nil {
		return nil, err
	}
	l.checked[pkg.ImportPath], l.files = checked, append(l.files, files...)
	l.packages = append(l.packages, l.ssa.CreatePackage(checked, files, &info, true))
	return checked, nil
}

func (l *loader) readExports(pkg *listed) (read *types.Package, err error) {
	defer func() {
		if recover() != nil || err != nil {
			l.unreadable, err = errExports, errExports
		}
	}()
	return l.exported.Import(pkg.path())
}

func (l *loader) parse(pkg *listed) (files []*ast.File, err error) {
	for _, name := range pkg.CompiledGoFiles {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(pkg.Dir, name)
		}
		if ending := filepath.Ext(path); ending != ".go" && ending != "" { // what cgo writes has no ending
			continue
		}
		text, ok := l.overlay[path]
		if !ok {
			text, err = os.ReadFile(path)
			if err != nil {
				return nil, err
			}
		}
		file, err := parser.ParseFile(l.fset, path, text, parser.SkipObjectResolution)
		if err != nil && pkg.own() {
			return nil, err
		}
		if pkg.own() && slices.Contains(pkg.GoFiles, name) {
			l.texts[path] = text
		}
		files = append(files, file)
	}
	return files, nil
}

// languageOf returns the version of the language for a module's go line. It is ""
// for one that is later than this program knows, which then reads what it can.
func languageOf(goLine string) string {
	language := version.Lang("go" + cmp.Or(goLine, "1.16"))
	if version.Compare(language, version.Lang(runtime.Version())) >= 0 {
		return ""
	}
	return language
}
