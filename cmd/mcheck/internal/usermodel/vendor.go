package usermodel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// vendored is a module in a vendor directory.
type vendored struct {
	path, version, goVersion string
	original                 string // the directory that it is a copy of, if it is the user's own
	packages                 []string
}

// hasOriginal reports whether the directory that the module is a copy of is still there, and so is used instead.
func (m *vendored) hasOriginal(top string) bool {
	_, err := os.Stat(filepath.Join(Absolute(top, m.original), "go.mod"))
	return m.original != "" && err == nil
}

// readVendored reads a vendor/modules.txt.
func readVendored(text string) (modules []*vendored) {
	m := &vendored{}
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); {
		case len(fields) == 1:
			m.packages = append(m.packages, fields[0])
		case len(fields) >= 3 && fields[0] == "#":
			m = &vendored{path: fields[1], version: fields[2], goVersion: "1.16"}
			if last := fields[len(fields)-1]; modfile.IsDirectoryPath(last) {
				m.original = last
			}
			if m.version != "=>" {
				modules = append(modules, m)
			}
		case len(fields) >= 3 && fields[len(fields)-2] == "go":
			m.goVersion = fields[len(fields)-1]
		}
	}
	return modules
}

// useVendored makes the workspace take modules from the vendor directory in
// top, if there is one. The go command's own way would also take mcheck from
// there, in whatever version. It returns files for the scratch directory.
func (j *job) useVendored(work *modfile.WorkFile, top string) []File {
	list, err := os.ReadFile(filepath.Join(top, "vendor", "modules.txt"))
	if err != nil || strings.Contains(j.config.GOFLAGS, "-mod=mod") || strings.Contains(j.config.GOFLAGS, "-mod=readonly") {
		return nil
	}
	_, imported := Trim(j.library)
	all := "module vendored.invalid\ngo " + GoVersion(j.library) + "\n" // an old go.mod does not list them all
	for _, m := range readVendored(string(list)) {
		lacking := slices.ContainsFunc(imported, func(pkg string) bool { return within(pkg, m.path) && !slices.Contains(m.packages, pkg) })
		if m.path == libraryPath || m.hasOriginal(top) || lacking {
			continue
		}
		dir := filepath.Join(top, "vendor", filepath.FromSlash(m.path))
		j.overlay[filepath.Join(dir, "go.mod")] = fmt.Appendf(nil, "module %q\ngo %s\n", m.path, m.goVersion)
		_ = work.AddReplace(m.path, m.version, dir, "")
		all += fmt.Sprintf("require %q %s\n", m.path, m.version)
	}
	_ = work.AddUse(filepath.Join(j.scratch, "vendored"), "")
	return []File{{"vendored/go.mod", []byte(all)}}
}
