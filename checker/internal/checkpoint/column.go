package checkpoint

import "mcheck/checker/internal/mem"

// Column is a growing array that a checkpoint keeps in a file of its own. Once
// saved, its items can be dropped from memory and still be read.
type Column[T mem.Item] struct {
	mem.Vector[T]
	file           *File
	saved, dropped int // counts of items from the start; Items holds those after dropped
}

// AnyColumn is a Column of any type of item.
type AnyColumn interface {
	Attach(*File)
	Save()
	Load()
	Drop()
	Bytes() int64
	Close()
}

// Len returns the number of items, dropped or not.
func (c *Column[T]) Len() int { return c.dropped + len(c.Items) }

// Slice returns the items from start to end, which were all dropped or all not.
func (c *Column[T]) Slice(start, end int) []T {
	if start >= c.dropped {
		return c.Items[start-c.dropped : end-c.dropped]
	}
	items := make([]T, end-start)
	c.file.Read(mem.Raw(items), int64(start*mem.Width[T]()))
	return items
}

// At returns one item.
func (c *Column[T]) At(i int) T { return c.Slice(i, i+1)[0] }

// Attach gives an empty column a file, whose items count as dropped.
func (c *Column[T]) Attach(f *File) {
	c.file, c.saved = f, int(f.Len())/mem.Width[T]()
	c.dropped = c.saved
}

// Save appends the new items to the file.
func (c *Column[T]) Save() {
	c.file.Append(mem.Raw(c.Items[c.saved-c.dropped:]))
	c.saved = c.Len()
}

// Load brings back a column that is all dropped.
func (c *Column[T]) Load() {
	c.file.Read(mem.Raw(c.Extend(c.dropped)), 0)
	c.dropped = 0
}

// Drop saves the items, and frees their memory.
func (c *Column[T]) Drop() {
	c.Save()
	c.Close()
	c.dropped = c.saved
}
