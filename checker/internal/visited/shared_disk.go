package visited

import (
	"slices"

	"mcheck/checker/internal/checkpoint"
	"mcheck/internal/ranks"
	"mcheck/internal/strain"
)

// With a checkpoint, a rank has two journals. That of the states it made is
// always its queue. That of the keys it owns replaces its set after Spill: each
// round then recalls the old keys among those received, so rounds should be large.

// SharedFiles names those of a checkpoint that a Shared keeps.
var SharedFiles = slices.Concat(Files, []string{"owned", "run-globals", "run-locals"})

// NewSharedOnDisk returns a rank's part of a store on a checkpoint's SharedFiles
// and its scratch file. If they are not empty, Load must follow.
func NewSharedOnDisk(cfg Config, peers Peers, file func(name string) *checkpoint.File, scratch *checkpoint.File) *Shared {
	extra := SharedFiles[len(Files):]
	owned := &Disk{Memory: NewMemory(cfg), journal: journal{keys: file(extra[0])}, capacity: strain.Capacity(cfg.Watch.Context())}
	s := newShared(cfg, peers, NewDisk(cfg, file, scratch, nil), owned)
	s.durable, s.made.keeping = true, true
	s.globals.Attach(file(extra[1]))
	s.locals.Attach(file(extra[2]))
	return s
}

// Save implements Durable.
func (s *Shared) Save() Saved {
	s.globals.Save()
	s.locals.Save()
	return Saved{Count: s.count, Made: new(s.made.Save()), Owned: new(s.owned.saved())}
}

// Load implements Durable.
func (s *Shared) Load(saved Saved) {
	s.count = saved.Count
	s.made.Load(*saved.Made)
	s.owned.Load(*saved.Owned)
	s.made.asleep, s.made.queue.first, s.owned.queue.first = s.made.count, s.made.count, s.owned.count
	s.globals.Load()
	s.locals.Load()
}

// Refill implements Durable.
func (s *Shared) Refill(int) (fits bool) {
	if s.any(!s.owned.Refill(s.owned.count)) {
		s.Spill(0)
	}
	return !s.Spilled()
}

// Crowded implements Durable. It is true on all ranks if it is on one.
func (s *Shared) Crowded(more int64) bool { return !s.Spilled() && s.any(s.owned.full(s.count, more)) }

func (s *Shared) any(own bool) bool {
	return slices.Contains(ranks.All(s.Exchange, s.Size, aboutRoom, own), true)
}

// Spill implements Durable.
func (s *Shared) Spill(int) {
	s.dropTree()
	s.owned.Spill(s.owned.count)
}

// Spilled reports whether the keys are on disk.
func (s *Shared) Spilled() bool { return s.owned.spilled }

func (s *Shared) dropTree() {
	for _, c := range s.made.tree.columns() {
		c.Drop()
	}
}

// recall leaves in the set the old keys that may be among those of some batches.
func (s *Shared) recall(batches []*Batch) {
	s.dropTree()
	s.owned.empty(s.owned.set)
	wanted := newFilter(len(batches)*receivedBatch, s.Watch.Account)
	defer wanted.words.Close()
	for _, b := range batches {
		for _, probes := range b.probes {
			for i := range probes {
				wanted.add(probes[i].Hash)
			}
		}
	}
	if s.owned.widen() && s.owned.count > 0 {
		s.owned.recall(wanted)
	}
}
