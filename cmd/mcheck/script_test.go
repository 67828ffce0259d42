package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mcheck"
	"mcheck/internal/tooltest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/*.txtar")

// TestMain lets the test binary stand in for mcheck, and for a user's program.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"mcheck":  main,
		"counter": func() { mcheck.Main(counter) },
	})
}

// TestScripts runs testdata/*.txtar. Besides testscript's own commands they have:
//
//	status N PROGRAM ARGS...  run a program, which must exit with status N; times in its output become TIME
//	needs PROGRAM             skip the script if an outside tool is missing
//
// $SOURCE is this directory. With -update, a "cmp stdout FILE" that fails rewrites FILE in its script.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			source, err := os.Getwd()
			env.Setenv("SOURCE", source)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "needs": needs},
	})
}

type testKey struct{}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	tooltest.Path(ts.Value(testKey{}).(testing.TB), args...)
}

var (
	times   = regexp.MustCompile(`\b(\d+ ms|\d+\.\d s)\b`)
	seconds = regexp.MustCompile(`"seconds": [-+.e\d]+`)
)

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		failed, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = failed.ExitCode()
	}
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	fmt.Fprint(ts.Stdout(), seconds.ReplaceAllString(times.ReplaceAllString(stdout, "TIME"), `"seconds": 0`))
	fmt.Fprint(ts.Stderr(), stderr)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
