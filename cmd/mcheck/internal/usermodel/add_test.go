package usermodel_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const published = "module example.com/theirs/v2 // mine\n\ngo 1.22\n"

func TestAddLeavesAModuleInstallable(t *testing.T) {
	p := compiling(t)
	goMod := published + "\nrequire example.com/sizes v1.0.0\n\nreplace example.com/sizes => ./sizes\n"
	p.write("go.mod", goMod)
	p.write("sizes/go.mod", "module example.com/sizes\n")
	p.write("sizes/sizes.go", "package sizes\n\nconst Small = 4\n")
	p.write("internal/n/n.go", "package n\n\nimport \"example.com/sizes\"\n\nconst Limit = sizes.Small\n")
	p.run(0, "mcheck new first.go").says("editor", "mcheck add")
	p.run(0, "mcheck add internal").says("go test -C model")
	p.run(2, "mcheck add").says("already exists")
	p.write("model/main.go", counter(`limits "example.com/theirs/v2/internal/n"`, "limits.Limit"))
	p.run(0, "mcheck check model").says("5 states")
	for _, from := range []string{".", "model"} { // the way to update it
		if err := os.RemoveAll(filepath.Join(p.dir, "third_party")); err != nil {
			t.Fatal(err)
		}
		p.in(from).run(0, "mcheck add")
		p.run(0, "go list -C model -deps .").says("mcheck/checker\n", "example.com/sizes\n")
	}
	if got := p.read("go.mod"); got != goMod {
		t.Errorf("go.mod has become:\n%s", got)
	}
}

func TestAddTakesNoPackageFromAModule(t *testing.T) {
	p := newPlace(t)
	p.write("go.mod", published)
	p.write("model/user.go", "package model\n")
	p.run(2, "mcheck add").says("not a model", "--models")
	p.run(2, "mcheck add --models ../specs").says("from the module's root")
	p.run(0, "mcheck add --models specs/all")
	p.run(0, "mcheck new specs/all/main.go")
	p.run(0, "go list -C specs/all -deps .").says("mcheck/checker/process\n")
}

func TestAddUpdatesAModuleThatRequiresTheLibraryItself(t *testing.T) {
	p := newPlace(t)
	p.write("go.mod", published+"\nrequire (\n\tgithub.com/spf13/pflag v1.0.0\n\tmcheck v0.0.0\n)\n\nreplace mcheck => ./third_party/mcheck\n")
	p.run(0, "mcheck add")
	p.run(0, "mcheck new model/main.go")
	p.run(0, "go list -deps ./model").says("mcheck/checker/process\n")
	if goMod := p.read("go.mod"); !strings.Contains(goMod, "// mine") {
		t.Errorf("go.mod has lost its comment:\n%s", goMod)
	}
}

func TestALoneFileGetsAModuleWithOnlyWhatItCanUse(t *testing.T) {
	p := newPlace(t)
	p.run(0, "mcheck new mine.go").says("editor", "mcheck add .")
	p.run(0, "mcheck add .")
	p.run(0, "go list -deps mine.go").says("mcheck/checker/process\n")
	if o := p.run(0, "mcheck new other.go"); strings.Contains(o.stdout, "editor") {
		t.Errorf("needless advice from %s", o)
	}
	unwanted := regexp.MustCompile(`_test\.go$|testdata|/cmd/|/reference|/sample$|/source\.go$`)
	_ = fs.WalkDir(os.DirFS(p.dir), "third_party", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || unwanted.MatchString(path) {
			t.Errorf("the library has %s (%v)", path, err)
		}
		return nil
	})
	if goMod := p.read("go.mod"); regexp.MustCompile(`gonum|chromedp|rapid`).MatchString(goMod) {
		t.Errorf("go.mod requires too much:\n%s", goMod)
	}
}

func TestAModelLinksOnlyWhatItNeeds(t *testing.T) {
	p := newPlace(t)
	p.dir = "."
	o := p.run(0, "go list -deps -tags=mcheck_lean,netgo mcheck")
	o.says("mcheck/checker\n")
	if found := regexp.MustCompile(`(?m)^(net/http|runtime/cgo|go/|gonum|golang.org/x/tools|mcheck/cmd|.*toml).*`).FindAllString(o.stdout, -1); found != nil {
		t.Errorf("every model compiles %q", found)
	}
}
