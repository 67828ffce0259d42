package reference

import (
	"cmp"
	"context"
	"testing"

	"mcheck/checker"
)

// mode is one way of running the engine, and what it promises.
type mode struct {
	name string
	// check returns neither a result nor an error if the mode does not suit the trial.
	check func(t *testing.T, c *trial, in *checker.Instance, o checker.Options) (*checker.Result, error)

	shortest  bool // a safety property's trace is as short as can be
	canonical bool // its verdicts and traces are those of every other canonical mode
	reduces   bool // it counts fewer states than there are
	samples   bool // it may miss anything, and so never ends complete
}

// modes are all compared with the reference. A large trial runs in each of them for
// some selection, or in a soak for all, and a small one in the first and at most one other.
var modes = []mode{
	{name: "1 worker", check: with(func(o *checker.Options) { o.Workers = 1 }), shortest: true, canonical: true},
	{name: "2 workers", check: with(func(o *checker.Options) { o.Workers = 2 }), shortest: true, canonical: true},
	{name: "8 workers", check: with(func(o *checker.Options) { o.Workers = 8 }), shortest: true, canonical: true},
	{name: "depth first", check: with(func(o *checker.Options) { o.Search = checker.DepthFirst })},
	{name: "random walks", check: with(walking), samples: true},
	{name: "resumed", check: resumed(false), shortest: true, canonical: true},
	{name: "on disk", check: resumed(true), shortest: true, canonical: true},
}

func walking(o *checker.Options) {
	o.Search, o.Seed, o.Workers, o.MaxStates = checker.Random, uint64(o.MaxStates), 2, cmp.Or(o.MaxStates, 600)
}

// with makes a mode out of a change of options.
func with(change func(*checker.Options)) func(*testing.T, *trial, *checker.Instance, checker.Options) (*checker.Result, error) {
	return func(_ *testing.T, _ *trial, in *checker.Instance, o checker.Options) (*checker.Result, error) {
		change(&o)
		return in.Check(context.Background(), o)
	}
}
