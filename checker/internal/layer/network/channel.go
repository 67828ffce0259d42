package network

import (
	"cmp"
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
)

// letter is a message in a channel. A channel's bytes are its letters, next
// first; an unordered channel keeps them sorted.
type letter struct {
	message string
	tags    string // the bytes of each observer's tag
	origin  int    // as in model.Origins
}

func lettersOf(channel string) (letters []letter) {
	if channel != "" {
		letters = make([]letter, 0, 3) // room for a send without growing
	}
	for r := (codec.Reader{Rest: channel}); r.Rest != ""; {
		letters = append(letters, letter{r.Text(), r.Text(), len(letters)})
	}
	return letters
}

// seal returns a channel's bytes. It sorts the letters of an unordered one in place.
func (d *Definition) seal(letters []letter) string {
	if d.Unordered {
		slices.SortStableFunc(letters, func(a, b letter) int { return cmp.Or(cmp.Compare(a.message, b.message), cmp.Compare(a.tags, b.tags)) })
	}
	var few [64]byte
	bytes := few[:0]
	for _, l := range letters {
		bytes = codec.AppendText(codec.AppendText(bytes, l.message), l.tags)
	}
	return string(bytes)
}

// distinct reports whether a letter differs from the one before it. Taking
// either of two equal neighbours has the same result.
func distinct(letters []letter, i int) bool {
	return i == 0 || letters[i].message != letters[i-1].message || letters[i].tags != letters[i-1].tags
}

// deliverable reports whether a letter may be the next that is delivered.
func (d *Definition) deliverable(letters []letter, i int) bool {
	return i == 0 || d.Unordered && distinct(letters, i)
}

// class returns a delivery's Step.Class.
func (d *Definition) class(message string) string {
	if !d.Unordered {
		return ""
	}
	if d.prog.Renaming != "" {
		message = codec.Renaming{Time: func(int) int { return 1 }}.Apply(d.Message, message)
	}
	return "m" + message // never empty, even for a message of no bytes
}

// spent decodes the budget part.
func (d *Definition) spent(part string) []int {
	spent := make([]int, len(d.Budgets))
	for i, r := 0, (codec.Reader{Rest: part}); r.Rest != ""; i++ {
		spent[i] = int(r.Uint())
	}
	return spent
}

func sealSpent(spent []int) string {
	var bytes []byte
	for _, n := range spent {
		bytes = binary.AppendUvarint(bytes, uint64(n))
	}
	return string(bytes)
}
