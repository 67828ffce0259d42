// Package mem provides flat memory that the collector neither scans nor counts,
// and says how much memory there is.
package mem

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"mcheck/internal/base/machine"
)

// PageSize is the size of a Page in bytes.
const PageSize = 1 << 14

// Page is the unit that a Pool lends.
type Page [PageSize / 8]uint64

// Account counts the bytes that some pools and vectors hold outside Go's heap.
type Account struct{ bytes atomic.Int64 }

// Bytes returns the count.
func (a *Account) Bytes() int64 { return a.bytes.Load() }

func (a *Account) add(bytes int64) {
	if a != nil && offHeap {
		a.bytes.Add(bytes)
	}
}

// Pool lends pages. Tables and queues hand pages back and forth through it, so
// that growing touches fresh memory only once.
type Pool struct {
	Account *Account // or nil

	mu     sync.Mutex
	blocks [][]byte
	fresh  []byte
	free   []*Page
	taken  atomic.Int64
}

// Get returns a page of zeros.
func (p *Pool) Get() *Page {
	page, used := p.take()
	if used {
		clear(page[:])
	}
	return page
}

// GetDirty returns a page that may hold anything.
func (p *Pool) GetDirty() *Page {
	page, _ := p.take()
	return page
}

func (p *Pool) take() (page *Page, used bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.free); n > 0 {
		page, p.free = p.free[n-1], p.free[:n-1]
		return page, true
	}
	return (*Page)(unsafe.Pointer(&p.carve(PageSize)[0])), false
}

// carve takes up to size bytes that were never touched.
func (p *Pool) carve(size int) []byte {
	if len(p.fresh) == 0 {
		// The first block is too small for huge pages, which a small model would pay to clear.
		p.fresh = reserve(1 << min(20+3*len(p.blocks), 26))
		p.blocks = append(p.blocks, p.fresh)
	}
	if over := len(p.fresh) % size; over != 0 {
		size = over
	}
	piece := p.fresh[:size]
	p.fresh = p.fresh[size:]
	p.taken.Add(int64(size))
	p.Account.add(int64(size))
	return piece
}

// HugePage is the unit in which the system provides a large pool's memory.
const HugePage = 2 << 20

// Stock has the system provide one more huge page now. That takes longer than a
// phase of the search, so workers do it all at once instead of waiting for each other.
func (p *Pool) Stock() {
	p.mu.Lock()
	piece := p.carve(HugePage)
	p.mu.Unlock()
	var pages []*Page
	for ; len(piece) > 0; piece = piece[PageSize:] {
		page := (*Page)(unsafe.Pointer(&piece[0]))
		page[0], pages = 0, append(pages, page)
	}
	p.Put(pages...)
}

// Put takes pages back.
func (p *Pool) Put(pages ...*Page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, pages...)
}

// Bytes returns how much the pool holds outside Go's heap.
func (p *Pool) Bytes() int64 {
	if !offHeap {
		return 0
	}
	return p.taken.Load()
}

// Idle returns how many of the pool's bytes are waiting to be lent again.
func (p *Pool) Idle() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return int64(len(p.free)) * PageSize
}

// Close returns the pool's memory to the system. No page may be used afterwards.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, block := range p.blocks {
		release(block)
	}
	p.blocks, p.fresh, p.free = nil, nil, nil
	p.Account.add(-p.taken.Swap(0))
}

// Item is what a Vector can hold.
type Item interface{ uint8 | uint32 | uint64 }

// Width returns the size of an item in bytes.
func Width[T Item]() int { return int(unsafe.Sizeof(T(0))) }

// Raw returns the memory of some items.
func Raw[T Item](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*Width[T]())
}

// Vector is a growing array of values without pointers. Where the system can,
// it grows without a copy, so that its peak is its size.
type Vector[T Item] struct {
	Items   []T
	Account *Account // or nil

	block   []byte
	counted int // bytes
}

// Extend adds n zero items and returns them. Earlier slices of Items go stale.
func (v *Vector[T]) Extend(n int) []T {
	const size = 1 << 16
	old, width := len(v.Items), Width[T]()
	need := (old + n) * width
	if need > v.counted {
		more := (need - v.counted + size - 1) &^ (size - 1)
		v.Account.add(int64(more))
		v.counted += more
	}
	if need > len(v.block) {
		v.block = enlarge(v.block, (need+need/4+size)&^(size-1))
		v.Items = unsafe.Slice((*T)(unsafe.Pointer(&v.block[0])), len(v.block)/width)
	}
	v.Items = v.Items[:old+n]
	return v.Items[old:]
}

// Append adds items.
func (v *Vector[T]) Append(items ...T) { copy(v.Extend(len(items)), items) }

// Bytes returns the size of the items.
func (v *Vector[T]) Bytes() int64 { return int64(len(v.Items) * Width[T]()) }

// Close empties the vector and returns its memory.
func (v *Vector[T]) Close() {
	if v.block != nil {
		release(v.block)
	}
	v.Account.add(-int64(v.counted))
	*v = Vector[T]{Account: v.Account}
}

// Exhausted is the panic when the system refuses memory.
type Exhausted struct{}

// EngineSignal marks it as no fault of the model's.
func (Exhausted) EngineSignal() {}

// Program returns the bytes that the program holds apart from pools and vectors.
func Program() int64 {
	const code = 14 << 20 // which no counter sees
	return code + Heap()
}

// Heap returns the bytes that Go's runtime holds.
func Heap() int64 { return machine.Held() }
