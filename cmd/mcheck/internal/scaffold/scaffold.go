// Package scaffold starts users' models: it writes a model as one file or as a
// module, and adds the library to a module. It never overwrites a file.
package scaffold

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/base/files"
	"mcheck/internal/runner"
)

// Fingerprint identifies the code of a model of the catalogue, as checker.Options has it. It is "" for any other.
func Fingerprint(source fs.FS, m checker.Model) string {
	if !runner.OriginOf(m).InCatalogue() {
		return ""
	}
	library, err := usermodel.Library(source)
	if err != nil {
		return ""
	}
	e, err := extract(library, "models", m.Name)
	if err != nil {
		return ""
	}
	fingerprint := usermodel.Fingerprint(e.code()...)
	for line := range strings.Lines(released) {
		if earlier, ok := strings.CutPrefix(strings.TrimSpace(line), m.Name+" "); ok {
			fingerprint += "\n" + earlier
		}
	}
	return fingerprint
}

//go:embed released.txt
var released string

//go:embed starter/starter.go
var starter []byte

// Start is a model to start from.
type Start struct {
	library []usermodel.File
	from    string
	*extraction
}

// From returns the named model of the catalogue or, for "", a small one with comments.
func From(source fs.FS, model string) (*Start, error) {
	library, err := usermodel.Library(source)
	if err != nil {
		return nil, err
	}
	s := &Start{library: library, from: model}
	if model == "" {
		s.extraction, err = extract([]usermodel.File{{Path: "models/starter/starter.go", Data: starter}}, "models", "starter")
	} else {
		s.extraction, err = extract(library, "models", model)
	}
	return s, err
}

// Source returns the model as a main package in one file, under a new name.
func (s *Start) Source(name string) ([]byte, error) {
	heading := "// A model for mcheck. Change it, and check it again with \"mcheck check\".\n"
	if s.from != "" {
		heading = fmt.Sprintf("// A copy of mcheck's model %s. Change it, and check it again with \"mcheck check\".\n", s.from)
	}
	return s.program(heading, name)
}

// WriteFile writes the model as a single file.
func (s *Start) WriteFile(path string) error {
	dir, base := filepath.Dir(path), filepath.Base(path)
	if strings.HasSuffix(base, "_test.go") || !strings.HasSuffix(base, ".go") || strings.ContainsAny(base[:1], "._-") {
		return fmt.Errorf("Go would not compile a program named %s; choose a name such as mine.go", base) //nolint:staticcheck // Go is a name
	}
	text, err := s.Source(nameFor(strings.TrimSuffix(base, ".go")))
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		text = append([]byte("// The next line keeps this file out of the package that its neighbours form.\n//go:build ignore\n\n"), text...)
	}
	return create(dir, []usermodel.File{{Path: base, Data: text}})
}

// nameFor makes a file's name fit for a model and for a module.
func nameFor(base string) string {
	return cmp.Or(strings.Trim(regexp.MustCompile(`[^a-zA-Z0-9_-]+`).ReplaceAllString(base, "-"), "-_"), "model")
}

// create writes all of some new files under dir, or none of them.
func create(dir string, contents []usermodel.File) (err error) {
	for _, f := range contents {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s already exists, and is left as it is; choose another name", path)
		}
	}
	var made trail
	for _, f := range contents {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		if err := made.file(path, f.Data); err != nil {
			made.undo()
			return fmt.Errorf("cannot write %s: %w", path, files.Cause(err))
		}
	}
	return nil
}

// trail lists the files and directories that have been made, in order.
type trail []string

func (t *trail) file(path string, data []byte) error {
	if err := t.directory(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*t = append(*t, path)
	_, err = f.Write(data)
	return cmp.Or(err, f.Close())
}

func (t *trail) directory(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := t.directory(filepath.Dir(path)); err != nil {
		return err
	}
	err := os.Mkdir(path, 0o777)
	if err == nil {
		*t = append(*t, path)
	} else if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (t trail) undo() {
	for _, path := range slices.Backward(t) {
		_ = os.Remove(path)
	}
}
