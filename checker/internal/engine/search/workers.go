package search

import (
	"slices"
	"sync/atomic"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/parallel"
	"mcheck/checker/internal/question"
	"mcheck/checker/internal/tables"
	"mcheck/checker/internal/visited"
)

// workers expand a round's states in parallel, a chunk at a time.
type workers struct {
	program *model.Program
	space   *tables.Space
	watch   *guard.Watch
	crew    *parallel.Crew
	all     []*worker
	words   int // in a key

	everyStep bool // each state's steps are all made, with their edges
	skips     bool // sleep sets may be used

	task
	chunks, spare          []*chunk
	admitted               []*visited.Batch
	chunkSize, chunkWords  int
	mostChunks, partitions int         // of a round
	overgrown              atomic.Bool // a chunk of this round is far larger than it was meant to be
}

// task is what to do in one round.
type task struct {
	parents *visited.Queue
	// initial stands in for the successors of the root, of which so many came before.
	initial []model.Step
	ordinal int

	open     *question.Open
	graph    *recorder // or nil
	closed   bool      // successors are only looked up
	missed   bool      // and not even that, since one has already been found to be new
	skipping bool
	known    int // how many states the search has
}

// chunk is a run of consecutive states on their way through one round.
type chunk struct {
	visited.Batch
	edges
	found   []question.Finding
	fault   *guard.Fault // which ended the chunk
	faultAt int
	narrow  bool // keys were too narrow, so the round must be done again
	_       [64]byte
}

const (
	chunksPerWorker = 16
	maxChunk        = 1024
	minChunk        = 16
	// soloStates is how far the search goes before it starts more workers, or a cache.
	soloStates = 1024
)

func newWorkers(job *engine.Job, space *tables.Space, watch *guard.Watch, everyStep bool) *workers {
	ws := &workers{
		program: job.Program, space: space, watch: watch, crew: parallel.NewCrew(job.Workers),
		words: 1, everyStep: everyStep, chunkSize: 1, chunkWords: chunkWordsFor(job),
		mostChunks: chunksPerWorker * job.Workers, partitions: visited.Partitions(job.Workers),
	}
	for range job.Workers {
		w := &worker{workers: ws, bounds: make([]bool, len(job.Program.Bounds))}
		w.Space, w.Out = ws.space, ws.newOut(everyStep)
		watch.Follow(&w.cursor)
		ws.all = append(ws.all, w)
	}
	return ws
}

func (ws *workers) newOut(all bool) model.Out {
	return model.Out{All: all, Fired: tables.Padded[bool](len(ws.program.Actions))}
}

// chunkWordsFor returns the size to aim at for a chunk's successors. Under a
// tight limit it keeps a round's buffers to a few hundredths of the memory.
func chunkWordsFor(job *engine.Job) int {
	const usual, least = 6 << 10, 256
	if job.MaxMemory == 0 {
		return usual
	}
	return int(max(least, min(usual, job.MaxMemory/int64(1024*chunksPerWorker*job.Workers))))
}

// expand expands up to n states from first on. It returns nil if the search is halted.
func (ws *workers) expand(t task, first, n int) []*chunk {
	ws.task = t
	for {
		if t.parents != nil {
			ws.widen(t.parents.Words())
			t.parents.Widen(ws.words)
		}
		chunks := ws.fill(first, n)
		if ws.watch.Halted() {
			return nil
		}
		bits := ws.space.Layout.Bits()
		if bits <= 64*ws.words && !slices.ContainsFunc(chunks, func(c *chunk) bool { return c.narrow }) {
			return ws.unbroken(chunks)
		}
		ws.widen(max(ws.words+1, (bits+63)/64+ws.words/8)) // with some room, if they are wide already
	}
}

// roundSize returns the most states that the next round can take.
func (ws *workers) roundSize() int {
	if ws.known <= soloStates || ws.chunkSize*ws.mostChunks < 2*minChunk {
		return ws.chunkSize
	}
	return ws.chunkSize * ws.mostChunks
}

// fill divides the next states into chunks, and expands them.
func (ws *workers) fill(first, n int) []*chunk {
	count, size := 1, min(n, ws.chunkSize)
	if ws.known > soloStates && n >= 2*minChunk {
		most := ws.mostChunks
		size = min(ws.chunkSize, max(minChunk, (n+most-1)/most))
		count = min(most, (n+size-1)/size)
	}
	for len(ws.chunks) < count {
		ws.chunks = append(ws.chunks, &chunk{})
	}
	chunks := ws.chunks[:count]
	ws.overgrown.Store(false)
	if count == 1 {
		ws.all[0].expand(chunks[0], first, size, 1)
	} else {
		ws.fillInParallel(chunks, first, n, size)
	}
	return chunks
}

// fillInParallel fills the chunks in order, each in whichever buffers its worker has at hand.
func (ws *workers) fillInParallel(chunks []*chunk, first, n, size int) {
	ws.spare = append(ws.spare[:0], chunks...)
	ws.crew.EachOwned(len(chunks), func(i int) *int { return &ws.spare[i].Owner }, func(member, turn, i int) {
		parents := min(size, n-turn*size)
		if turn >= len(ws.all) && ws.overgrown.Load() {
			parents = 0
		}
		chunks[turn] = ws.spare[i]
		ws.all[member].expand(chunks[turn], first+turn*size, parents, ws.partitions)
	})
}

// unbroken ends the round at the first state that was left out, and sizes the next round's chunks.
func (ws *workers) unbroken(chunks []*chunk) []*chunk {
	expanded, successors := 0, 0
	for i, c := range chunks {
		if i > 0 && (chunks[0].First+expanded != c.First || c.Parents == 0 && c.fault == nil) {
			ws.Forget()
			chunks = chunks[:i]
			break
		}
		expanded, successors = expanded+c.Parents, successors+c.Successors
	}
	// A state may have thousands of successors, so chunks grow only as far as has proved safe.
	fits := ws.chunkWords * expanded / ((successors + 1) * (ws.words + 1))
	modest := max(maxChunk/4, ws.known>>12) // so that buffers are a small part of the memory
	ws.chunkSize = max(1, min(fits, maxChunk, modest, 2*ws.chunkSize))
	return chunks
}

func (ws *workers) batches(chunks []*chunk) []*visited.Batch {
	ws.admitted = ws.admitted[:0]
	for _, c := range chunks {
		ws.admitted = append(ws.admitted, &c.Batch)
	}
	return ws.admitted
}

// widen makes keys at least so wide.
func (ws *workers) widen(words int) {
	if words <= ws.words {
		return
	}
	ws.verifyViews()
	ws.Forget()
	ws.dropExpanders()
	ws.words = words
}

func (ws *workers) dropExpanders() {
	for _, w := range ws.all {
		w.Expander = nil
	}
}

// verifyViews panics with a fault if a view has been changed. It comes before
// whatever would lose the evidence: the end of an expander, and a checkpoint.
func (ws *workers) verifyViews() {
	if ws.known <= soloStates {
		ws.all[0].verify()
		return
	}
	ws.crew.Each(len(ws.all), func(_, i int) { ws.all[i].verify() })
}

// Forget is for when the keys that the workers made lately are not in the set after all.
func (ws *workers) Forget() {
	for _, w := range ws.all {
		w.sifter.Forget()
	}
}

// fired says which actions have been enabled.
func (ws *workers) fired() []bool {
	return ws.union(func(w *worker) []bool { return w.Out.Fired })
}

// boundsReached says which of Program.Bounds some state was past.
func (ws *workers) boundsReached() []bool {
	return ws.union(func(w *worker) []bool { return w.bounds })
}

func (ws *workers) union(of func(*worker) []bool) []bool {
	union := slices.Clone(of(ws.all[0]))
	for _, w := range ws.all[1:] {
		for i, set := range of(w) {
			union[i] = union[i] || set
		}
	}
	return union
}
