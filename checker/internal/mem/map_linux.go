package mem

import "golang.org/x/sys/unix"

const offHeap = true

func reserve(size int) []byte {
	return checked(unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE))
}

func enlarge(block []byte, size int) []byte {
	if block == nil {
		return reserve(size)
	}
	if size > 2*HugePage {
		size = (size + HugePage - 1) &^ (HugePage - 1) // so that the kernel aligns it for huge pages
	}
	return checked(unix.Mremap(block, size, unix.MREMAP_MAYMOVE))
}

func checked(block []byte, err error) []byte {
	if err != nil {
		panic(Exhausted{})
	}
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // spares random accesses most of their TLB misses
	return block
}

func release(block []byte) { _ = unix.Munmap(block) }
