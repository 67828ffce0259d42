package layer

import (
	"encoding/binary"

	"mcheck/checker/internal/codec"
)

// Choices returns the choices that this run has made, and among how many, for Repeat.
func (c *Chooser) Choices() string {
	var bytes []byte
	for i := range c.at {
		bytes = binary.AppendUvarint(binary.AppendUvarint(bytes, uint64(c.taken[i])), uint64(c.limits[i]))
	}
	return string(bytes)
}

// Repeat returns a chooser for one run that makes the choices of an earlier one, and keeps no notes.
func (c *Chooser) Repeat(choices string) *Chooser {
	again := &Chooser{program: c.program}
	for r := (codec.Reader{Rest: choices}); r.Rest != ""; {
		again.taken, again.limits = append(again.taken, int(r.Uint())), append(again.limits, int(r.Uint()))
	}
	return again
}
