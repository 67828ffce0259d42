package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{
		"é\nb\n", "é\r\nb\r\n", "é\rb\r", "\xef\xbb\xbfé\nb\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		if got, err := Text(strings.NewReader(saved), 100); got != "é\nb\n" || err != nil {
			t.Errorf("%q reads as %q, %v", saved, got, err)
		}
	}
}

func TestTextHasALimit(t *testing.T) {
	full := strings.Repeat("x", 1<<20)
	if got, err := Text(strings.NewReader(full), 1<<20); got != full || err != nil {
		t.Errorf("at the limit: %d bytes, %v", len(got), err)
	}
	if _, err := Text(strings.NewReader(full+"x"), 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestErrorsNameTheFileOnce(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "nowhere", "file")
	read := func(path string) error {
		_, err := ReadText(path, 100)
		return err
	}
	for _, path := range []string{dir, missing} {
		for _, err := range []error{read(path), Writable(path), Write(path, writing("x", nil))} {
			if err == nil || strings.Count(err.Error(), dir) != 1 || errors.Is(err, fs.ErrNotExist) != (path == missing) {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func writing(text string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, then)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteIsWholeOrNothing(t *testing.T) {
	dir := t.TempDir()
	path, broken := filepath.Join(dir, "out"), errors.New("broken")
	must(t, Write(path, writing("old", nil)))
	must(t, Writable(path))
	must(t, Writable(path+"2"))
	if err := Write(path, writing(strings.Repeat("new", 1<<16), broken)); !errors.Is(err, broken) {
		t.Errorf("the error is %v", err)
	}
	entries, _ := os.ReadDir(dir)
	if got, _ := ReadText(path, 100); got != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, among %v", got, entries)
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink(target, link))
	must(t, Write(link, writing("new", nil)))
	info, err := os.Stat(target)
	must(t, err)
	if got, _ := ReadText(target, 100); got != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the target holds %q, with mode %v", got, info.Mode())
	}
}
