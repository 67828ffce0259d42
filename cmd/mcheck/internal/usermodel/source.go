package usermodel

import (
	"fmt"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
}

func readSource(target string) (*source, error) {
	path, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", target, files.Cause(err))
	}
	s := &source{target: target, dir: path, whole: info.IsDir()}
	names := []string{filepath.Base(path)}
	switch {
	case s.whole:
		names, err = s.goFiles()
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
	return s, err
}

// goFiles names the files of the directory that the go command would compile.
func (s *source) goFiles() (names []string, err error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", s.target, files.Cause(err))
	}
	context := hostContext()
	context.OpenFile = func(path string) (io.ReadCloser, error) {
		text, err := files.ReadText(path, maxSourceSize)
		return io.NopCloser(strings.NewReader(text)), err
	}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			// A file that cannot be read is kept, for add to say why.
			if match, err := context.MatchFile(s.dir, name); match || err != nil {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no Go package: name a model's file or directory, or start one with \"mcheck new\"", s.target)
	}
	return names, nil
}

func hostContext() build.Context {
	context := build.Default
	context.GOOS, context.GOARCH = hostOS, hostArch
	for flag := range strings.FieldsSeq(os.Getenv("GOFLAGS")) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			context.BuildTags = strings.Split(tags, ",")
		}
	}
	return context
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

func inLibrary(importPath string) bool {
	return importPath == libraryPath || strings.HasPrefix(importPath, libraryPath+"/")
}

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
