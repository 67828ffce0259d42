package scaffold_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/scaffold"
	"mcheck/internal/tooltest"
	"mcheck/models"
	"mcheck/models/locks"
)

// catalogue returns the source of the catalogue alone.
func catalogue(t *testing.T) fstest.MapFS {
	source, root := fstest.MapFS{}, os.DirFS("../../../..")
	if err := fs.WalkDir(root, "models", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			source[path] = &fstest.MapFile{}
			source[path].Data, err = fs.ReadFile(root, path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return source
}

func extracted(t *testing.T, source fs.FS, model string) string {
	start, err := scaffold.From(source, model)
	if err != nil {
		t.Fatal(err)
	}
	text, err := start.Source("my-" + model)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// buildAll compiles the copy of every model into one program. An overlay puts
// them in this module, so that the library need not be compiled again.
func buildAll(t *testing.T) (program string) {
	root, _ := filepath.Abs("../../../..")
	dir, source, overlay := t.TempDir(), catalogue(t), map[string]string{}
	add := func(name, text string) {
		path := filepath.Join(dir, name+".go")
		overlay[filepath.Join(root, "copies", name, "model.go")] = path
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var imports, variables string
	for _, m := range models.All() {
		text, name := extracted(t, source, m.Name), strings.ReplaceAll(m.Name, "-", "_")
		if regexp.MustCompile(`"mcheck/(.*/)?internal/`).MatchString(text) {
			t.Errorf("%s imports an internal package, which a user's copy could not", m.Name)
		}
		if n := strings.Count(text, "checker.Model{"); n != 1 {
			t.Errorf("the copy of %s has %d models", m.Name, n)
		}
		add(name, strings.Replace(text, "\npackage main\n", "\npackage "+name+"\n", 1))
		imports += fmt.Sprintf("import %q\n", "mcheck/copies/"+name)
		variables += name + "." + regexp.MustCompile(`mcheck.Main\((\w+)\)`).FindStringSubmatch(text)[1] + ","
	}
	add("all", fmt.Sprintf("package main\nimport \"mcheck\"\n%sfunc main() { mcheck.Main(%s) }\n", imports, variables))
	data, _ := json.Marshal(map[string]map[string]string{"Replace": overlay})
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), data, 0o666); err != nil {
		t.Fatal(err)
	}
	program = filepath.Join(dir, "all.exe")
	tooltest.Run(t, root, "go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program,
		"-buildvcs=false", "-ldflags=-s", "-gcflags=mcheck/copies/...=-N -l", "./copies/all")
	return program
}

func TestEveryModelKeepsItsVerdicts(t *testing.T) {
	const maxStates = 5000
	program := buildAll(t)
	for _, m := range models.All() {
		in, err := m.Configure(nil)
		if err != nil {
			t.Fatal(err)
		}
		want, err := in.Check(t.Context(), checker.Options{MaxStates: maxStates})
		if err != nil {
			t.Fatal(err)
		}
		type judgement struct {
			Name    string
			Verdict checker.Verdict
		}
		var got struct {
			States     int
			Properties []judgement
		}
		out, _ := exec.Command(program, "check", "my-"+m.Name, "--json", "--max-states", fmt.Sprint(maxStates)).Output()
		if err := json.Unmarshal(out, &got); err != nil {
			t.Fatalf("%s: %v", m.Name, err)
		}
		same := slices.EqualFunc(got.Properties, want.Properties, func(a judgement, b checker.Judgement) bool { return a == judgement{b.Name, b.Verdict} })
		if !same || got.States != want.States {
			t.Errorf("the copy of %s gives %v; the model has %d states and %v", m.Name, got, want.States, want.Properties)
		}
	}
}

func TestCopyHasWhatTheModelNeedsAndNoMore(t *testing.T) {
	source := fstest.MapFS{
		"models/p/a.go": {Data: []byte(`package p
import ("fmt"; "os"; "mcheck/checker")
// A is first.
var A = checker.Model{Name: "a", Hint: os.Args[1], Build: build}
var B = checker.Model{Name: "b", Doc: os.Args[0]}
func build() { unused := map[colour]int{red: 1}; fmt.Print(unused, box[int]{B: 1}.B) }
`)},
		"models/p/b.go": {Data: []byte(`package p
import str "strings"
type colour int // of a light
const (green colour = iota; red)
// String shouts.
func (c colour) String() string { return str.ToUpper("x") }
type box[T any] struct{ B T }
func (b *box[T]) open() {}
func unused() {}
`)},
	}
	text := extracted(t, source, "a")
	for _, want := range []string{`Name: "my-a"`, "// A is first.", "// of a light", "green", "// String shouts.", `str "strings"`, "open()"} {
		if !strings.Contains(text, want) {
			t.Errorf("the copy lacks %s:\n%s", want, text)
		}
	}
	for _, unwanted := range []string{"func unused", `"os"`, "var B", "Hint"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("the copy has %s:\n%s", unwanted, text)
		}
	}
}

func TestFingerprintFollowsTheModelsOwnCode(t *testing.T) {
	before := scaffold.Fingerprint(catalogue(t), locks.Peterson)
	for _, c := range []struct {
		file, old, new string
		changes        bool
	}{
		{"peterson.go", "other := 1 - me", "other := me", true},
		{"peterson.go", "// line is where", "// line says where", false},
		{"lease_lock.go", "me.Token++", "me.Token--", false},
	} {
		source := catalogue(t)
		file := source["models/locks/"+c.file]
		if !strings.Contains(string(file.Data), c.old) {
			t.Fatalf("%s no longer has %q", c.file, c.old)
		}
		file.Data = []byte(strings.Replace(string(file.Data), c.old, c.new, 1))
		if after := scaffold.Fingerprint(source, locks.Peterson); after == "" || (after != before) != c.changes {
			t.Errorf("with %q the fingerprint goes from %q to %q", c.new, before, after)
		}
	}
}
