package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/visited"
	"mcheck/internal/ranks"
)

// cluster is the peers of one rank among several. They all run the same search,
// on a visited.Shared, and each choice that it makes rests on what all have been told.
type cluster struct {
	s       *search
	ctx     context.Context
	phase   *ranks.Phase
	store   *visited.Shared
	premise string
	run     uint64 // tells this run's checkpoints from those of others

	halt      engine.Halt // the first that the ranks have agreed on
	facts     int         // how many of the codec's have been taken up
	shares    []int
	all       []*chunk
	summaries []chunk // of the other ranks' slices

	mu       sync.Mutex // for these, since the search may have been abandoned
	err      error
	deserted bool // it was broken off because another rank had left
}

// The topics of the exchanges.
const (
	aboutStart = visited.Topics + iota
	aboutSlice
	aboutAny
	aboutUnion
	aboutDigest
	aboutTables
	aboutSaves
)

func newCluster(ctx context.Context, s *search, g *ranks.Group, premise string) *cluster {
	s.workers.partitions = 1
	return &cluster{s: s, ctx: ctx, phase: g.Begin(s.workers.space.Adopt), premise: premise, summaries: make([]chunk, g.Size)}
}

func (c *cluster) storePeers() visited.Peers {
	return visited.Peers{Rank: c.phase.Rank, Size: c.phase.Size, Exchange: c.exchange, Halted: c.s.halted}
}

// exchange implements ranks.Exchanger, and passes on a halt.
func (c *cluster) exchange(topic byte, out [][]byte) [][]byte {
	in, halt, err := c.phase.Exchange(topic, byte(engine.HaltOf(c.ctx, c.s.watch.Limit())), out)
	if err != nil {
		c.breakOff(err)
	}
	if c.halt == engine.NoHalt && halt != 0 {
		c.halt = engine.Halt(halt)
		c.s.watch.Halt(c.halt.Limit())
	}
	return in
}

// breakOff ends the search with an error, or because another rank has left it.
func (c *cluster) breakOff(err error) {
	c.mu.Lock()
	if errors.Is(err, ranks.ErrLeft) {
		c.deserted = !c.s.watch.Halted()
	} else {
		c.err = err
	}
	c.mu.Unlock()
	c.s.watch.Halt(guard.Time)
	c.s.watch.BreakAtLimit()
}

func gather[T any](c *cluster, topic byte, own T) []T {
	return ranks.All(c.exchange, c.phase.Size, topic, own)
}

// requireSame breaks the search off unless all ranks have the same value. The problem takes a rank's number.
func requireSame[T comparable](c *cluster, values []T, problem string) {
	if r := slices.IndexFunc(values, func(v T) bool { return v != values[0] }); r >= 0 {
		c.breakOff(fmt.Errorf(problem, r))
	}
}

const (
	otherModel = "the model has other states, steps or answers on rank %d than on rank 0, " +
		"as when Build reads a file or a variable that differs between machines"
	otherTables = "the tables of rank %d are not those of rank 0, so the search is void"
)

func (c *cluster) join(from *saved) {
	s, point := c.s, ""
	if from != nil {
		point = fmt.Sprint(from.Run, from.position, from.Count)
	}
	requireSame(c, gather(c, aboutStart, fmt.Sprint(s.Properties, c.premise)), otherModel)
	requireSame(c, gather(c, aboutStart, point), "the checkpoint of rank %d is not from the same run as that of rank 0; "+
		"give each rank the directory that it had, or start again in another")
	c.run = gather(c, aboutStart, rand.Uint64())[0]
	c.verify(true)
	s.workers.space.Share(c.phase.Publish)
	c.takeUpFacts()
}

// takeUpFacts learns what the other ranks have found out about the model's values, before a state of theirs is decoded.
func (c *cluster) takeUpFacts() {
	s := c.s
	if fault := s.finder.cursor.Catch(func() { c.facts = layer.TakeUpFacts(s.Program.Scope, s.workers.space, c.facts) }); fault != nil {
		panic(fault)
	}
	s.visitOrigins()
}

func (c *cluster) limit() guard.Limit { return c.halt.Limit() }
func (c *cluster) first(int) int      { return c.store.First() }
func (c *cluster) any(own bool) bool  { return slices.Contains(gather(c, aboutAny, own), true) }

func (c *cluster) union(own []bool) []bool {
	for _, flags := range gather(c, aboutUnion, own) {
		for i, set := range flags {
			own[i] = own[i] || set
		}
	}
	return own
}

func (c *cluster) compare(digest uint64) { requireSame(c, gather(c, aboutDigest, digest), otherModel) }

func (c *cluster) verify(keys bool) {
	types, ambiguous := map[string]int{}, c.any(codec.Ambiguous()) // after which no entry is under way
	if keys {
		requireSame(c, gather(c, aboutTables, c.s.workers.space.Digest()), otherTables)
	}
	for _, theirs := range gather(c, aboutTables, codec.DynamicTypes()) {
		for name, place := range theirs {
			known, met := types[name]
			types[name], ambiguous = place, ambiguous || met && known != place
		}
	}
	if ambiguous {
		c.breakOff(errSameName)
	}
}

// saves implements checkpoint.Subject.Saves.
func (c *cluster) saves(own int) []int { return gather(c, aboutSaves, own) }

// parting is how a rank's search has ended.
type parting struct {
	Finished bool // it has made every exchange
	Stop     engine.Stop
	States   int
	Halt     engine.Halt // a limit of its own that broke it off
	Stuck    *guard.Site
	Fault    *guard.Fault
	Error    string
}

// leave waits for the other ranks. An answer of None stands only if all have come to the same end.
func (c *cluster) leave(out engine.Outcome, ending guard.Ending, err error) (engine.Outcome, error) {
	c.mu.Lock()
	own := parting{Finished: ending == guard.Ending{}, Stop: out.Stop, States: out.States, Stuck: out.Stuck, Fault: out.Fault}
	if !c.deserted {
		own.Halt = engine.HaltOf(c.ctx, c.s.watch.HaltedBy())
	}
	err = cmp.Or(err, c.err)
	c.mu.Unlock()
	if err != nil {
		own.Error = err.Error()
	}
	var cause parting
	finished, alike := true, true
	for r, p := range ranks.Leave(c.phase, own) {
		p = cmp.Or(p, &parting{}) // a rank that has closed the group gives its reason there
		if p.Error != "" && (err == nil || errors.Is(err, ranks.ErrAstray)) {
			err = fmt.Errorf("on rank %d: %s", r, p.Error)
		}
		finished, alike = finished && p.Finished, alike && p.Stop == own.Stop && p.States == own.States
		cause = parting{Halt: cmp.Or(cause.Halt, p.Halt), Stuck: cmp.Or(cause.Stuck, p.Stuck), Fault: cmp.Or(cause.Fault, p.Fault)}
		p.Halt.Note(c.phase.Group)
	}
	switch {
	case err != nil:
		return engine.Outcome{}, err
	case finished && alike:
		return out, nil
	case cause.Fault != nil:
		out.Stop, out.Fault = engine.Faulty, cmp.Or(out.Fault, cause.Fault)
	case finished:
		return engine.Outcome{}, ranks.ErrAstray
	default:
		out.Stop, out.Stuck = engine.StopAt(cmp.Or(cause.Halt.Limit(), guard.Time)), cause.Stuck
	}
	out.Withdraw(out.Stop)
	return out, nil
}
