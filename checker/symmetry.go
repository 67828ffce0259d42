package checker

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/reduce/symmetry"
	"mcheck/properties"
)

// Symmetric declares that some IDs are interchangeable, for [Options.Symmetry]:
// renaming them in a state renames its steps, and changes no safety property.
// Call it once for each group.
//
// A renaming goes by type. It changes every [ID] and [Set] in the state, and the
// order of every [PerID]; an ID that is kept in an int or a string escapes it.
func (sys *System[S]) Symmetric(ids Set) {
	var group []int
	for id := range ids.All() {
		group = append(group, int(id))
	}
	sys.def.Symmetry.Declare(group)
}

// Interchangeable returns the names in each group that the model declares symmetric.
func (in *Instance) Interchangeable() (groups [][]string) {
	y := &in.prog.Symmetry
	for _, ids := range y.Groups {
		names := make([]string, len(ids))
		for i, id := range ids {
			if names[i] = fmt.Sprint(id); id < len(y.Names) {
				names[i] = y.Names[id]
			}
		}
		groups = append(groups, names)
	}
	return groups
}

// allowsSymmetry returns the reason if the options ask for a reduction that cannot be had.
func (in *Instance) allowsSymmetry(o Options) error {
	switch y := &in.prog.Symmetry; {
	case !o.Symmetry:
		return nil
	case o.Search == Random:
		return errors.New("random search stores no states, so it has no use for symmetry")
	case y.Groups == nil:
		return errors.New("the model declares no symmetry with these settings; say what is interchangeable with Symmetric, or check without --symmetry")
	case y.Problem != "":
		return &ModelError{Message: "the model's symmetry cannot be used: " + y.Problem, File: y.File, Line: y.Line}
	}
	return nil
}

// unreducedDir is where, inside a checkpoint of classes, the search of all states keeps its own.
const unreducedDir = "unreduced"

// reduce judges safety on classes. Liveness and measures are often about one
// process, so a second search judges them on all the states.
func (c *check) reduce(cfg search.Config) (*Result, error) {
	safety, rest := *c, *c
	isLiveness := func(i int) bool { return c.prog.Properties[i].Kind == properties.KindLiveness }
	safety.cfg.Properties, safety.cfg.Measures = slices.DeleteFunc(slices.Clone(c.cfg.Properties), isLiveness), nil
	rest.cfg.Properties = slices.DeleteFunc(slices.Clone(c.cfg.Properties), func(i int) bool { return !isLiveness(i) })
	if len(safety.cfg.Properties) == 0 {
		return c.unreduced(cfg)
	}
	first, second := cfg, cfg
	first.Properties, first.Measures = safety.cfg.Properties, nil
	r, err := safety.reduced(first)
	if err != nil || len(rest.cfg.Properties)+len(rest.cfg.Measures) == 0 {
		return r, err
	}
	second.Properties = slices.DeleteFunc(slices.Clone(rest.cfg.Properties), c.unjudgeable)
	if cfg.Checkpoint != "" {
		second.Checkpoint = filepath.Join(cfg.Checkpoint, unreducedDir)
	}
	switch {
	case cfg.FailFast && r.Verdict() == Violated:
		rest.found = &search.Outcome{Stop: search.Failed}
	case len(second.Properties)+len(second.Measures) == 0:
		rest.found = &search.Outcome{Stop: search.Decided}
	}
	other, err := rest.unreduced(second)
	if err == nil && other.Complete && r.Cause == AllDecided { // a complete check counts every class
		first.Properties, first.Checkpoint = nil, ""
		r, err = safety.reduced(first)
	}
	if err != nil {
		return nil, err
	}
	c.merge(r, other)
	return r, nil
}

// reduced searches the classes, and keeps what an earlier search of them decided.
func (c *check) reduced(cfg search.Config) (*Result, error) {
	found, err := symmetry.Search(c.ctx, c.prog, cfg)
	if err != nil {
		return nil, err
	}
	if c.found != nil {
		found.Paths = c.found.Paths
	}
	c.found = found
	r, err := c.result()
	if err == nil {
		r.Reduced = true
	}
	return r, err
}

// unreduced searches all the states, unless the outcome is known already.
func (c *check) unreduced(cfg search.Config) (r *Result, err error) {
	if c.found == nil {
		if c.found, err = search.Run(c.ctx, c.prog, cfg); err != nil {
			return nil, err
		}
	}
	if r, err = c.result(); err == nil {
		r.Unreduced = r.States
	}
	return r, err
}

// merge adds the unreduced search's result to that on classes.
func (c *check) merge(r, other *Result) {
	safety, liveness := r.Properties, other.Properties
	r.Properties, r.Measures, r.Unreduced = nil, other.Measures, other.Unreduced
	for _, property := range c.cfg.Properties {
		from := &safety
		if c.prog.Properties[property].Kind == properties.KindLiveness {
			from = &liveness
		}
		r.Properties, *from = append(r.Properties, (*from)[0]), (*from)[1:]
	}
	if !other.Complete && other.Cause != AllDecided && (r.Complete || r.Cause == AllDecided || other.Cause == Interrupted) {
		r.Complete, r.Cause, r.Growing = false, other.Cause, other.Growing
	}
}
