package usermodel_test

import (
	"os"
	"syscall"
)

func peakKiB(ended *os.ProcessState) int64 { return int64(ended.SysUsage().(*syscall.Rusage).Maxrss) } //nolint:unconvert // it has 32 bits on some machines
