package usermodel_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	const sources = `{{$dir := .ImportPath}}{{range .GoFiles}}{{$dir}}/{{.}} {{end}}{{range .SFiles}}{{$dir}}/{{.}} {{end}}{{range .EmbedFiles}}{{$dir}}/{{.}} {{end}}`
	used := strings.Fields(p.try("go", "list", "-deps", "-f", sources, "mcheck", "mcheck/checker/mutex", "mcheck/checker/process", "mcheck/models/...", "mcheck/properties/...", "tool").stdout)
	if !slices.Contains(used, "mcheck/models/exclusion/ricart_agrawala.go") {
		t.Error("the library lacks the catalogue, which the manual's tests import")
	}
	excused := regexp.MustCompile(`^mcheck/(LICENSE|go\.mod|go\.sum)$|_(other|unix|linux|darwin|windows|amd64|arm64)\.(go|s)$|/prefetch\.go$`)
	_ = fs.WalkDir(os.DirFS(filepath.Join(p.dir, "third_party")), "mcheck", func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() && !slices.Contains(used, path) && !excused.MatchString(path) {
			t.Errorf("the library has %s, which no model or test compiles (%v)", path, err)
		}
		return nil
	})
	if goMod := p.read("go.mod"); regexp.MustCompile(`gonum|chromedp|rapid`).MatchString(goMod) {
		t.Errorf("go.mod requires too much:\n%s", goMod)
	}
}

func TestANewModuleInAWorkspaceIsToBeListed(t *testing.T) {
	p := newPlace(t).with("GOWORK=")
	p.write("go.work", "go 1.26.0\n\nuse ./app\nuse ./listed\n")
	p.write("app/go.mod", published)
	p.run(0, "mcheck new lock").says("go work use lock")
	if o := p.run(0, "mcheck new listed"); strings.Contains(o.stdout, "workspace") {
		t.Errorf("needless advice from %s", o)
	}
	p.run(0, "mcheck add app").says("go work use " + filepath.Join("app", "model"))
}
