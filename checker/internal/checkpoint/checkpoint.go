// Package checkpoint keeps a search's progress in a directory.
//
// The data files only grow. A manifest says how much of each counts, with its
// checksum, and is replaced in one step once that much is safely on disk. So a
// crash or a full disk at any moment leaves the last checkpoint whole.
package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
)

// Version is that of the format, which includes how states are encoded, packed,
// hashed and ordered.
const Version = 2

const (
	prefix       = "checkpoint."
	manifestName = prefix + "json"
	maxManifest  = 1 << 30
)

type manifest struct {
	Version int             `json:"version"`
	Sum     uint32          `json:"sum"`
	Body    json.RawMessage `json:"body"`
}

type body[S any] struct {
	Facts []Fact            `json:"facts"`
	Files map[string]extent `json:"files"`
	State *S                `json:"state"`

	// A rank's part counts its saves, and keeps the one before: another rank may die without making the last.
	Saves    int      `json:"saves,omitempty"`
	Previous *body[S] `json:"previous,omitempty"`
}

// Dir is an open checkpoint, whose small state has type S. Its methods panic with a Failure.
type Dir[S any] struct {
	// State is what was last saved, or nil if the search is to begin.
	State *S
	// Restarted says that what was saved is of no use to this release, and has been dropped.
	Restarted bool
	// Scratch is a file for this run alone, and no part of the checkpoint.
	Scratch *File

	path    string
	lock    io.Closer
	subject Subject
	files   map[string]*File
	last    body[S]
}

// Failure is the panic when the disk fails.
type Failure struct{ Err error }

// EngineSignal marks it as no fault of the model's.
func (Failure) EngineSignal() {}

var (
	errLocked  = errors.New("another run is using it")
	castagnoli = func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }
)

// Open opens or begins the checkpoint in a directory. One that it refuses is left untouched.
// It fails soon after ctx ends.
func Open[S any](ctx context.Context, path string, subject Subject, names []string) (d *Dir[S], err error) {
	d = &Dir[S]{path: path, subject: subject, files: map[string]*File{}}
	err = os.MkdirAll(path, 0o777)
	if err == nil {
		d.lock, err = lock(path)
	}
	if err == nil {
		err = d.openOrClose(ctx, names)
	}
	if err != nil {
		return nil, d.refusal(files.Cause(err))
	}
	return d, nil
}

func (d *Dir[S]) openOrClose(ctx context.Context, names []string) error {
	opened := false
	defer func() {
		if !opened { // Subject.Saves may panic
			d.Close()
		}
	}()
	err := d.open(ctx, names)
	opened = err == nil
	return err
}

func (d *Dir[S]) refusal(cause error) error {
	return fmt.Errorf("cannot use the checkpoint in %s: %w", words.Safe(d.path), cause)
}

// Changed returns the error for a checkpoint whose facts agree with the search's, but whose states do not.
func (d *Dir[S]) Changed() error {
	return d.refusal(errors.New("the model has other states, steps or answers now, as when Build reads a file or a variable that has changed; " + advice))
}

func (d *Dir[S]) open(ctx context.Context, names []string) error {
	saved, version, err := d.read()
	missing := errors.Is(err, fs.ErrNotExist)
	if err == nil {
		err = compare(upgradeFacts(version, saved.Facts), d.subject.Facts)
	}
	if err == nil || missing {
		err = d.rewind(&saved)
	}
	if err == nil && missing {
		version = Version
		saved, err = d.begin(names)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := saved.Files[name].verify(ctx, d.pathOf(name)); err != nil {
			return damaged(prefix + name + " " + err.Error())
		}
	}
	if err := d.upgrade(version, &saved); err != nil {
		return err
	}
	for _, name := range names {
		d.files[name], err = openFile(d.pathOf(name), saved.Files[name])
		if err != nil {
			delete(d.files, name)
			return err
		}
	}
	d.State, d.last = saved.State, saved
	d.Scratch, err = openFile(d.pathOf("scratch"), extent{})
	if err != nil {
		return err
	}
	return syncDir(d.path) // before a manifest counts on the files
}

// rewind takes a rank's part back to the last save that all ranks have made.
func (d *Dir[S]) rewind(saved *body[S]) error {
	if d.subject.Saves == nil {
		return nil
	}
	saves := d.subject.Saves(saved.Saves)
	least := slices.Min(saves)
	switch {
	case slices.Max(saves) > least+1, saved.Saves > least && saved.Previous == nil:
		return fmt.Errorf("the part of rank %d is missing or out of date; give each rank the directory that it had, or %s", slices.Index(saves, least), advice)
	case saved.Saves > least:
		saved.Previous.Facts = saved.Facts
		*saved = *saved.Previous
		return d.write(*saved) // before the files are cut back
	}
	return nil
}

func (d *Dir[S]) pathOf(name string) string { return filepath.Join(d.path, prefix+name) }

func damaged(how string) error {
	return fmt.Errorf("it is damaged (%s); delete it or choose another directory", how)
}

// begin writes an empty checkpoint, before any data, so that data without a manifest is known to be damage.
func (d *Dir[S]) begin(names []string) (body[S], error) {
	for _, name := range names {
		if _, err := os.Lstat(d.pathOf(name)); err == nil {
			return body[S]{}, damaged(manifestName + " is missing")
		}
	}
	_ = syncDir(filepath.Dir(filepath.Clean(d.path))) // which may not be ours to read
	empty := body[S]{Facts: d.subject.Facts}
	return empty, d.write(empty)
}

func (d *Dir[S]) read() (saved body[S], version int, err error) {
	text, err := files.ReadText(filepath.Join(d.path, manifestName), maxManifest)
	if err != nil {
		return saved, 0, err
	}
	var m manifest
	switch err := json.Unmarshal([]byte(text), &m); {
	case m.Version > Version:
		return saved, 0, fmt.Errorf("it has format version %d, and this mcheck reads up to %d; use a newer one", m.Version, Version)
	case err != nil, m.Version < 1, m.Sum != crc32.Checksum(m.Body, castagnoli()), json.Unmarshal(m.Body, &saved) != nil:
		return saved, 0, damaged(manifestName + " fails its checksum")
	}
	return saved, m.Version, nil
}

func (d *Dir[S]) write(saved body[S]) error {
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	// The temporary file has a fixed name, so that kills cannot pile them up.
	temporary, err := os.Create(d.pathOf("next"))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(temporary, `{"version":%d,"sum":%d,"body":%s}`+"\n", Version, crc32.Checksum(data, castagnoli()), data)
	err = errors.Join(err, temporary.Sync(), temporary.Close())
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	if err := os.Rename(temporary.Name(), filepath.Join(d.path, manifestName)); err != nil {
		return err
	}
	return syncDir(d.path)
}

// File returns one of the data files.
func (d *Dir[S]) File(name string) *File { return d.files[name] }

// Save makes all that was appended, with this state, the checkpoint. The state must not change afterwards.
func (d *Dir[S]) Save(state *S) {
	extents := map[string]extent{}
	for name, f := range d.files {
		f.sync()
		extents[name] = f.extent
	}
	next := body[S]{Facts: d.subject.Facts, Files: extents, State: state}
	if d.subject.Saves != nil {
		next.Saves, next.Previous = d.last.Saves+1, &body[S]{Files: d.last.Files, State: d.last.State, Saves: d.last.Saves}
	}
	must(d.write(next))
	d.last = next
}

// Close lets another run use the directory.
func (d *Dir[S]) Close() {
	for _, f := range d.files {
		_ = f.file.Close() // what counts has been synced
	}
	if d.Scratch != nil {
		_ = d.Scratch.file.Close()
		_ = os.Remove(d.Scratch.file.Name())
	}
	_ = d.lock.Close()
}

func must(err error) {
	if err != nil {
		panic(Failure{files.Cause(err)})
	}
}
