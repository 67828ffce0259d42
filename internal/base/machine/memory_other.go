//go:build !linux && !darwin && !windows

package machine

func freeMemory() int64 { return 0 }
