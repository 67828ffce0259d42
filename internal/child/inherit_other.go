//go:build !windows

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Inherit passes files on to a command, and returns their descriptors there.
func Inherit(cmd *exec.Cmd, files []*os.File) (handles []uintptr, err error) {
	cmd.ExtraFiles = files
	for i := range files {
		handles = append(handles, uintptr(3+i))
	}
	return handles, nil
}

// inherited opens a file that Inherit passed on, and keeps it from this process's children.
func inherited(handle uintptr, name string) *os.File {
	syscall.CloseOnExec(int(handle))
	return os.NewFile(handle, name)
}
