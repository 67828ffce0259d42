package symmetry

import (
	"maps"
	"slices"

	"mcheck/checker/internal/engine/search"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/properties"
)

// walker follows a run of the real model, and keeps its path.
type walker struct {
	*auditor
	path  *graph.Path // nil before the first step
	state model.State
}

// walk runs f, and puts any fault in the outcome, with the path up to it.
func (j *subject) walk(out *search.Outcome, f func(*walker)) (ok bool) {
	w := &walker{auditor: j.newAuditor(new(guard.Cursor))}
	fault := w.cursor.Catch(func() { f(w) })
	if fault != nil {
		out.Stop, out.Complete, out.Fault, out.FaultPath = search.Faulty, false, fault, w.path
	}
	return fault == nil
}

func (w *walker) take(steps []model.Step, i int) {
	if i < 0 || i >= len(steps) {
		w.lost()
	}
	if w.state = steps[i].To; w.path == nil {
		w.path = &graph.Path{Initial: i, Loop: -1}
	} else {
		w.path.Edges = append(w.path.Edges, i)
	}
}

func (w *walker) lost() {
	w.cursor.At = nil
	guard.Failf("did not repeat a run that the search found. %s", guard.Impure)
}

// compare audits the state against its representative, and returns that with the renaming.
func (w *walker) compare(withSteps bool) (representative model.State, n names, steps []model.Step) {
	representative, n = w.canonical(w.state)
	if w.sameAnswers(w.conditions, w.state, n); withSteps {
		steps = w.machine.Steps(w.state)
		w.sameSteps(w.state, steps, n)
	}
	return representative, n, steps
}

// lift takes the real steps that correspond to a path through representatives.
func (w *walker) lift(path *graph.Path) {
	w.take(w.machine.Initial(), path.Initial)
	for _, edge := range path.Edges {
		representative, n, steps := w.compare(true)
		marks := w.marks(representative, w.machine.Steps(representative), nil)
		if edge >= len(marks) {
			w.lost()
		}
		w.take(steps, slices.Index(w.marks(w.state, steps, n), marks[edge]))
	}
}

// follow takes a real path, and compares each state on the way with its representative.
func (w *walker) follow(path *graph.Path, compare bool) {
	w.take(w.machine.Initial(), path.Initial)
	for _, edge := range path.Edges {
		if compare {
			w.compare(true)
		}
		w.take(w.machine.Steps(w.state), edge)
	}
}

// examine looks in the real state for what the search met in its representative.
// Swaps come first, since they are the easiest to follow.
func (w *walker) examine(r rigour) {
	representative, n := w.canonical(w.state)
	renamings := append(w.swaps(), slices.Clone(n))
	conditions, steps := w.trials(representative, r)
	for _, next := range slices.Concat(conditions, steps) {
		renamings = append(renamings, n.then(next))
	}
	w.sameAnswers(w.conditions, w.state, renamings...)
	w.sameSteps(w.state, w.machine.Steps(w.state), renamings...)
}

// realise turns the paths of a search of some rigour into those of the real model.
func (j *subject) realise(out *search.Outcome, r rigour) {
	if out.Fault != nil {
		j.walk(out, func(w *walker) { w.explain(out, r) })
		return
	}
	for _, property := range slices.Sorted(maps.Keys(out.Paths)) {
		if !j.walk(out, func(w *walker) {
			w.lift(out.Paths[property])
			w.compare(j.prog.Properties[property].Kind == properties.KindDeadlock)
			out.Paths[property] = w.path
		}) {
			return
		}
	}
}

// explain finds a search's fault again on a real run.
func (w *walker) explain(out *search.Outcome, r rigour) {
	switch {
	case out.FaultPath == nil:
		lonely := -1
		defer func() {
			if lonely >= 0 {
				w.path = &graph.Path{Initial: lonely, Loop: -1}
			}
		}()
		w.sameStart(w.machine.Initial(), &lonely)
		return
	case r == whole:
		w.follow(out.FaultPath, false)
	default:
		w.lift(out.FaultPath)
	}
	out.FaultPath = w.path
	w.examine(r)
}
