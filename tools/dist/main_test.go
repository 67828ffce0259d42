package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcheck/internal/tooltest"
)

var entries = []entry{{"mcheck", 0o755, []byte("program")}, {"docs/tutorial.md", 0o644, []byte("page")}}

func TestTarUnpacksToAProgram(t *testing.T) {
	name, data, err := archive("linux", "arm64", entries)
	dir := t.TempDir()
	if err != nil || os.WriteFile(filepath.Join(dir, name), data, 0o666) != nil {
		t.Fatal(name, err)
	}
	tooltest.Run(t, dir, tooltest.Path(t, "tar"), "xzf", "mcheck-linux-arm64.tar.gz")
	info, err := os.Stat(filepath.Join(dir, "mcheck-linux-arm64", "mcheck"))
	if err != nil || info.Size() != 7 || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		t.Errorf("the program is %+v (%v)", info, err)
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	name, data, err := archive("windows", "amd64", entries)
	if err != nil || name != "mcheck-windows-amd64.zip" {
		t.Fatal(name, err)
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if page, err := fs.ReadFile(z, "mcheck-windows-amd64/docs/tutorial.md"); string(page) != "page" {
		t.Errorf("the page is %q (%v)", page, err)
	}
}

func TestThePackedManualHasAllThatItLinksTo(t *testing.T) {
	t.Chdir("../..")
	packed, err := readDocuments()
	if err != nil {
		t.Fatal(err)
	}
	links := 0
	for _, page := range packed {
		for _, link := range regexp.MustCompile(`\]\(([\w.-]*[./][\w./-]+)[#)]`).FindAllSubmatch(page.data, -1) {
			links++
			target := path.Join(path.Dir(page.name), string(link[1]))
			if !slices.ContainsFunc(packed, func(e entry) bool { return strings.HasPrefix(e.name+"/", target+"/") }) {
				t.Errorf("%s links to %s, which is not packed", page.name, target)
			}
		}
	}
	if links == 0 {
		t.Error("no page has a link")
	}
}
