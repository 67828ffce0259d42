//go:build !amd64 && !arm64

package store

import (
	"runtime"
	"unsafe"
)

// prefetch touches each bucket. The loads are independent, so their misses overlap.
func prefetch(buckets []unsafe.Pointer, _ uintptr) {
	var sum byte
	for _, bucket := range buckets {
		sum += *(*byte)(bucket)
	}
	runtime.KeepAlive(sum)
}
