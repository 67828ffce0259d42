package machine

import "golang.org/x/sys/unix"

// freeMemory takes three quarters of all memory, since macOS counts little of it as free.
func freeMemory() int64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return int64(total) / 4 * 3
}
