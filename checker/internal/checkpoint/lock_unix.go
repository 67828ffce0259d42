//go:build !windows

package checkpoint

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// lockFile is removed when it is closed.
type lockFile struct{ *os.File }

func (l lockFile) Close() error { return errors.Join(os.Remove(l.Name()), l.File.Close()) }

// lock takes the directory until it is closed or the process ends. It locks a
// file that is open for writing, since NFS shares no other lock between hosts.
func lock(path string) (io.Closer, error) {
	for {
		f, err := os.OpenFile(filepath.Join(path, prefix+"lock"), os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil && stillNamed(f) {
			return lockFile{f}, nil
		}
		_ = f.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, errLocked
		}
		if err != nil {
			return nil, err
		}
	}
}

// stillNamed reports whether a file has not been removed by the run that held it before.
func stillNamed(f *os.File) bool {
	opened, errOpened := f.Stat()
	named, errNamed := os.Stat(f.Name())
	return errOpened != nil || errNamed == nil && os.SameFile(opened, named)
}

// syncDir makes the names in a directory last through a power cut.
func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) { // some file systems cannot
		return err
	}
	return nil
}
