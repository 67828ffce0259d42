package usermodel_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcheck"
	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/cli"
)

// repeats is how often a sample must give its right answer. Each time is a process of its own, with other seeds for its maps.
const repeats = 30

var heavyRepeats = flag.Int("repeats", 1, "how often to run the samples that take a large part of a second")

// program is a model's program, which is run without mcheck to save the time of finding it again.
type program struct {
	place
	path string
}

// compiled builds a target as mcheck does.
func (p place) compiled(target string) program {
	p.Helper()
	built, err := usermodel.Builder{Source: mcheck.Source(), Tags: []string{cli.LeanTag}}.Build(p.Context(), filepath.Join(p.dir, target))
	if err != nil {
		p.Fatal(err)
	}
	return program{p, built.Path}
}

// inTestdata returns the same place, in a directory of testdata.
func (p place) inTestdata(dir string) place {
	p.dir, _ = filepath.Abs(filepath.Join("testdata", dir))
	return p
}

// addSamples copies files of testdata.
func (p place) addSamples(paths ...string) {
	for _, path := range paths {
		p.write(filepath.Base(path), p.inTestdata(".").read(path))
	}
}

// targetLast splits a command line, and puts the flags before a TARGET, as mcheck does for a model's program.
func targetLast(line string) []string {
	args := strings.Fields(line)
	if len(args) < 2 || strings.HasPrefix(args[1], "-") {
		return args
	}
	return slices.Concat(args[:1], args[2:], args[1:2])
}

// once gives the program a command line, which must end with this status and print these phrases.
func (p program) once(status int, line string, phrases ...string) {
	p.Helper()
	o := p.try(append([]string{p.path}, targetLast(line)...)...)
	if o.status != status {
		p.Fatalf("want status %d from %s", status, o)
	}
	o.says(phrases...)
}

func (p program) always(status int, line string, phrases ...string) {
	p.Helper()
	for i := 0; i < repeats && !p.Failed(); i++ {
		p.once(status, line, phrases...)
	}
}

// catalogue returns mcheck itself as a program.
func (p place) catalogue() program {
	path, _ := os.Executable()
	return program{p, path}
}

func (p place) remove(name string) {
	if err := os.RemoveAll(filepath.Join(p.dir, name)); err != nil {
		p.Fatal(err)
	}
}
