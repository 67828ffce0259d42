package layer

import (
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// Rewriter is an expander that replaces each successor of another by a representative.
// It skips no step, since two that commute need not once their results are replaced.
type Rewriter struct {
	model.Expander
	// Successor holds the state that Rewrite is given the key of.
	Successor tables.Parts
	// Rewrite changes a key into its representative's.
	Rewrite func(key []uint64)

	results []uint64 // the records of the last Expand, as the steps made them
}

// Expand implements model.Expander.
func (r *Rewriter) Expand(_ uint64, out *model.Out) bool {
	start, words := len(out.Records), len(r.Successor.Key)
	obliged := r.Expander.Expand(0, out)
	made := out.Records[start:]
	if out.All {
		r.results = append(r.results[:0], made...)
	}
	for ; len(made) > 0; made = made[words+1:] {
		r.Represent(made[:words])
		made[words] = 0
	}
	return obliged
}

// Represent implements model.Representer.
func (r *Rewriter) Represent(key []uint64) {
	r.Successor.Load(key)
	r.Rewrite(key)
}

// Select implements model.Expander. A step is judged by its own result.
func (r *Rewriter) Select(i int, edge model.Edge, key []uint64) {
	r.Expander.Select(i, edge, r.results[i*(len(key)+1):][:len(key)])
}
