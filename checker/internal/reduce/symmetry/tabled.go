package symmetry

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// tabled implements model.Expander on classes by look-ups, for a model whose parts recur.
type tabled struct {
	layer.Rewriter
	form     *numbered
	labeller *labeller[uint64]

	// The current state, with what its parts add up to.
	current  tables.Parts
	outlines []*outline
	colours  []uint64
	links    int
	// successor has the outlines of the state that is being made canonical.
	successor []*outline

	mirror *mirror // nil unless it audits
}

func (j *subject) newTabled(renamer model.PartRenamer, space *tables.Space, cursor *guard.Cursor, words int) *tabled {
	parts := j.prog.Parts
	e := &tabled{
		Rewriter: layer.Rewriter{Expander: j.prog.NewExpander(space, cursor, words), Successor: tables.NewParts(space, parts, words)},
		current:  tables.NewParts(space, parts, words), outlines: make([]*outline, parts), successor: make([]*outline, parts),
		colours: make([]uint64, len(j.identity)),
	}
	e.form = newNumbered(j.group, renamer, &e.Successor)
	e.labeller, e.Rewrite = newLabeller(j.group, e.form), e.canonicalise
	if cursor.Care == guard.Searching {
		e.mirror = j.newMirror(e, cursor)
	}
	return e
}

func (e *tabled) Load(key []uint64) {
	e.Rewriter.Load(key)
	e.current.Load(key)
	e.form.outlinesOf(e.current.Fields, e.outlines)
	clear(e.colours)
	e.links = 0
	for _, o := range e.outlines {
		if o != nil {
			e.links += o.links
			for id, colour := range o.colours {
				e.colours[id] += colour
			}
		}
	}
	if e.mirror != nil {
		e.mirror.auditConditions()
	}
}

func (e *tabled) Expand(_ uint64, out *model.Out) bool {
	learned := out.Learned
	obliged := e.Rewriter.Expand(0, out)
	if e.mirror != nil {
		e.mirror.auditSteps(out.Learned != learned, obliged, out.Fired)
	}
	return obliged
}

// canonicalise works out a successor's colours from those of the current state,
// which settles the names unless IDs that refer to others are tied.
func (e *tabled) canonicalise(key []uint64) {
	l, before, after := e.labeller, e.current.Fields, e.Successor.Fields
	colours, links := l.colours, e.links
	copy(colours, e.colours)
	copy(e.successor, e.outlines)
	moved := before[e.form.context] != after[e.form.context]
	for part, id := range after {
		if id == before[part] && !moved {
			continue
		}
		old, fresh := e.outlines[part], e.form.outlineOf(after, part)
		e.successor[part] = fresh
		if old != nil {
			links -= old.links
			for id, colour := range old.colours {
				colours[id] -= colour
			}
		}
		if fresh != nil {
			links += fresh.links
			for id, colour := range fresh.colours {
				colours[id] += colour
			}
		}
	}
	var n names
	if distinct := l.sort(colours); links == 0 || distinct == len(colours) || distinct == l.members && e.refine(colours) {
		n = l.name()
	} else {
		_, n = l.canonical(after)
	}
	if n.changes() {
		e.form.pack(key, after, e.successor, n)
	}
}

// refine does the one round of labeller.refine that follows when the IDs of the groups
// already differ in colour and there are other IDs. It reports whether they still differ.
func (e *tabled) refine(colours []uint64) bool {
	var old [64]uint64
	copy(old[:], colours)
	for _, o := range e.successor {
		if o != nil && o.links > 0 {
			spread(colours, &old, &o.sketch)
		}
	}
	return e.labeller.sort(colours) == e.labeller.members
}

func (e *tabled) Verify(all bool) {
	e.Rewriter.Verify(all)
	if e.mirror != nil {
		e.mirror.Verify(all)
	}
}

// digest hashes the current state, in the same way in every run.
func (e *tabled) digest() (hash uint64) {
	for _, o := range e.outlines {
		if o != nil {
			hash = codec.Mix(hash, o.digest)
		}
	}
	return hash
}
