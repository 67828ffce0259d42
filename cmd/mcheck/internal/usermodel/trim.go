package usermodel

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// Trim keeps of the library what a model can import, and these tools, with the
// requirements that they have. It also returns all that they import.
func Trim(library []File, tools ...string) (kept []File, imported []string) {
	imports, reached := importsByPackage(library), map[string]bool{}
	var reach func(pkg string)
	reach = func(pkg string) {
		if !reached[pkg] {
			reached[pkg] = true
			for _, next := range imports[pkg] {
				reach(next)
			}
		}
	}
	for pkg := range imports {
		hidden := strings.Contains(pkg, "/internal/") || within(pkg, libraryPath+"/tools")
		if !hidden || slices.Contains(tools, pkg) {
			reach(pkg)
		}
	}
	imported = slices.Sorted(maps.Keys(reached))
	for _, f := range library {
		pkg := packageOf(f)
		for imports[pkg] == nil && pkg != libraryPath { // a directory of assets
			pkg = path.Dir(pkg)
		}
		if f.Path == "go.mod" {
			f.Data = requiring(Module(library), imported)
		}
		if reached[pkg] {
			kept = append(kept, f)
		}
	}
	return kept, imported
}

func packageOf(f File) string { return path.Join(libraryPath, path.Dir(f.Path)) }

// within reports whether an import path is that of a module or lies under it.
func within(importPath, module string) bool { return strings.HasPrefix(importPath+"/", module+"/") }

// importsByPackage has an entry, which is not nil, for each package.
func importsByPackage(library []File) map[string][]string {
	imports := map[string][]string{}
	for _, f := range library {
		if path.Ext(f.Path) != ".go" {
			continue
		}
		list := append([]string{}, imports[packageOf(f)]...)
		file, _ := parser.ParseFile(token.NewFileSet(), f.Path, f.Data, parser.ImportsOnly)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			list = append(list, imported)
		}
		imports[packageOf(f)] = list
	}
	return imports
}

// requiring writes a go.mod without the requirements that these imports do not
// need. The go command would otherwise go online to read about them.
func requiring(module *modfile.File, imported []string) []byte {
	info, _ := debug.ReadBuildInfo()
	var needed []*modfile.Require
	for _, r := range module.Require {
		direct := slices.ContainsFunc(imported, func(pkg string) bool { return within(pkg, r.Mod.Path) })
		linked := info == nil || slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Path == r.Mod.Path })
		if direct || r.Indirect && linked {
			needed = append(needed, r)
		}
	}
	module.SetRequire(needed)
	module.Cleanup()
	return modfile.Format(module.Syntax)
}
