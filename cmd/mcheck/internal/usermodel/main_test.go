package usermodel_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mcheck/cmd/mcheck/internal/commands"
	"mcheck/internal/cli"
)

// TestMain lets the test binary stand in for an installed mcheck. Like that, it
// knows the library only from what it embeds.
func TestMain(m *testing.M) {
	if os.Getenv("MCHECK_TEST_MAIN") != "" {
		cli.Main(commands.Program())
	}
	if os.Getenv("MCHECK_TEST_PEAK") != "" {
		os.Exit(printPeak(os.Args[1:]))
	}
	// A variable that begins with GO is part of a program's name, so each run builds its own.
	for name, value := range map[string]string{"MCHECK_CACHE": testCache(), "GOPROXY": "off", "GOWORK": "", "GO_TEST_RUN": rand.Text()} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(m.Run())
}

// place is a directory in which a user runs commands, offline.
type place struct {
	*testing.T
	dir string
	env []string
}

// testCache outlives the run, so that the go command's own cache serves the next one.
var testCache = sync.OnceValue(func() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "mcheck-tests")
})

// newPlace gives a test an empty directory. It has the same path in every run from
// this copy of the source, since the go command compiles a package anew for each path.
func newPlace(t *testing.T) place {
	t.Parallel()
	here, _ := os.Getwd()
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("mcheck-test-%.8x", sha256.Sum256(fmt.Append(nil, os.Getuid(), here, t.Name()))))
	err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return place{t, dir, []string{"MCHECK_TEST_MAIN=1"}}
}

// The library is compiled once, before the tests that would all do so at the same time.
var compileLibrary sync.Once

// compiling is newPlace for a test that compiles a model.
func compiling(t *testing.T) place {
	p := newPlace(t)
	// After --trace all programs are of one kind, so none is compiled twice.
	compileLibrary.Do(func() { p.try("mcheck", "check", filepath.Join(flawsDir(), "flaws.go"), "--trace", "none/x.svg") })
	return p
}

func flawsDir() string {
	dir, _ := filepath.Abs("testdata/mistakes")
	return dir
}

func (p place) with(env ...string) place {
	p.env = append(p.env[:len(p.env):len(p.env)], env...)
	return p
}

func (p place) in(dir string) place {
	p.dir = filepath.Join(p.dir, dir)
	return p
}

func (p place) write(name, text string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		p.Fatal(err)
	}
}

func (p place) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(data)
}

func (p place) command(args ...string) *exec.Cmd {
	program := args[0]
	if program == "mcheck" {
		program, _ = os.Executable()
	}
	cmd := exec.Command(program, args[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	return cmd
}

type outcome struct {
	*testing.T
	command, stdout, stderr string
	status                  int
}

func (p place) try(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return outcome{p.T, strings.Join(args, " "), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs a command line, which must end with this status.
func (p place) run(status int, line string) outcome {
	p.Helper()
	o := p.try(strings.Fields(line)...)
	if o.status != status {
		p.Fatalf("want status %d from %s", status, o)
	}
	return o
}

func (o outcome) String() string {
	return fmt.Sprintf("%s: status %d\n%s%s", o.command, o.status, o.stdout, o.stderr)
}

// says checks that the command printed each of these, and no traceback.
func (o outcome) says(phrases ...string) {
	o.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(o.stdout+o.stderr, phrase) {
			o.Errorf("want %q from %s", phrase, o)
		}
	}
	if strings.Contains(o.stderr, "goroutine ") {
		o.Errorf("a traceback from %s", o)
	}
}

// counter is a model with limit+1 states.
func counter(imports, limit string) string {
	return `package main

import (
	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
	` + imports + `
)

func main() {
	mcheck.Main(checker.Model{Name: "counter", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(0)
		sys.Action("add", checker.Optional, func(n *int) bool { return *n < ` + limit + ` }, func(n *int) { *n++ })
		sys.Require(properties.Invariant("natural", func(n *int) bool { return *n >= 0 }))
		return sys
	}})
}
`
}
