package search

import (
	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/mem"
)

// column is a growing array that a checkpoint keeps in a file of its own. Once
// saved, its items can be dropped from memory and still be read.
type column[T mem.Item] struct {
	mem.Vector[T]
	file           *checkpoint.File
	saved, dropped int // counts of items from the start; Items holds those after dropped
}

// anyColumn is what a checkpoint needs of a column.
type anyColumn interface {
	attach(*checkpoint.File)
	save()
	load()
	drop()
	Bytes() int64
	Close()
}

func (c *column[T]) len() int { return c.dropped + len(c.Items) }

// slice returns the items from start to end, which were all dropped or all not.
func (c *column[T]) slice(start, end int) []T {
	if start >= c.dropped {
		return c.Items[start-c.dropped : end-c.dropped]
	}
	items := make([]T, end-start)
	c.file.Read(mem.Raw(items), int64(start*mem.Width[T]()))
	return items
}

func (c *column[T]) at(i int) T { return c.slice(i, i+1)[0] }

// attach gives an empty column a file, whose items count as dropped.
func (c *column[T]) attach(f *checkpoint.File) {
	c.file, c.saved = f, int(f.Len())/mem.Width[T]()
	c.dropped = c.saved
}

func (c *column[T]) save() {
	c.file.Append(mem.Raw(c.Items[c.saved-c.dropped:]))
	c.saved = c.len()
}

// load brings back a column that is all dropped.
func (c *column[T]) load() {
	c.file.Read(mem.Raw(c.Extend(c.dropped)), 0)
	c.dropped = 0
}

func (c *column[T]) drop() {
	c.save()
	c.Close()
	c.dropped = c.saved
}

func bytesOf(columns []anyColumn) (total int64) {
	for _, c := range columns {
		total += c.Bytes()
	}
	return total
}

func closeAll(columns []anyColumn) {
	for _, c := range columns {
		c.Close()
	}
}
