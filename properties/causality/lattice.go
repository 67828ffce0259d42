package causality

import (
	"context"
	"errors"
	"math/big"
	"slices"
)

// Limits bounds the work of a question about the whole lattice, whose size can
// be exponential in the number of processes. Zero means no limit.
type Limits struct {
	Cuts   int64 // the most consistent cuts to visit
	Memory int64 // roughly the most bytes to hold
}

// The errors for a question that is left open because it would pass its [Limits].
var (
	ErrCutLimit    = errors.New("more consistent cuts than the limit")
	ErrMemoryLimit = errors.New("the lattice needs more memory than the limit")
)

// Counts is the size of a lattice.
type Counts struct {
	// Cuts counts the consistent cuts, the empty and the full one included.
	Cuts *big.Int
	// Linearizations counts the total orders of the events that respect
	// happened-before: the paths from the empty cut to the full one.
	Linearizations *big.Int
}

// Count counts the consistent cuts and the linearizations. It visits each cut
// once, holds two levels of the lattice at a time, and lists no linearization.
// The error is [ErrCutLimit], [ErrMemoryLimit] or the context's.
func (x *Execution) Count(ctx context.Context, limits Limits) (Counts, error) {
	if limits.Cuts > 0 && x.surelyExceeds(limits.Cuts) {
		return Counts{}, ErrCutLimit
	}
	w := walk{Execution: x, limits: limits, counting: true}
	if err := w.run(ctx); err != nil {
		return Counts{}, err
	}
	return Counts{Cuts: big.NewInt(w.visited), Linearizations: product(w.factors)}, nil
}

// Possibly reports whether the predicate is true in some consistent cut, and
// returns such a cut with the fewest events. The predicate must neither keep
// nor change its argument. The errors are those of [Execution.Count].
func (x *Execution) Possibly(ctx context.Context, limits Limits, predicate func(Cut) bool) (holds bool, witness Cut, err error) {
	w := walk{Execution: x, limits: limits, visit: func(c Cut) verdict {
		if !predicate(c) {
			return expand
		}
		holds, witness = true, slices.Clone(c)
		return halt
	}}
	err = w.run(ctx)
	return holds, witness, err
}

// Definitely reports whether every linearization passes through a cut where the
// predicate is true. If not, it returns a linearization that avoids them all.
// The predicate and the errors are as for [Execution.Possibly].
func (x *Execution) Definitely(ctx context.Context, limits Limits, predicate func(Cut) bool) (holds bool, avoiding []Event, err error) {
	escaped := false
	w := walk{Execution: x, limits: limits, tracing: true, visit: func(c Cut) verdict {
		if predicate(c) {
			return prune
		}
		escaped = slices.Equal(c, x.length)
		return expand
	}}
	if err := w.run(ctx); err != nil {
		return false, nil, err
	}
	if !escaped {
		return true, nil, nil
	}
	return false, w.pathToFull(), nil
}

// surelyExceeds looks for a quick proof that there are more than limit cuts.
// From any consistent cut, the processes can each run on alone until they need
// a message from outside it, and every combination of those runs is consistent.
func (x *Execution) surelyExceeds(limit int64) bool {
	const patience = 1 << 24 // rounds times processes
	cut, reach := make(Cut, len(x.length)), make(Cut, len(x.length))
	for found, work := int64(1), 0; !slices.Equal(cut, x.length) && work < patience; work += len(cut) {
		box := int64(1)
		for p := range cut {
			for x.enabled(cut, p, reach[p]) {
				reach[p]++
			}
			side := int64(reach[p] - cut[p] + 1)
			if box > limit/side {
				return true
			}
			box *= side
		}
		if box-1 > limit-found {
			return true
		}
		found += box - 1
		copy(cut, reach)
	}
	return false
}

// product multiplies by halves, which keeps the operands of like size.
func product(factors []*big.Int) *big.Int {
	switch len(factors) {
	case 0:
		return big.NewInt(1)
	case 1:
		return factors[0]
	}
	half := len(factors) / 2
	return new(big.Int).Mul(product(factors[:half]), product(factors[half:]))
}
