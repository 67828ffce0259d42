package machine

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func freeMemory() int64 {
	var status struct {
		length, load     uint32
		total, available uint64
		_                [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return int64(status.available)
}
