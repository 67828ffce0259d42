package symmetry

import (
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
)

// Refusal is a fault of the model, with the path up to it if there is one.
type Refusal struct {
	Fault *guard.Fault
	Path  *graph.Path
}

// Lift turns a path that decides a property in the reduction into one of the real model.
func (r Reduction) Lift(watch *guard.Watch, path *graph.Path, property int) (*graph.Path, *Refusal) {
	return r.walk(watch, func(w *walker) {
		w.lift(path)
		w.compare(question.ScopeOf(r.prog.Properties[property].Kind) == question.End)
	})
}

// Explain finds the fault of a search of the reduction again on a real run.
func (r Reduction) Explain(watch *guard.Watch, found Refusal) *Refusal {
	path, refusal := r.walk(watch, func(w *walker) { w.explain(found.Path, r.rigour) })
	if refusal == nil {
		return &Refusal{found.Fault, path}
	}
	return refusal
}

// ExplainMissed finds the asymmetry on a real path that the search of the classes should have found too.
func (r Reduction) ExplainMissed(watch *guard.Watch, path *graph.Path) *Refusal {
	_, refusal := r.walk(watch, func(w *walker) {
		w.follow(path, true)
		w.examine(light)
		w.lost()
	})
	return refusal
}

// walker follows a run of the real model, and keeps its path.
type walker struct {
	*auditor
	path  *graph.Path // nil before the first step
	state model.State
}

// walk runs f, and returns the path that it took.
func (j *subject) walk(watch *guard.Watch, f func(*walker)) (*graph.Path, *Refusal) {
	w := &walker{auditor: j.newAuditor(new(guard.Cursor))}
	watch.Own(w.cursor)
	if fault := w.cursor.Catch(func() { f(w) }); fault != nil {
		return nil, &Refusal{fault, w.path}
	}
	return w.path, nil
}

func (w *walker) start(i int) {
	step := model.InitialAt(w.machine, i)
	if step == nil {
		w.lost()
	}
	w.state, w.path = step.To, &graph.Path{Initial: i, Loop: -1}
}

func (w *walker) take(steps []model.Step, i int) {
	w.cursor.Check()
	if i < 0 || i >= len(steps) {
		w.lost()
	}
	w.state, w.path.Edges = steps[i].To, append(w.path.Edges, i)
}

func (w *walker) lost() {
	w.cursor.At = nil
	guard.Failf("did not repeat a run that the search found. %s", guard.Impure)
}

// compare audits the state against its representative, and returns that with the renaming.
func (w *walker) compare(withSteps bool) (representative model.State, n names, steps []model.Step) {
	representative, n = w.canonical(w.state)
	w.sameAnswers(w.conditions, w.state, n)
	if withSteps {
		steps = w.machine.Steps(w.state)
		w.sameSteps(w.state, steps, n)
	}
	return representative, n, steps
}

// lift takes the real steps that correspond to a path through representatives.
func (w *walker) lift(path *graph.Path) {
	w.start(path.Initial)
	for _, edge := range path.Edges {
		representative, n, steps := w.compare(true)
		marks := w.marks(nil, representative, w.machine.Steps(representative), nil)
		if edge >= len(marks) {
			w.lost()
		}
		w.take(steps, slices.Index(w.marks(nil, w.state, steps, n), marks[edge]))
	}
}

// follow takes a real path, and compares each state on the way with its representative.
func (w *walker) follow(path *graph.Path, compare bool) {
	w.start(path.Initial)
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
	conditions, steps := w.sampler.trials(representative, r)
	for _, next := range slices.Concat(conditions, steps) {
		renamings = append(renamings, n.then(next))
	}
	w.sameAnswers(w.conditions, w.state, renamings...)
	w.sameSteps(w.state, w.machine.Steps(w.state), renamings...)
}

// explain finds a search's fault again on a real run.
func (w *walker) explain(path *graph.Path, r rigour) {
	switch {
	case path == nil:
		lonely := -1
		defer func() {
			if lonely >= 0 {
				w.path = &graph.Path{Initial: lonely, Loop: -1}
			}
		}()
		w.sameStart(&lonely)
		return
	case r == whole:
		w.follow(path, false)
	default:
		w.lift(path)
	}
	w.examine(r)
}
