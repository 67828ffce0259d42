package search

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/visited"
)

// saver saves a search's progress.
type saver interface {
	// around runs the whole exploration.
	around(explore func())
	// resume takes up a saved search of a model with these initial states, and reports whether there is one.
	resume(initial iter.Seq[[]model.Step]) bool
	// beforeRound saves if that is due. closed says that the search has met a limit.
	beforeRound(closed bool)
	save()
	// seal stops saving: what the search does next is no basis for resuming.
	seal()
	// makeRoom moves the states to disk, if memory is short.
	makeRoom()
	// close returns what went wrong. The search may still be running, if it was abandoned.
	close() error
}

// noSaver is the saver of a search without a checkpoint.
type noSaver struct{}

func (noSaver) around(explore func())              { explore() }
func (noSaver) resume(iter.Seq[[]model.Step]) bool { return false }
func (noSaver) beforeRound(bool)                   {}
func (noSaver) save()                              {}
func (noSaver) seal()                              {}
func (noSaver) makeRoom()                          {}
func (noSaver) close() error                       { return nil }

// checkpointer is the saver of a search with a checkpoint.
type checkpointer struct {
	*digester
	path    string
	subject checkpoint.Subject
	cluster *cluster // or nil

	disk     visited.Durable
	values   map[int]int // how many of each table's values are in their file
	sealed   bool
	last     time.Time
	interval time.Duration

	mu     sync.Mutex // for these, since the search may have been abandoned
	dir    *checkpoint.Dir[saved]
	err    error
	closed bool
}

// Saves come often at first, so that a short search keeps something too.
const firstInterval, lastInterval = 50 * time.Millisecond, 2 * time.Second

// saved is what a checkpoint holds beside its files.
type saved struct {
	position
	visited.Saved
	Layout []int32 `json:"layout"`
	Run    uint64  `json:"run,omitempty"` // the same in the parts that ranks save together

	Digest digest `json:"digest"`

	Found  []question.Finding `json:"found"`
	Fired  []bool             `json:"fired"`
	Bounds []bool             `json:"bounds"`

	Graph   bool                `json:"graph"` // false once it has been given up
	Initial []uint32            `json:"initial"`
	Early   int                 `json:"early"`
	Lassos  map[int]*graph.Path `json:"lassos"`
}

var errSameName = errors.New("two types in the state have the same name; rename one")

// newCheckpointer keeps rank 0's part where a lone process would, so that neither takes the other's for none.
func newCheckpointer(s *search, path string, subject checkpoint.Subject, peers *cluster) *checkpointer {
	c := &checkpointer{path: path, subject: subject, cluster: peers}
	c.digester = newDigester(s, func(state int) []uint64 { return c.disk.Key(state) }, manySamples)
	if peers == nil {
		return c
	}
	c.subject.Facts = append([]checkpoint.Fact{checkpoint.Ranks(peers.phase.Size)}, subject.Facts...)
	c.sampling, c.subject.Saves = fewSamples, peers.saves
	if rank := peers.phase.Rank; rank > 0 {
		c.path = filepath.Join(path, fmt.Sprint("rank-", rank))
	}
	return c
}

func (c *checkpointer) around(explore func()) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case checkpoint.Failure:
			c.refuse(fmt.Errorf("cannot keep the checkpoint in %s: %w; the last one that was saved is intact", c.path, r.Err))
		default:
			panic(r)
		}
	}()
	if c.openDir() {
		explore()
		if c.stop != engine.Faulty {
			c.save()
		}
	}
}

// refuse ends the search with an error.
func (c *checkpointer) refuse(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err, c.stop = err, engine.Faulty
}

func (c *checkpointer) openDir() bool {
	files := visited.Files
	if c.cluster != nil {
		files = visited.SharedFiles
	}
	dir, err := checkpoint.Open[saved](c.watch.Context(), c.path, c.subject, slices.Concat(files, graphFiles, []string{"values"}))
	if err != nil {
		c.watch.BreakAtLimit()
		c.refuse(err)
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		dir.Close()
		return false
	}
	c.dir, c.values, c.last, c.interval = dir, map[int]int{}, time.Now(), firstInterval
	if c.cluster == nil {
		c.disk = visited.NewDisk(c.storeConfig(), dir.File, dir.Scratch, c.search)
	} else {
		c.cluster.store = visited.NewSharedOnDisk(c.storeConfig(), c.cluster.storePeers(), dir.File, dir.Scratch)
		c.disk = c.cluster.store
	}
	c.states = c.disk
	for i, column := range c.graph.columns() {
		column.Attach(dir.File(graphFiles[i]))
	}
	return true
}

// close lets another run use the directory, and returns what went wrong with it.
func (c *checkpointer) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.dir != nil {
		c.dir.Close()
	}
	return c.err
}

func (c *checkpointer) beforeRound(closed bool) {
	if !c.sealed {
		c.extend(c.Expanded)
	}
	if closed || c.peers.any(time.Since(c.last) >= c.interval) {
		c.save()
		c.sealed, c.last, c.interval = c.sealed || closed, time.Now(), min(2*c.interval, lastInterval)
	}
}

func (c *checkpointer) seal() { c.sealed = true }

func (c *checkpointer) makeRoom() {
	if !c.disk.Crowded(0) {
		return
	}
	c.save()
	c.disk.Spill(c.Expanded)
	if c.graph.on {
		c.lookForCycles(true)
		if c.watch.Halted() {
			c.seal()
		}
		c.giveUpGraph(noRoom)
	}
}

func (c *checkpointer) save() {
	if c.sealed || !c.started {
		return
	}
	if codec.Ambiguous() {
		panic(checkpoint.Failure{Err: errSameName})
	}
	ws := c.workers
	ws.verifyViews()
	c.extend(c.Expanded)
	c.peers.verify(false)
	state := &saved{
		position: c.position, Layout: ws.space.Layout.Owners(),
		Digest: c.digest, Found: c.finder.found, Fired: ws.fired(), Bounds: ws.boundsReached(),
		Graph: c.graph.on, Initial: c.graph.initial, Early: c.graph.early, Lassos: map[int]*graph.Path{},
	}
	if c.cluster != nil {
		state.Run = c.cluster.run
	}
	for property, a := range c.record.Outcome().Answers {
		if a.Path != nil && a.Path.Loop >= 0 {
			state.Lassos[property] = a.Path
		}
	}
	c.watch.Shield(func() {
		state.Saved = c.disk.Save()
		for _, column := range c.graph.columns() {
			column.Save()
		}
		c.saveValues()
		c.dir.Save(state)
	})
}

func (c *checkpointer) saveValues() {
	var buffer []byte
	tables := c.workers.space.Tables()
	for _, number := range slices.Sorted(maps.Keys(tables)) {
		for t := tables[number]; c.values[number] < t.Len(); c.values[number]++ {
			buffer = codec.AppendText(binary.AppendVarint(buffer[:0], int64(number)), t.Value(uint32(c.values[number])))
			c.dir.File("values").Append(buffer)
		}
	}
}

func (c *checkpointer) resume(initial iter.Seq[[]model.Step]) bool {
	state := c.dir.State
	c.begin(initial)
	c.record.Update(func(out *engine.Outcome) { out.Restarted = c.dir.Restarted })
	if state == nil {
		c.peers.join(nil)
		return false
	}
	c.position, c.graph.early = state.position, max(state.Early, firstEarly)
	copy(c.workers.all[0].Out.Fired, state.Fired)
	copy(c.workers.all[0].bounds, state.Bounds)
	c.disk.Load(state.Saved)
	c.workers.space.Layout.Restore(state.Layout)
	c.loadValues()
	c.peers.join(state)
	c.visitOrigins()
	if !c.unchanged(state.Digest, state.Expanded) {
		c.refuse(c.dir.Changed())
	}
	if c.stop != engine.Running || c.halted() {
		return true
	}
	c.record.Update(func(out *engine.Outcome) {
		out.Resumed, out.Inherited = state.Count, c.digest.Inherited
		if c.digest.Partial {
			out.Assumes = []string{"the model that the checkpoint was made with"}
		}
	})
	for _, f := range state.Found {
		c.settle(f)
	}
	for _, property := range slices.Sorted(maps.Keys(state.Lassos)) {
		c.answer(property, state.Lassos[property])
	}
	if c.graph.on && c.stop == engine.Running {
		c.loadGraph(state)
	}
	if c.stop == engine.Running && (c.Expanded < state.Count || c.graph.on) && !c.disk.Refill(c.Expanded) && c.graph.on {
		c.giveUpGraph(noRoom)
	}
	c.started = c.stop == engine.Running && !c.halted()
	return true
}

func (c *checkpointer) loadValues() {
	file := c.dir.File("values")
	data := make([]byte, file.Len())
	file.Read(data, 0)
	for len(data) > 0 {
		c.watch.Check()
		number, size := binary.Varint(data)
		length, more := binary.Uvarint(data[size:])
		data = data[size+more:]
		c.workers.space.Table(int(number)).Intern(string(data[:length]))
		c.values[int(number)]++
		data = data[length:]
	}
}

func (c *checkpointer) loadGraph(state *saved) {
	var size int64
	for _, name := range graphFiles {
		size += c.dir.File(name).Len()
	}
	switch {
	case !state.Graph:
		c.disk.DropIDs()
		c.giveUpGraph(engine.Gap{Stop: engine.MaxMemory, Reason: "liveness needs the whole state graph, and an earlier run with this checkpoint " +
			"had no memory for it; start again in another directory, with a higher --max-memory"})
	case c.disk.Crowded(size):
		c.disk.DropIDs()
		c.giveUpGraph(noRoom)
	default:
		c.graph.initial = state.Initial
		for _, column := range c.graph.columns() {
			column.Load()
		}
	}
}
