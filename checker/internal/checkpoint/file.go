package checkpoint

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"mcheck/internal/base/files"
)

// extent is the part of a file that counts.
type extent struct {
	Size int64  `json:"size"`
	Sum  uint32 `json:"sum"`
}

func (e extent) verify(ctx context.Context, path string) error {
	if e.Size == 0 {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return errors.New("cannot be read: " + files.Cause(err).Error())
	}
	defer f.Close()
	sum, buffer := crc32.New(castagnoli()), make([]byte, min(e.Size, bufferSize))
	for left := e.Size; left > 0 && ctx.Err() == nil; left -= bufferSize {
		piece := buffer[:min(left, bufferSize)]
		if _, err := io.ReadFull(f, piece); err != nil {
			return errors.New("is cut short")
		}
		sum.Write(piece)
	}
	if sum.Sum32() != e.Sum {
		return errors.New("fails its checksum")
	}
	return nil
}

// File is a file that only grows.
type File struct {
	extent
	file    *os.File
	pending []byte // the end of it, not yet written
	dirty   bool
}

const bufferSize = 1 << 18

// openFile drops whatever was written after the last checkpoint.
func openFile(path string, saved extent) (*File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := f.Truncate(saved.Size); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &File{extent: saved, file: f}, nil
}

// Len returns the file's length.
func (f *File) Len() int64 { return f.Size + int64(len(f.pending)) }

// Append adds bytes.
func (f *File) Append(data []byte) {
	if len(f.pending)+len(data) > bufferSize {
		f.flush()
	}
	if len(data) > bufferSize {
		f.write(data)
	} else {
		f.pending = append(f.pending, data...)
	}
}

func (f *File) flush() {
	f.write(f.pending)
	f.pending = f.pending[:0]
}

func (f *File) write(data []byte) {
	if len(data) > 0 {
		_, err := f.file.WriteAt(data, f.Size)
		must(err)
		f.Size, f.Sum, f.dirty = f.Size+int64(len(data)), crc32.Update(f.Sum, castagnoli(), data), true
	}
}

func (f *File) sync() {
	f.flush()
	if f.dirty {
		must(f.file.Sync())
		f.dirty = false
	}
}

// Read fills data from an offset. Calls may run at once, but not beside an Append.
func (f *File) Read(data []byte, offset int64) {
	written := min(int64(len(data)), max(0, f.Size-offset))
	if written > 0 {
		_, err := f.file.ReadAt(data[:written], offset)
		must(err)
	}
	if rest := data[written:]; len(rest) > 0 {
		copy(rest, f.pending[offset+written-f.Size:][:len(rest)])
	}
}
