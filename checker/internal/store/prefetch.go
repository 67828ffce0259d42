//go:build amd64 || arm64

package store

import "unsafe"

// prefetch starts to load each bucket, and the tags of the one after it.
//
//go:noescape
func prefetch(buckets []unsafe.Pointer, size uintptr)
