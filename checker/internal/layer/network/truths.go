package network

import "mcheck/checker/internal/tables"

// truths remembers all conditions together, by the bits of a narrow key that are
// no channel's. While none reads a channel, that takes one look-up for a state.
type truths struct {
	entries  *[1 << truthBits]truth
	current  *truth      // the loaded state's, once it has been looked up
	channels tables.Mask // their bits, of those in placed
	placed   tables.Mask
	asked    int // distinct conditions so far
}

type truth struct {
	key          tables.Mask
	known, holds uint64 // by condition
}

const truthBits = 12

func (e *expander) Holds(index int) bool {
	t := &e.truths
	if t.asked < 2 || e.readChannels || index >= 64 || !e.Narrow() {
		return e.condition(index).in(e.world)
	}
	if t.current == nil {
		t.current = e.currentTruth()
	}
	flag := uint64(1) << index
	if t.current.known&flag == 0 {
		t.current.holds |= uint64(bit(e.condition(index).in(e.world))) << index
		t.current.known |= flag
	}
	return t.current.holds&flag != 0
}

func (e *expander) currentTruth() *truth {
	t, key := &e.truths, tables.Mask{Low: e.Key[0]}
	if len(e.Key) > 1 {
		key.High = e.Key[1]
	}
	if t.entries == nil {
		t.entries = new([1 << truthBits]truth)
	}
	if key.Low&^t.placed.Low|key.High&^t.placed.High != 0 {
		t.placed, t.channels = e.Space.Layout.MaskFrom(0), e.Space.Layout.MaskFrom(e.channels)
	}
	key.Low, key.High = key.Low&^t.channels.Low, key.High&^t.channels.High
	entry := &t.entries[key.Hash()>>(64-truthBits)]
	if entry.key != key {
		*entry = truth{key: key}
	}
	return entry
}
