package visited

import (
	"runtime/debug"
	"sync"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/store"
	"mcheck/internal/strain"
)

// Disk is the Store of a breadth-first search with a checkpoint. It writes every
// key to a journal, which after Spill takes the place of the set and the queue.
//
// The search then goes in passes. The store first looks ahead, without knowing
// any old state, to see which keys the next states lead to. One pass over the
// journal recalls, into an empty set, every old state that may be among those.
// With that set the rounds go exactly as they would have in memory.
type Disk struct {
	*Memory
	journal
	scout    Scout
	capacity int // in states, or 0; see package strain

	spilled bool
	// The set is good for the states before covered, and then for so many more
	// generations: each is all the states that have been found by its turn.
	covered, generations int
	ahead                *keySet      // the keys that looking ahead has met
	unfit                *guard.Fault // what kept the set from being good even for the next state
	window               *Queue       // of the states to expand, up to windowEnd
	windowEnd            int
}

// Scout expands states for a store that looks ahead.
type Scout interface {
	// Successors expands some of the n states from first on, and judges nothing. It
	// skips what the search would, or else nothing. It returns no batch if the
	// search is halted, or with the fault if the model fails in the first state.
	Successors(parents *Queue, first, n int, skipping bool) ([]*Batch, *guard.Fault)
	// Forget clears every Sifter.
	Forget()
}

// Files names those of a checkpoint that a Disk keeps.
var Files = []string{"keys", "tree-firsts", "tree-offsets", "tree"}

const (
	// roomy is the share of the memory limit that the search fills before it turns to disk.
	roomy = 0.85
	// windowWords is how much of the journal is read at a time.
	windowWords = 1 << 16
	// leastAhead is how many words of keys are worth a pass, however little room there is.
	leastAhead = 1 << 16
	// Looking ahead goes on to a second generation only if there are this many bytes for each state of the first.
	wideLevel = 1024
)

// NewDisk returns a store on a checkpoint's Files and its scratch file. If they are not empty, Load must follow.
func NewDisk(cfg Config, file func(name string) *checkpoint.File, scratch *checkpoint.File, scout Scout) *Disk {
	d := &Disk{
		Memory: NewMemory(cfg), journal: journal{keys: file(Files[0]), sleep: scratch},
		scout: scout, capacity: strain.Capacity(cfg.Watch.Context()),
	}
	for i, c := range d.tree.columns() {
		c.Attach(file(Files[1+i]))
	}
	return d
}

// Save implements Durable.
func (d *Disk) Save() Saved {
	for _, c := range d.tree.columns() {
		c.Save()
	}
	return d.saved()
}

// Load implements Durable.
func (d *Disk) Load(saved Saved) {
	d.count, d.written, d.segments = saved.Count, saved.Count, saved.Segments
}

// Refill implements Durable. The states go in in their old order, so that they get their old IDs.
func (d *Disk) Refill(waiting int) (fits bool) {
	const block = 1 << 12
	d.widen()
	d.queue = newQueue(d.pool, d.words(), waiting)
	r := recaller{disk: d}
	for first := 0; first < d.count && !d.Watch.Halted(); first += block {
		if d.Crowded(0) {
			d.Spill(d.count)
			d.covered = waiting
			return false
		}
		end := min(first+block, d.count)
		probes := r.read(first, end)
		r.insert(probes)
		for i := 0; i < len(probes) && d.IDs != nil; i++ {
			d.IDs.Append(uint32(probes[i].High))
		}
		d.fill(d.queue, max(first, waiting), max(end, waiting))
	}
	return true
}

// Crowded implements Durable.
func (d *Disk) Crowded(more int64) bool { return !d.spilled && d.full(d.count, more) }

func (d *Disk) full(states int, more int64) bool {
	limit := d.Watch.MaxMemory
	return d.capacity > 0 && states > d.capacity || limit > 0 && float64(d.Watch.Used()+more) > roomy*float64(limit)
}

// Spill implements Durable. It gives up the set and the queue. No state gets an ID afterwards.
func (d *Disk) Spill(waiting int) {
	d.keepSleepSets(d.queue, waiting)
	d.IDs, d.spilled, d.covered = nil, true, waiting
	d.release()
	debug.FreeOSMemory()
}

// release returns the pool's memory to the system.
func (d *Disk) release() {
	count := d.count
	d.pool.Close()
	d.keySet, d.window, d.windowEnd = newKeySet(d.Config, d.pool), nil, 0
	d.count, d.queue.first = count, count
}

// Admit implements Store.
func (d *Disk) Admit(batches []*Batch) bool {
	if d.unfit != nil && d.unfit.Unmet != "" {
		return false // the type has been met since, so the next look ahead gets further
	}
	if d.unfit != nil { // the fault has not recurred
		panic(d.unfit)
	}
	if !d.spilled && len(batches) > 1 {
		d.stock()
	}
	if !d.record(batches) {
		return false
	}
	d.append(d.queue, d.count, d.Layout.Bits())
	if d.spilled {
		d.queue.Forget(d.count)
	}
	return true
}

// Path implements Store. Every link has its key, since an earlier run may have made other successors.
func (d *Disk) Path(state int) []Link {
	links := d.tree.path(state)
	for i := range links {
		links[i].Key = d.Key(links[i].state)
	}
	return links
}

// Paths implements Store.
func (d *Disk) Paths(states []int) [][]Link { return eachPath(d, states) }

// Key reads a state's key.
func (d *Disk) Key(state int) []uint64 {
	record := make([]uint64, d.words()+1)
	d.buffer = d.read(record, len(record), state, d.buffer)
	return record[:len(record)-1]
}

// Waiting implements Store.
func (d *Disk) Waiting(first, n int) (*Queue, int) {
	switch {
	case !d.spilled:
		return d.queue, n
	case first < d.covered:
	case d.generations > 0:
		d.covered, d.generations = d.count, d.generations-1
	default:
		d.pass()
	}
	// If nothing is covered, the search still has to judge the state in which the model fails.
	return d.readWindow(first, max(1, min(n, d.covered-first)))
}

// readWindow has up to n states from first on ready in the window.
func (d *Disk) readWindow(first, n int) (*Queue, int) {
	if first >= d.windowEnd || first < d.window.first {
		if d.window != nil {
			d.window.close()
		}
		d.window = newQueue(d.pool, d.words(), first)
		d.windowEnd = min(first+max(1, windowWords/d.window.stride), d.count)
		d.fill(d.window, first, d.windowEnd)
	}
	return d.window, min(n, d.windowEnd-first)
}

// pass fills the set with the old states that the next ones may lead to.
func (d *Disk) pass() {
	for _, c := range d.tree.columns() {
		c.Drop()
	}
	d.empty(d.set)
	if d.ahead != nil && d.full(0, filterBytes*int64(d.ahead.count)-d.Watch.MaxMemory/16) {
		d.release() // the rest of the program has grown
	}
	d.scout.Forget()
	d.ahead = newKeySet(d.Config, d.pool)
	d.lookAhead()
	d.scout.Forget()
	d.empty(d.ahead.set)

	wanted := newFilter(d.ahead.count, d.Watch.Account)
	defer wanted.words.Close()
	for state := range d.ahead.count {
		wanted.add(store.Hash(d.ahead.queue.From(state)[:d.ahead.queue.stride-1]))
	}
	d.ahead.queue.close()
	if d.unfit == nil && d.widen() {
		d.recall(wanted)
	}
}

// empty clears a set. It leaves wide keys as garbage, which would count as memory in use.
func (d *Disk) empty(set *store.Set) {
	set.Clear()
	if d.words() > 2 {
		d.Watch.Sweep()
	}
}

// lookAhead expands as many of the waiting states as memory allows and, if they are few, their descendants.
func (d *Disk) lookAhead() {
	start := d.covered
	d.unfit = nil
	for d.covered < d.count && (d.covered == start || !d.aheadIsFull()) {
		parents, n := d.readWindow(d.covered, d.count-d.covered)
		expanded, fault := d.explore(parents, d.covered, n, true)
		if expanded == 0 {
			if d.covered == start {
				d.unfit = fault
			}
			return
		}
		d.covered += expanded
	}
	if d.covered < d.count || d.Watch.MaxMemory < int64(d.ahead.count)*wideLevel {
		return
	}
	for next, end, check := 0, d.ahead.count, 0; next < end; {
		if d.ahead.count >= check || d.capacity > 0 {
			check = d.ahead.count + 1024
			if d.aheadIsFull() {
				return
			}
		}
		expanded, _ := d.explore(d.ahead.queue, next, end-next, false) // the search may first reach them another way
		if expanded == 0 {
			return
		}
		next += expanded
		if next == end {
			d.generations, end = d.generations+1, d.ahead.count
		}
	}
}

// explore adds the successors of some states to those that looking ahead has met.
func (d *Disk) explore(parents *Queue, first, n int, skipping bool) (expanded int, fault *guard.Fault) {
	batches, fault := d.scout.Successors(parents, first, n, skipping)
	if len(batches) == 0 || !d.ahead.admit(batches) {
		return 0, fault
	}
	for _, b := range batches {
		expanded += b.Parents
	}
	return expanded, nil
}

// aheadIsFull allows for the filter, which is made while the keys are still there.
func (d *Disk) aheadIsFull() bool {
	count := d.ahead.count
	if d.capacity == 0 && count*d.words() <= leastAhead {
		return false
	}
	idle := min(d.pool.Idle(), d.Watch.MaxMemory/12) // such pages still count against the limit
	return d.full(count, filterBytes*int64(count)-idle)
}

// recall puts the wanted states of the journal into the set.
func (d *Disk) recall(wanted *filter) {
	recallers, block := make([]recaller, d.Crew.Size()), max(1, windowWords/4/(d.words()+1))
	var inserting sync.Mutex
	d.Crew.Each((d.count+block-1)/block, func(member, i int) {
		if d.Watch.Halted() {
			return
		}
		r := &recallers[member]
		r.disk = d
		probes := wanted.keep(r.read(i*block, min((i+1)*block, d.count)))
		inserting.Lock()
		defer inserting.Unlock()
		r.insert(probes)
	})
}
