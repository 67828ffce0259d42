//go:build !linux

package usermodel_test

import "os"

// peakKiB is measured only on Linux.
func peakKiB(*os.ProcessState) int64 { return 0 }
