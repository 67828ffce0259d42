package symmetry

import "mcheck/checker/internal/model"

// Reduction is a program to search in place of one that declares a symmetry,
// with the way back from its paths. It is for safety properties only.
type Reduction struct {
	*subject
	rigour rigour
}

const (
	// wholeStates is the most states of a model whose symmetry is proved by visiting them all.
	wholeStates = 10_000
	// A model of so many classes, and of groups so large, gets a dense audit.
	denseClasses, denseIDs = 3_000, 12
)

// Classes returns the reduction to one state of each class, for judging some properties.
func Classes(prog *model.Program, judged []int) Reduction {
	return Reduction{newSubject(prog, judged), light}
}

// Program returns the program to search. That finds a fault if it sees that the model is not symmetric.
func (r Reduction) Program() *model.Program { return r.program(r.rigour) }

// MostStates returns how many states so many classes can stand for, or 0 if the group is too large to list.
func (r Reduction) MostStates(classes int) int {
	if r.all == nil {
		return 0
	}
	return classes * (1 + len(r.all))
}

// Audit returns a reduction that tests the symmetry harder, if the model is small
// enough. It has so many classes, and so many states if counted, or else more.
func (r Reduction) Audit(classes, states int, counted bool) (audit Reduction, ok bool) {
	if counted && states <= wholeStates {
		return Reduction{r.subject, whole}, true
	}
	return Reduction{r.subject, dense}, classes <= denseClasses && r.largest <= denseIDs
}
