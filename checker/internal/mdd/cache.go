package mdd

import "mcheck/checker/internal/mem"

// block is an array of zeros that lies outside Go's heap if it is large.
type block[T mem.Item] struct {
	items  []T
	vector mem.Vector[T]
}

func newBlock[T mem.Item](size int, account *mem.Account) block[T] {
	if size < 1<<15 {
		return block[T]{items: make([]T, size)}
	}
	b := block[T]{vector: mem.Vector[T]{Account: account}}
	b.items = b.vector.Extend(size)
	return b
}

func (b *block[T]) close() {
	b.vector.Close()
	b.items = nil
}

// Cache remembers a function of a node and a number. An entry may be overwritten by another.
type Cache struct {
	forest  *Forest
	entries block[uint32] // three items each: the node, the number and the result
	size    int
	puts    int
}

const entryBytes = 12

func (c *Cache) entry(n Node, key uint32) *[3]uint32 {
	at := 3 * slotOf((uint64(n)<<32|uint64(key))*golden>>32, c.size)
	return (*[3]uint32)(c.entries.items[at : at+3])
}

// Find returns the result for a node that is not Empty.
func (c *Cache) Find(n Node, key uint32) (result uint32, ok bool) {
	e := c.entry(n, key)
	return e[2], e[0] == uint32(n) && e[1] == key
}

// Put sets the result for a node that is not Empty.
func (c *Cache) Put(n Node, key, result uint32) {
	*c.entry(n, key) = [3]uint32{uint32(n), key, result}
	c.puts++
	if 2*c.puts > c.size && int64(c.size)*entryBytes <= c.forest.cacheRoom {
		c.resize(2 * c.size)
	}
}

func (c *Cache) resize(size int) {
	old := c.entries
	c.forest.cacheRoom -= int64(size-c.size) * entryBytes
	c.entries, c.size = newBlock[uint32](3*size, c.forest.words.Account), size
	for rest := old.items; len(rest) > 0; rest = rest[3:] {
		if rest[0] != 0 {
			*c.entry(Node(rest[0]), rest[1]) = [3]uint32(rest)
		}
	}
	old.close()
}

// retain drops the entries that are not wanted.
func (c *Cache) retain(wanted func(n Node, key, result uint32) bool) {
	c.puts = 0
	for rest := c.entries.items; len(rest) > 0; rest = rest[3:] {
		switch {
		case rest[0] == 0:
		case wanted(Node(rest[0]), rest[1], rest[2]):
			c.puts++
		default:
			rest[0] = 0
		}
	}
}
