//go:build !linux

package mem

const offHeap = false

func reserve(size int) []byte { return make([]byte, min(size, 8<<20)) }

func enlarge(block []byte, size int) []byte {
	larger := make([]byte, size)
	copy(larger, block)
	return larger
}

func release([]byte) {}
