package usermodel

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// File is a file's content and its slash-separated path.
type File struct {
	Path string
	Data []byte
}

// Library returns what it takes to compile against the module in source: its
// files without tests, test data, the packages named like "tooltest" that help
// tests, the file that embeds it, or the requirements that only tests have.
func Library(source fs.FS) (library []File, err error) {
	if source == nil {
		return nil, errors.New("this program does not carry mcheck's source")
	}
	err = fs.WalkDir(source, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (d.Name() == "testdata" || strings.HasSuffix(path, "test")):
			return fs.SkipDir
		case d.IsDir() || strings.HasSuffix(path, "_test.go") || path == "source.go":
			return nil
		}
		data, err := fs.ReadFile(source, path)
		if path == "go.mod" {
			data = withoutUnlinked(data)
		}
		library = append(library, File{path, data})
		return err
	})
	return library, err
}

// withoutUnlinked drops from a go.mod the requirements that this program was
// built without. The go command would otherwise go online to read about them.
func withoutUnlinked(goMod []byte) (kept []byte) {
	info, ok := debug.ReadBuildInfo()
	if !ok || len(info.Deps) == 0 {
		return goMod
	}
	for line := range bytes.Lines(goMod) {
		if path, _, ok := Requirement(string(line)); !ok || slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Path == path }) {
			kept = append(kept, line...)
		}
	}
	return kept
}

// Requirement reads a line of the library's go.mod, if it requires a module.
func Requirement(line string) (path, version string, ok bool) {
	fields := strings.Fields(strings.TrimPrefix(line, "require "))
	if len(fields) < 2 || !strings.Contains(fields[0], ".") || !strings.HasPrefix(fields[1], "v") {
		return "", "", false
	}
	return fields[0], fields[1], true
}

// Content returns the data of the file at a path, or nil.
func Content(files []File, path string) []byte {
	if i := slices.IndexFunc(files, func(f File) bool { return f.Path == path }); i >= 0 {
		return files[i].Data
	}
	return nil
}

// GoVersion returns the version of Go that the library needs, such as "1.26.0".
func GoVersion(library []File) string { return directive(Content(library, "go.mod"), "go") }

// directive returns the value of a one-word directive of a go.mod.
func directive(goMod []byte, name string) string {
	for line := range strings.Lines(string(goMod)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == name {
			return strings.Trim(fields[1], `"`)
		}
	}
	return ""
}

// digest identifies some files and some other facts.
func digest(files []File, facts ...string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q", facts)
	for _, f := range files {
		fmt.Fprintf(h, "%q %d\n", f.Path, len(f.Data))
		h.Write(f.Data)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// unpack makes sure that dir holds these files. Each appears whole or not at
// all, so processes may unpack and compile at the same time.
func unpack(dir string, files []File) error {
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		if holds(path, f.Data) {
			continue
		}
		if err := place(path, f.Data); err != nil && !holds(path, f.Data) {
			return err
		}
	}
	return nil
}

func holds(path string, data []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, data)
}

// place does not wait for the disk, since unpack repairs what a crash leaves.
func place(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), "."+randomName())
	defer os.Remove(temp)
	if err := os.WriteFile(temp, data, 0o600); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
