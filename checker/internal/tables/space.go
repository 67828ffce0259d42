// Package tables gives the parts of states numbers, packs those into keys, and
// remembers functions of them.
package tables

import (
	"encoding/binary"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/syncmap"
)

// Space is what gives keys their meaning in one search. All workers share it.
// Its numbers depend on timing, so they must never decide a result.
type Space struct {
	Layout Layout
	// Classes numbers Step.Class, and Failures numbers Step.Failed. Empty is 0 in both.
	Classes, Failures *Table
	// Labels is for the search to number the labels of its graph.
	Labels *Table
	// Memo is the layer's own, for what all of its expanders remember.
	Memo syncmap.Map

	tables syncmap.Map // int to *Table
}

// NewSpace returns an empty space.
func NewSpace() *Space {
	s := &Space{}
	s.Layout.publisher = new(publisher)
	s.Classes, s.Failures, s.Labels = s.Table(-1), s.Table(-2), s.Table(-3)
	s.Classes.Intern("")
	s.Failures.Intern("")
	return s
}

// Table returns the table that numbers the values of one field.
func (s *Space) Table(field int) *Table {
	t, ok := s.tables.Load(field)
	if !ok {
		t, _ = s.tables.LoadOrStore(field, &Table{publisher: s.Layout.publisher, number: field})
	}
	return t.(*Table)
}

// Tables returns every table so far.
func (s *Space) Tables() map[int]*Table {
	tables := map[int]*Table{}
	for number, t := range s.tables.Range {
		tables[number.(int)] = t.(*Table)
	}
	return tables
}

// Failure numbers a list of failed assertions.
func (s *Space) Failure(failed []int) int32 {
	if len(failed) == 0 {
		return 0
	}
	var bytes []byte
	for _, property := range failed {
		bytes = binary.AppendUvarint(bytes, uint64(property))
	}
	return int32(s.Failures.Intern(string(bytes)))
}

// Failed is the inverse of Failure.
func (s *Space) Failed(failure int32) (failed []int) {
	for r := (codec.Reader{Rest: s.Failures.Value(uint32(failure))}); r.Rest != ""; {
		failed = append(failed, int(r.Uint()))
	}
	return failed
}
