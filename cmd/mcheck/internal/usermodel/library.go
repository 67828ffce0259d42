package usermodel

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// File is a file's content and its slash-separated path.
type File struct {
	Path string
	Data []byte
}

// Library returns the files of the module in source, without tests, test data, the
// packages named like "tooltest" that help tests, or the file that embeds it.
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
		library = append(library, File{path, data})
		return err
	})
	return library, err
}

// Content returns the data of the file at a path, or nil.
func Content(files []File, path string) []byte {
	if i := slices.IndexFunc(files, func(f File) bool { return f.Path == path }); i >= 0 {
		return files[i].Data
	}
	return nil
}

// Module reads the library's go.mod.
func Module(library []File) *modfile.File {
	module, _ := modfile.Parse("go.mod", Content(library, "go.mod"), nil) // this program was built with it
	return module
}

// GoVersion returns the version of Go that the library needs, such as "1.26.0".
func GoVersion(library []File) string { return Module(library).Go.Version }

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
