package usermodel_test

import (
	"path/filepath"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
)

func TestTheGoCommandsSettingsReachTheModel(t *testing.T) {
	p := compiling(t)
	p = p.with("GOENV="+filepath.Join(p.dir, "goenv"), "GOFLAGS=")
	p.write("goenv", "GOFLAGS=-tags=large -ldflags=-X=main.linked=22\n")
	p.write("go.mod", "module theirs\n\ngo 1.26\n\ngodebug panicnil=1\n")
	p.write("main.go", counter("", "tagged + len(linked) + debugged"))
	p.write("small.go", "//go:build !large\n\npackage main\n\nconst tagged = 0\n")
	p.write("large.go", "//go:build large\n\npackage main\n\nconst tagged = 100\n")
	p.write("vars.go", `package main

var linked, debugged = "", 0

func init() {
	defer func() {
		if recover() == nil {
			debugged = 30
		}
	}()
	panic(nil)
}
`)
	p.run(0, "mcheck check .").says("133 states")
}

func TestAModelMayCallC(t *testing.T) {
	tooltest.Path(t, "cc")
	p := compiling(t).with("GOOS=windows", "CC=x86_64-w64-mingw32-gcc", "CGO_ENABLED=1")
	p.write("main.go", counter("", "limit()"))
	// The guard changes a variable of C's, which the manual lists as missed.
	p.write("limit.go", "package main\n\n// static int calls;\n// static int limit(void) { calls++; return 6; }\nimport \"C\"\n\n"+
		"func limit() int { return int(C.limit()) }\n")
	p.run(0, "mcheck check .").says("7 states")
	p.with("CGO_ENABLED=0").run(2, "mcheck check .").says("cgo is off")
	p.write("go.mod", "module theirs\n\ngo 1.21\n")
	p.write("more.c", "int more;\n")
	p.run(2, "mcheck check .").says("before 1.22")
}

func TestADirectoryMeansWhatItsFileDoesUnderAnOldGoMod(t *testing.T) {
	p := compiling(t)
	p.write("go.mod", "module ex\ngo 1.21\n")
	p.write("proto/p.go", "package proto\nconst Name = \"t\"\n")
	p.write("model/main.go", `package main

import (
	"ex/proto"
	"fmt"
	"mcheck"
	"mcheck/checker"
	"mcheck/properties"
)

func build(*checker.Settings) checker.Checkable {
	sys := checker.New([2]bool{})
	for _, i := range []int{0, 1} {
		sys.Action("enter", checker.Optional, nil, func(in *[2]bool) { in[i] = true }).By(fmt.Sprint(proto.Name, i))
	}
	sys.Require(properties.Invariant("mutex", func(in *[2]bool) bool { return !in[0] || !in[1] }))
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "m", Build: build}) }
`)
	for _, target := range []string{"./model", "model/main.go"} {
		p.compiled(target).always(1, "check", "after 2 steps")
	}
}

func TestVendoredModulesAreUsedButNotAVendoredLibrary(t *testing.T) {
	const modules = "# example.com/sizes v1.0.0\n## explicit; go 1.22\nexample.com/sizes\n" +
		"# example.com/unused v1.0.0\n## explicit\n" +
		"# mcheck v0.0.0 => ./third_party/mcheck\n## explicit; go 1.26.0\nmcheck\n# mcheck => ./third_party/mcheck\n"
	p := compiling(t)
	p.write("app/go.mod", "module app\n\ngo 1.26.0\n\nrequire (\nexample.com/sizes v1.0.0\nexample.com/unused v1.0.0\nmcheck v0.0.0\n)\n\n"+
		"replace mcheck => ./third_party/mcheck\n")
	p.write("app/main.go", counter(`"example.com/sizes"`, "sizes.Small"))
	p.write("app/vendor/modules.txt", modules)
	p.write("app/vendor/example.com/sizes/sizes.go", "package sizes\n\nconst Small = 4\n")
	p.write("app/vendor/mcheck/main.go", "package mcheck // of another version\n")
	p.run(0, "mcheck check app").says("5 states")

	p.write("go.work", "go 1.26.0\n\nuse ./app\n")
	p.write("vendor/modules.txt", "## workspace\n"+modules)
	p.write("vendor/example.com/sizes/sizes.go", strings.Replace(p.read("app/vendor/example.com/sizes/sizes.go"), "4", "8", 1))
	p.run(0, "mcheck check app").says("9 states")

	// A replacement's directory may be missing, as in a container that was given only the vendored copy.
	p.write("go.work", p.read("go.work")+"\nreplace example.com/sizes => ./sizes\n")
	p.write("vendor/modules.txt", strings.Replace(p.read("vendor/modules.txt"), "sizes v1.0.0", "sizes v1.0.0 => ./sizes", 1))
	p.run(0, "mcheck check app").says("9 states")
	p.write("sizes/go.mod", "module example.com/sizes\n")
	p.write("sizes/sizes.go", "package sizes\n\nconst Small = missing\n")
	p.run(2, "mcheck check app").says("undefined: missing")
}
