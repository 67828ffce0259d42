// Package files reads the text files that users give and writes the ones they ask for.
package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is in the error for a text past its limit.
var ErrTooLarge = errors.New("larger than the limit")

// Text reads r as text, without its byte-order mark and with LF line endings.
// It refuses more than limit bytes.
func Text(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return "", Cause(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// ReadText is Text for a named file.
func ReadText(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, Cause(err))
	}
	text, err := Text(f, limit)
	err = errors.Join(err, f.Close())
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}

// Write replaces the file at path with what write produces, whole or not at
// all. A device or a pipe is written in place.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// Writable reports, without leaving anything behind, why Write would fail.
func Writable(path string) error {
	if isSpecial(path) {
		return nil
	}
	f, _, err := createBeside(path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// Cause strips the operation and path from a file error, for a message that
// names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func replace(path string, write func(io.Writer) error) error {
	if isSpecial(path) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(f, write), f.Close())
	}
	f, target, err := createBeside(path)
	if err != nil {
		return err
	}
	err = errors.Join(fill(f, write), f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), target)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

func fill(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// createBeside opens a temporary file next to the file that path leads to.
func createBeside(path string) (f *os.File, target string, err error) {
	target, mode := path, fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return nil, "", errors.New("it is a directory")
		}
		target, err = filepath.EvalSymlinks(path)
		if err != nil {
			return nil, "", err
		}
		mode = info.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".mcheck-%016x.tmp", rand.Uint64()))
	f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return f, target, err
}

// FromHere shortens the path of a file under the working directory.
func FromHere(path string) string {
	here, _ := os.Getwd()
	if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}
