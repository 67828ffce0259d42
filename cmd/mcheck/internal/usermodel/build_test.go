package usermodel_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mcheck/cmd/mcheck/internal/usermodel"
	"mcheck/internal/tooltest"
)

func TestSingleFile(t *testing.T) {
	// Nothing around a model that stands alone may get in its way.
	p := compiling(t).with("GOFLAGS=-mod=vendor", "GOOS=plan9")
	p.write("go.mod", "module theirs\n\ngo 1.16\n\nrequire example.com/gone v1.0.0\n")
	p.write("go.work", "go 1.18\n\nuse ./elsewhere\n")
	p.run(0, "mcheck new mine.go").says("mcheck check mine.go")
	text := p.read("mine.go")

	var runs sync.WaitGroup
	for range 2 {
		runs.Go(func() {
			if o := p.try("mcheck", "check", "mine.go"); o.status != 0 {
				t.Errorf("want success from %s", o)
			}
		})
	}
	runs.Wait()
	// The go command would fail without its cache, so these use the program that is there.
	again := p.with("XDG_CACHE_HOME=/dev/null")
	again.run(1, "mcheck check mine.go --set duplicates=1").says("Violated: one-holder.")
	again.run(1, "mcheck check mine.go --set losses=1").says("Violated: served.")
	p.write("mine.go", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	again.run(0, "mcheck check mine.go --checkpoint progress")

	p.write("mine.go", strings.Replace(text, "<= 1", "<= 0", 1))
	p.run(1, "mcheck check mine.go").says("Violated: one-holder.")
	again.run(2, "mcheck check mine.go --checkpoint progress").says("other model code")
}

func TestEmbeddedFileIsPartOfTheModel(t *testing.T) {
	p := compiling(t)
	p.write("main.go", counter(`_ "embed"`, "len(limit)"))
	p.write("limit.go", "package main\n\nimport _ \"embed\"\n\n//go:embed limit.txt\nvar limit string\n")
	p.write("limit.txt", "1")
	p.run(0, "mcheck check .").says("2 states")
	p.write("limit.txt", "12")
	p.run(0, "mcheck check .").says("3 states")
	p.run(2, "mcheck check main.go").says("undefined: limit", "give their directory")
}

func TestInsideAWorkspace(t *testing.T) {
	p := compiling(t).with("GOFLAGS=-mod=mod")
	theirs := map[string]string{
		"go.work":             "go 1.22\n\nuse (\n\t./app\n\t./sizes\n)\n",
		"app/go.mod":          "module app\n\ngo 1.22\n",
		"app/internal/n/n.go": "package n\n\nimport \"example.com/sizes\"\n\nconst Limit = sizes.Small\n",
		"app/model/main.go":   counter(`limits "app/internal/n"`, "limits.Limit"),
		"sizes/go.mod":        "module example.com/sizes\n\ngo 1.22\n",
	}
	for name, text := range theirs {
		p.write(name, text)
	}
	p.write("sizes/sizes.go", "package sizes\n\nconst Small = 4\n")
	p.run(0, "mcheck check app/model").says("5 states")
	// A package that calls os.Exit in a step is compiled from a rewritten file.
	p.write("sizes/sizes.go", "package sizes\n\nimport \"os\"\n\nconst Small = 6\n\nfunc Sane(n int) int {\nif n < 0 {\nos.Exit(1)\n}\nreturn n\n}\n")
	p.write("app/model/main.go", counter(`"example.com/sizes"`, "sizes.Sane(sizes.Small)"))
	p.run(0, "mcheck check app/model/main.go").says("7 states")
	p.write("app/model/main.go", theirs["app/model/main.go"])
	p.write("sizes/sizes.go", "package sizes\n\nconst Small = six\n")
	p.run(2, "mcheck check app/model").says("\n" + filepath.Join("sizes", "sizes.go") + ":3:15: undefined: six")
	for name, text := range theirs {
		if p.read(name) != text {
			t.Errorf("%s has been changed", name)
		}
	}
}

func TestNewNeverOverwrites(t *testing.T) {
	p := newPlace(t)
	for path, existing := range map[string]string{"a.go": "a.go", "b": "b/go.mod", "c": "c/model.go", "d": "d/third_party/mcheck/LICENSE"} {
		p.write(existing, "precious")
		p.run(2, "mcheck new "+path).says("already exists")
		if p.read(existing) != "precious" {
			t.Errorf("%s has been overwritten", existing)
		}
	}
	if entries, _ := os.ReadDir(filepath.Join(p.dir, "d")); len(entries) != 1 {
		t.Errorf("a refusal left %v behind", entries)
	}
	p.run(2, "mcheck new e.go --from atempt3").says(`did you mean "attempt3"`)
	p.run(2, "mcheck new e_test.go").says("would not compile")
	p.run(0, "mcheck new e.go")
	if !strings.Contains(p.read("e.go"), "//go:build ignore\n") {
		t.Error("e.go would break the package of a.go")
	}
}

const sampleTests = `package main

import (
	"testing"

	"mcheck"
	"mcheck/checker"
)

func TestCapturedMap(t *testing.T) { mcheck.Test(t, checker.Model{Build: capturedMap}, mcheck.Case{}) }
func TestBuildOrder(t *testing.T)  { mcheck.Test(t, checker.Model{Build: buildOrder}, mcheck.Case{}) }
func TestOwnMapOrder(t *testing.T) { mcheck.Test(t, checker.Model{Build: ownMapOrder}, mcheck.Case{}) }
func TestNamedID(t *testing.T)     { mcheck.Test(t, checker.Model{Build: namedID}, mcheck.Case{}) }
func TestNamedIDUnderSymmetry(t *testing.T) {
	mcheck.Test(t, checker.Model{Build: namedID}, mcheck.Case{Options: checker.Options{Symmetry: true}})
}
`

func TestNewModuleIsClonedAndTested(t *testing.T) {
	if os.Getenv("MCHECK_CLONE") == "" {
		t.Skip(`it compiles a copy of the library, so "make clone" runs it`)
	}
	p := newPlace(t)
	tooltest.Path(t, "git")
	p.run(0, "mcheck new lock --from attempt3")
	p.in("lock").run(0, "git init -q")
	p.in("lock").run(0, "git add .")
	p.in("lock").run(0, "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm start")
	p.run(0, "git clone -q lock clone")
	if err := os.RemoveAll(filepath.Join(p.dir, "lock")); err != nil {
		t.Fatal(err)
	}
	p = p.in("clone")
	p.write("wrong_test.go", strings.NewReplacer("TestModel", "TestWrong", `"mutual-exclusion"`, "").Replace(p.read("model_test.go")))
	p.addSamples("refused/captured_map.go", "impure/build_order.go", "impure/own_map_order.go", "impure/named_id.go")
	p.write("samples_test.go", sampleTests)
	// Not optimising the library halves the time.
	p.with("GOFLAGS='-gcflags=mcheck/...=-N -l' -ldflags=-s").try("go", "test", "-v", "-vet=off").says(
		"--- PASS: TestBuildOrder", "--- FAIL: TestCapturedMap", p.markedIn("captured_map.go", "here"),
		"--- FAIL: TestOwnMapOrder", p.markedIn("own_map_order.go", "here"),
		"--- PASS: TestNamedID ", "--- FAIL: TestNamedIDUnderSymmetry", p.markedIn("named_id.go", "here"),
		"--- PASS: TestModel", "--- FAIL: TestWrong", "mutual-exclusion is violated", "Repeat with: mcheck check ", "clone")
}

func TestFingerprint(t *testing.T) {
	of := func(text string) string {
		return usermodel.Fingerprint(usermodel.File{Path: "a.go", Data: []byte(text)})
	}
	plain := of("package main\nfunc f() int { return 1 }\n")
	if of("// Hello.\r\npackage main\r\n\r\nfunc  f() int { return /* one */ 1 } // done\r\n") != plain {
		t.Error("comments or layout change the fingerprint")
	}
	if of("package main\nfunc f() int { return 2 }\n") == plain {
		t.Error("code does not change the fingerprint")
	}
}

func TestReplayAfterAnEdit(t *testing.T) {
	p := compiling(t)
	p.run(0, "mcheck new mine.go")
	p.run(1, "mcheck check mine.go --set duplicates=1 --property one-holder --trace bug.json --graph all.dot").says("Wrote all.dot.")
	p.run(1, "mcheck replay bug.json mine.go").says("still breaks one-holder")
	p.run(0, "mcheck runs mine.go --cover random --count 1 --seed 1").says(`"format":"mcheck-trace"`)
	p.write("run.log", `{"action": "lose"}`)
	p.run(1, "mcheck conform mine.go run.log").says("It cannot go on with run.log:1")
	p.write("mine.go", strings.Replace(p.read("mine.go"), "<= 1", "<= 9", 1))
	p.run(0, "mcheck replay bug.json mine.go").says("no longer breaks one-holder")
}
