package usermodel

import (
	"bytes"
	"cmp"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"mcheck/internal/base/files"
)

const maxSourceSize = 16 << 20

// source is the Go files of a model's main package.
type source struct {
	target  string // as the user typed it
	dir     string // absolute
	whole   bool   // the target is the directory
	files   []File // by their names in dir
	imports []string
	hasC    bool // the directory has files of C or its like
	mixed   bool // the package also has files of C or assembly
}

// read fills in all but the target.
func (s *source) read(c config) error {
	target := s.target
	path, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", target, files.Cause(err))
	}
	s.dir, s.whole = path, info.IsDir()
	names := []string{filepath.Base(path)}
	switch {
	case s.whole:
		names, err = s.goFiles(c)
	case strings.HasSuffix(path, "_test.go"):
		err = fmt.Errorf("%s is a test: run it with \"go test\", or check the model's own file or directory", target)
	default:
		s.dir = filepath.Dir(path)
	}
	for _, name := range names {
		if err == nil {
			err = s.add(name)
		}
	}
	// Without cgo, a file of C is no part of the package, but only lies beside the model.
	s.mixed = s.mixed || s.hasC && slices.Contains(s.imports, "C")
	if debug := s.debugSettings(); err == nil && debug != "" {
		s.files = append(s.files, File{"mcheck_godebug.go", []byte(debug + "package main\n")})
	}
	return err
}

// debugSettings writes the godebug lines of the go.work or go.mod around the model as directives.
func (s *source) debugSettings() (directives string) {
	var settings []*modfile.Godebug
	if work := Workspace(s.dir); work != nil {
		settings = work.Godebug
	} else if module, _ := Enclosing(s.dir); module != nil {
		settings = module.Godebug
	}
	for _, setting := range settings {
		directive := "//go:debug " + setting.Key + "="
		if !slices.ContainsFunc(s.files, func(f File) bool { return bytes.Contains(f.Data, []byte(directive)) }) {
			directives += directive + setting.Value + "\n"
		}
	}
	return directives
}

// Enclosing parses the go.mod of the module that an absolute directory lies in.
func Enclosing(dir string) (*modfile.File, error) { return readUp(dir, "go.mod", modfile.Parse) }

// Workspace parses the go.work that the go command heeds in an absolute directory. It returns nil if it can read none.
func Workspace(dir string) *modfile.WorkFile {
	path := cmp.Or(os.Getenv("GOWORK"), "auto")
	switch path {
	case "off":
		return nil
	case "auto":
		path = filepath.Join(dir, "go.work")
	}
	work, _ := readUp(filepath.Dir(path), filepath.Base(path), modfile.ParseWork)
	return work
}

// readUp parses the nearest file of this name, in dir or above.
func readUp[F any](dir, name string, parse func(string, []byte, modfile.VersionFixer) (*F, error)) (*F, error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	switch {
	case err == nil:
		return parse(path, data, nil)
	case filepath.Dir(dir) == dir:
		return nil, err
	}
	return readUp(filepath.Dir(dir), name, parse)
}

// goFiles names the files of the directory that the go command would compile.
func (s *source) goFiles(c config) (names []string, err error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", s.target, files.Cause(err))
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		// A file that cannot be read is kept, for add to say why.
		switch match, err := c.matches(s.dir, name); {
		case strings.HasSuffix(name, ".go") && (match || err != nil):
			names = append(names, name)
		case match && (filepath.Ext(name) == ".s" || filepath.Ext(name) == ".syso"):
			s.mixed = true
		case match:
			s.hasC = true
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no Go package: name a model's file or directory, or start one with \"mcheck new\"", s.target)
	}
	return names, nil
}

// shown returns a file's path as the user would type it.
func (s *source) shown(name string) string {
	if s.whole {
		return filepath.Join(s.target, name)
	}
	return s.target
}

func (s *source) add(name string) error {
	text, err := files.ReadText(filepath.Join(s.dir, name), maxSourceSize)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), s.shown(name), text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("%s does not compile:\n%w", s.target, err)
	}
	if file.Name.Name != "main" {
		return fmt.Errorf("%s is in package %s; a model must be in \"package main\", with a main function that calls mcheck.Main(model)",
			s.shown(name), file.Name.Name)
	}
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); !slices.Contains(s.imports, path) {
			s.imports = append(s.imports, path)
		}
	}
	if !strings.HasSuffix(name, ".go") || strings.ContainsAny(name[:1], "._-") {
		// The go command passes over such a file, so it gets another name, and positions keep the real one.
		name, text = "mcheck_model.go", fmt.Sprintf("//line %s:1:1\n%s", filepath.Join(s.dir, name), text)
	}
	s.files = append(s.files, File{name, []byte(text)})
	return nil
}

func inLibrary(importPath string) bool { return within(importPath, libraryPath) }

// Fingerprint identifies Go code by its tokens, so that comments and layout do
// not count. Any other file counts byte for byte, and no file's name does.
func Fingerprint(code ...File) string {
	var parts []File
	for _, f := range code {
		if strings.HasSuffix(f.Path, ".go") {
			f.Data = tokens(f.Data)
		}
		parts = append(parts, File{Data: f.Data})
	}
	return digest(parts)
}

func tokens(code []byte) (text []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, scanner.ScanComments)
	for {
		switch _, tok, literal := s.Scan(); {
		case tok == token.EOF:
			return text
		case tok == token.SEMICOLON:
			text = append(text, ";\n"...)
		case tok != token.COMMENT || strings.HasPrefix(literal, "//go:"):
			text = fmt.Appendf(text, "%s %q\n", tok, literal)
		}
	}
}
