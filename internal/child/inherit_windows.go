package child

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// Inherit passes files on to a command, and returns their handles there.
func Inherit(cmd *exec.Cmd, files []*os.File) (handles []uintptr, err error) {
	attr := &syscall.SysProcAttr{}
	for _, f := range files {
		h := syscall.Handle(f.Fd())
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
		handles = append(handles, uintptr(h))
		if !slices.Contains(attr.AdditionalInheritedHandles, h) {
			attr.AdditionalInheritedHandles = append(attr.AdditionalInheritedHandles, h)
		}
	}
	cmd.SysProcAttr = attr
	return handles, nil
}

// inherited opens a file that Inherit passed on.
func inherited(handle uintptr, name string) *os.File { return os.NewFile(handle, name) }
