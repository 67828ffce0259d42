package search

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"time"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/properties"
)

// keeper is a search's checkpoint.
type keeper struct {
	dir *checkpoint.Dir[saved]
	journal
	values map[int]int // how many of each table's values are in their file
	// sealed stops saving: the search has met a limit, and what it does next is no basis for resuming.
	sealed   bool
	loading  bool // it has not all been read back
	last     time.Time
	interval time.Duration
}

// Saves come often at first, so that a short search keeps something too.
const firstInterval, lastInterval = 50 * time.Millisecond, 2 * time.Second

// saved is what a checkpoint holds beside its files.
type saved struct {
	Count    int       `json:"count"`
	Expanded int       `json:"expanded"`
	LevelEnd int       `json:"levelEnd"`
	Depth    int       `json:"depth"`
	Layout   []int32   `json:"layout"`
	Segments []segment `json:"segments"`

	Found  []savedFinding `json:"found"`
	Fired  []bool         `json:"fired"`
	Missed bool           `json:"missed"`
	Bounds []bool         `json:"bounds"`

	Graph   bool                `json:"graph"` // false once it has been given up
	Initial []uint32            `json:"initial"`
	Early   int                 `json:"early"`
	Lassos  map[int]*graph.Path `json:"lassos"`
}

type savedFinding struct {
	State    int `json:"state"`
	Edge     int `json:"edge"`
	Property int `json:"property"`
}

var (
	treeFiles  = []string{"tree-firsts", "tree-offsets", "tree"}
	graphFiles = []string{"graph-firsts", "graph-targets", "graph-labels", "graph-truth", "graph-ids"}
)

func (s *search) openCheckpoint() error {
	dir, err := checkpoint.Open[saved](s.Checkpoint, s.Subject, slices.Concat([]string{"keys", "values"}, treeFiles, graphFiles))
	if err != nil {
		return err
	}
	s.keeper = &keeper{
		dir: dir, journal: journal{keys: dir.File("keys"), notes: dir.Scratch},
		values: map[int]int{}, last: time.Now(), interval: firstInterval,
	}
	for i, c := range s.tree.columns() {
		c.attach(dir.File(treeFiles[i]))
	}
	for i, c := range s.edges.columns() {
		c.attach(dir.File(graphFiles[i]))
	}
	return nil
}

// keep is called between rounds. It journals the new states, and saves if that is due.
func (s *search) keep() {
	k := s.keeper
	if k.count < s.count {
		k.append(s.queue, s.count, s.space.Layout.Bits())
	}
	if s.closed || time.Since(k.last) >= k.interval {
		s.save()
		k.sealed, k.last, k.interval = k.sealed || s.closed, time.Now(), min(2*k.interval, lastInterval)
	}
}

func (s *search) save() {
	k := s.keeper
	if k.sealed || s.count == 0 {
		return
	}
	if codec.Ambiguous() {
		panic(checkpoint.Failure{Err: errors.New("two types in the state have the same name; rename one")})
	}
	s.verifyViews()
	k.append(s.queue, s.count, s.space.Layout.Bits())
	for _, c := range slices.Concat(s.tree.columns(), s.edges.columns()) {
		c.save()
	}
	tables := s.space.Tables()
	for _, number := range slices.Sorted(maps.Keys(tables)) {
		for t := tables[number]; k.values[number] < t.Len(); k.values[number]++ {
			k.buffer = codec.AppendText(binary.AppendVarint(k.buffer[:0], int64(number)), t.Value(uint32(k.values[number])))
			k.dir.File("values").Append(k.buffer)
		}
	}
	k.dir.Save(s.state())
}

func (s *search) state() *saved {
	state := &saved{
		Count: s.count, Expanded: s.expanded, LevelEnd: s.levelEnd, Depth: s.depth, Layout: s.space.Layout.Owners(), Segments: s.keeper.segments,
		Fired: s.fired(), Missed: s.missed, Graph: s.edges != nil, Early: s.cycles.early, Lassos: s.out.Paths,
	}
	for _, f := range s.found {
		state.Found = append(state.Found, savedFinding{f.state, f.edge, f.property})
	}
	for i := range s.boundsReached {
		state.Bounds = append(state.Bounds, s.boundsReached[i].Load())
	}
	if s.edges != nil {
		state.Initial = s.edges.initial
	}
	return state
}

// resume takes up a saved search.
func (s *search) resume(state *saved) {
	k := s.keeper
	k.sealed, k.loading = true, true
	s.count, s.expanded, s.levelEnd, s.depth = state.Count, state.Expanded, state.LevelEnd, state.Depth
	s.missed, s.cycles.early, k.count, k.segments = state.Missed, state.Early, state.Count, state.Segments
	k.noted = state.Count
	copy(s.workers[0].out.Fired, state.Fired)
	for i, reached := range state.Bounds {
		s.boundsReached[i].Store(reached)
	}
	s.resumeSpace(state.Layout)
	s.resumeVerdicts(state)
	if s.edges != nil {
		s.resumeGraph(state)
	}
	if s.out.Stop == Finished && (s.expanded < s.count || s.edges != nil) {
		s.resumeStates()
	}
	k.loading = s.halted.Load() || s.out.Stop != Finished
	k.sealed = k.loading
}

func (s *search) resumeSpace(layout []int32) {
	s.space.Layout.Restore(layout)
	s.words = max(1, (len(layout)+63)/64)
	s.queue = newQueue(&s.pool, s.words+1, s.expanded)
	s.parents = s.queue
	file := s.keeper.dir.File("values")
	data := make([]byte, file.Len())
	file.Read(data, 0)
	for len(data) > 0 {
		number, size := binary.Varint(data)
		length, more := binary.Uvarint(data[size:])
		data = data[size+more:]
		s.space.Table(int(number)).Intern(string(data[:length]))
		s.keeper.values[int(number)]++
		data = data[length:]
	}
}

func (s *search) resumeVerdicts(state *saved) {
	violated := len(state.Lassos) > 0
	for _, f := range state.Found {
		s.open.settle(f.Property)
		s.found = append(s.found, finding{state: f.State, edge: f.Edge, property: f.Property})
		violated = violated || s.prog.Properties[f.Property].Kind != properties.KindReachability
	}
	for property, path := range state.Lassos {
		s.out.Paths[property] = path
		s.cycles.settle(property)
	}
	s.decide(violated)
}

func (s *search) resumeGraph(state *saved) {
	var size int64
	for _, name := range graphFiles {
		size += s.keeper.dir.File(name).Len()
	}
	if s.out.GraphGone = !state.Graph; s.out.GraphGone || s.crowded(size) {
		s.giveUpGraph()
		return
	}
	s.edges.initial = state.Initial
	for _, c := range s.edges.columns() {
		c.load()
	}
	s.gauges.vectors.Store(size)
}

// resumeStates fills the set and the queue again, if they fit. The states go in
// in their old order, so that they get their old IDs.
func (s *search) resumeStates() {
	const block = 1 << 12
	r := s.newRecaller(nil)
	s.set.Widen(s.space.Layout.Bits(), s.eachShard)
	for first := 0; first < s.count && !s.halted.Load(); first += block {
		end := min(first+block, s.count)
		if s.crowded(0) || s.overCapacity() {
			s.spill()
			return
		}
		r.recall(first, end)
		s.keeper.fill(s.queue, max(first, s.expanded), max(end, s.expanded))
		for state := max(first, s.expanded); state < end && s.edges != nil; state++ {
			s.queue.from(state)[s.words] = r.probes[state-first].High
		}
	}
}

// heal deals with a resumed state that holds a dynamic type which this process
// has not met yet, by taking the steps that made the state. It reports whether
// the fault was that, and is gone.
func (s *search) heal(f finding) bool {
	if f.fault.Unmet == "" || s.keeper == nil {
		return false
	}
	var cursor guard.Cursor
	_ = cursor.Catch(func() {
		words := s.spareWords()
		s.pathTo(s.prog.NewExpander(s.space, &cursor, words), words, s.tree.path(f.state))
	})
	return codec.Known(f.fault.Unmet)
}
