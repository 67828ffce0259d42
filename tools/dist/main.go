// Command dist builds the release archives, with a file of their checksums.
//
//	go run ./tools/dist [-o DIR] [OS/ARCH ...]
//
// Run it from the module's root. By default it builds Linux, macOS and Windows,
// each for amd64 and arm64, into dist.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the `directory` to write to")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = strings.Fields("linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64")
	}
	if err := run(*out, platforms); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	documents, err := readDocuments()
	if err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		goos, arch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("%q is not a platform such as linux/amd64", platform)
		}
		program, err := build(goos, arch)
		if err != nil {
			return fmt.Errorf("building for %s: %w", platform, err)
		}
		name, data, err := archive(goos, arch, append([]entry{program}, documents...))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o666)
		}
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o666)
}

// entry is a file in an archive.
type entry struct {
	name string
	mode os.FileMode
	data []byte
}

// readDocuments reads the manual, and all that it links to.
func readDocuments() (entries []entry, err error) {
	var paths []string
	for _, pattern := range []string{"*.md", "LICENSE", "mcheck.toml", "docs/*.*", "examples/*/*.*", "examples/*/*/*.go"} {
		matches, _ := filepath.Glob(filepath.FromSlash(pattern))
		paths = append(paths, matches...)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{filepath.ToSlash(path), 0o644, data})
	}
	return entries, nil
}

func build(goos, arch string) (entry, error) {
	dir, err := os.MkdirTemp("", "mcheck-dist")
	if err != nil {
		return entry{}, err
	}
	defer os.RemoveAll(dir)
	name := "mcheck"
	if goos == "windows" {
		name += ".exe"
	}
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(dir, name), "./cmd/mcheck")
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return entry{}, err
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	return entry{name, 0o755, data}, err
}

// archive packs the entries in a directory of the archive's own name.
func archive(goos, arch string, entries []entry) (name string, data []byte, err error) {
	dir, ending, write := "mcheck-"+goos+"-"+arch, ".tar.gz", writeTar
	if goos == "windows" {
		ending, write = ".zip", writeZip
	}
	var buffer bytes.Buffer
	err = write(&buffer, dir+"/", entries)
	return dir + ending, buffer.Bytes(), err
}

// stamp is every file's time, so that the same source gives the same archives.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func writeTar(w io.Writer, prefix string, entries []entry) error {
	zipped := gzip.NewWriter(w)
	t := tar.NewWriter(zipped)
	for _, e := range entries {
		if err := t.WriteHeader(&tar.Header{Name: prefix + e.name, Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: stamp}); err != nil {
			return err
		}
		if _, err := t.Write(e.data); err != nil {
			return err
		}
	}
	return errors.Join(t.Close(), zipped.Close())
}

func writeZip(w io.Writer, prefix string, entries []entry) error {
	z := zip.NewWriter(w)
	for _, e := range entries {
		header := &zip.FileHeader{Name: prefix + e.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(e.mode)
		file, err := z.CreateHeader(header)
		if err == nil {
			_, err = file.Write(e.data)
		}
		if err != nil {
			return err
		}
	}
	return z.Close()
}
