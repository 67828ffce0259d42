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

func (l letter) compare(other letter) int {
	return cmp.Or(cmp.Compare(l.message, other.message), cmp.Compare(l.tags, other.tags))
}

// seal returns a channel's bytes. It sorts the letters of an unordered one in place.
func (d *Definition) seal(letters []letter) string {
	if d.Unordered {
		slices.SortStableFunc(letters, letter.compare)
	}
	var few [64]byte
	bytes := few[:0]
	for i, l := range letters {
		if !d.Sets || distinct(letters, i) {
			bytes = codec.AppendText(codec.AppendText(bytes, l.message), l.tags)
		}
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
	if !d.fairByMessage() {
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

// spendOne returns the budget part after one more use of a budget.
func (d *Definition) spendOne(part string, budget int) string {
	if d.Budgets[budget].Endless {
		return part
	}
	spent := d.spent(part)
	spent[budget]++
	return sealSpent(spent)
}

// toggle returns the down part after a process has crashed or recovered.
func toggle(down string, process int) string {
	flags := []byte(down)
	flags[process] ^= 1
	return string(flags)
}

// appendEntry returns a log's part with one more entry.
func appendEntry(log, entry string) string {
	r := codec.Reader{Rest: log}
	length := binary.AppendUvarint(nil, r.Uint()+1)
	return string(length) + r.Rest + entry
}

func sealSpent(spent []int) string {
	var bytes []byte
	for _, n := range spent {
		bytes = binary.AppendUvarint(bytes, uint64(n))
	}
	return string(bytes)
}
