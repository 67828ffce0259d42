package question

import (
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// Judge puts the open questions to one state after another, for one goroutine.
// Its methods panic when the model is at fault; what was found until then stands.
type Judge struct {
	Open     *Open
	Expander model.Expander
	Space    *tables.Space
	// Out collects the successors. Its All must be set if Open.NeedsEveryStep.
	Out model.Out
	// State is the caller's number for the current state.
	State int
	// Found has the first finding about each property since the last Reset.
	Found []Finding

	found  []bool // by property
	stride int    // of Out.Records
	judged int
	// These are what the current state's steps could break.
	steps   []int
	stables []test
}

// Finding is a state, or a step from it, that decides a property.
type Finding struct {
	State    int `json:"state"`
	Edge     int `json:"edge"` // the step's place among all of the state's, or AtState
	Property int `json:"property"`
}

// AtState is the Edge of a finding that is about no step.
const AtState = -1

// Within is what Load returns for a state that is inside every bound.
const Within = -1

// Views are checked for changes after each of the first states, and then now and again.
const verifyFirst, verifyEvery = 512, 4096

// Reset forgets the findings and the successors.
func (j *Judge) Reset() {
	for _, f := range j.Found {
		j.found[f.Property] = false
	}
	j.Found, j.Out.Records = j.Found[:0], j.Out.Records[:0]
}

func (j *Judge) note(edge, property int) {
	if j.found == nil {
		j.found = make([]bool, len(j.Open.open))
	}
	if !j.found[property] {
		j.found[property], j.Found = true, append(j.Found, Finding{j.State, edge, property})
	}
}

// Asserted takes the assertions that failed in a step, which may be one that makes an initial state.
func (j *Judge) Asserted(edge int, failed []int) {
	for _, property := range failed {
		if j.Open.Has(property) {
			j.note(edge, property)
		}
	}
}

// Load judges a state. It returns the first of Program.Bounds that the state is past, or Within.
func (j *Judge) Load(key []uint64) (bound int) {
	j.stride = len(key) + 1
	j.Expander.Load(key)
	open := j.Open
	for _, t := range open.states {
		if open.open[t.property] && j.Expander.Holds(t.condition) == t.wanted {
			j.note(AtState, t.property)
		}
	}
	for i, condition := range open.bounds {
		if !j.Expander.Holds(condition) {
			return i
		}
	}
	return Within
}

// AppendTruth appends the recorded conditions of the current state, as a graph holds them.
func (j *Judge) AppendTruth(truth []byte) []byte {
	for i, condition := range j.Open.Recorded {
		if i%8 == 0 {
			truth = append(truth, 0)
		}
		var bit byte
		if j.Expander.Holds(condition) {
			bit = 1
		}
		truth[len(truth)-1] |= bit << (i % 8)
	}
	return truth
}

// Expand adds the current state's successors to Out.Records, leaves their edges
// alone in Out.Edges, and judges them. It reports whether an obligatory step is enabled.
func (j *Judge) Expand(sleep uint64) (obliged bool) {
	j.Out.Edges = j.Out.Edges[:0]
	obliged = j.Expander.Expand(sleep, &j.Out)
	if !obliged {
		j.judgeEnd()
	}
	if len(j.Out.Edges) > 0 {
		j.judgeSteps()
	}
	j.judged++
	if j.judged < verifyFirst || j.judged%verifyEvery == 0 {
		j.Expander.Verify(false)
	}
	return obliged
}

func (j *Judge) judgeEnd() {
	for _, t := range j.Open.ends {
		if j.Open.open[t.property] && j.Expander.Holds(t.condition) == t.wanted {
			j.note(AtState, t.property)
		}
	}
}

// Successor returns the key that the current state's i-th edge leads to.
func (j *Judge) Successor(i int) []uint64 {
	at := len(j.Out.Records) - (len(j.Out.Edges)-i)*j.stride
	return j.Out.Records[at : at+j.stride-1]
}

// Select makes the current state's i-th edge the expander's current step.
func (j *Judge) Select(i int) { j.Expander.Select(i, j.Out.Edges[i], j.Successor(i)) }

func (j *Judge) judgeSteps() {
	open := j.Open
	j.steps, j.stables = j.steps[:0], j.stables[:0]
	for _, property := range open.steps {
		if open.open[property] {
			j.steps = append(j.steps, property)
		}
	}
	for _, t := range open.stables {
		if open.open[t.property] && j.Expander.Holds(t.condition) {
			j.stables = append(j.stables, t)
		}
	}
	selects := len(j.steps)+len(j.stables) > 0
	if !selects && !open.assertions {
		return
	}
	for i := range j.Out.Edges {
		if failed := j.Out.Edges[i].Failed; failed != 0 {
			j.Asserted(i, j.Space.Failed(failed))
		}
		if selects {
			j.judgeStep(i)
		}
	}
}

func (j *Judge) judgeStep(i int) {
	j.Select(i)
	for _, property := range j.steps {
		if !j.Expander.Allows(property) {
			j.note(i, property)
		}
	}
	for _, t := range j.stables {
		if j.Expander.HoldsAfter(t.condition) == t.wanted {
			j.note(i, t.property)
		}
	}
}
