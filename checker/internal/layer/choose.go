package layer

import (
	"fmt"
	"slices"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/properties"
)

// maxOutcomes bounds the outcomes of one step, which all have to be held at once.
const maxOutcomes = 1 << 20

// Chooser runs a step once for each combination of its choices:
//
//	for c.Begin(); c.Next(); { step(c) }
type Chooser struct {
	program   *model.Program
	tracing   bool
	forbidden bool
	rejected  bool
	failed    []int // the assertions that failed in this run
	note      string
	reports   []model.Report

	taken, limits []int
	at, runs      int
	unlimited     bool
}

// NewChooser returns a chooser for the steps of a program.
func NewChooser(prog *model.Program, cursor *guard.Cursor) *Chooser {
	return &Chooser{program: prog, tracing: cursor.Care == guard.Tracing}
}

// Begin starts on a new step.
func (c *Chooser) Begin() {
	c.taken, c.limits, c.runs = c.taken[:0], c.limits[:0], 0
	c.forbidden, c.unlimited = false, false
}

// BeginUnlimited is Begin for a caller that does not hold all the outcomes at once.
func (c *Chooser) BeginUnlimited() {
	c.Begin()
	c.unlimited = true
}

// Next moves to the next combination, and reports whether there is one.
func (c *Chooser) Next() bool {
	if c.runs > 0 {
		fatal.Resume()
		if c.at < len(c.taken) {
			c.unsteady()
		}
		last := len(c.taken) - 1
		for ; last >= 0 && c.taken[last]+1 == c.limits[last]; last-- {
		}
		if last < 0 {
			return false
		}
		c.taken, c.limits = c.taken[:last+1], c.limits[:last+1]
		c.taken[last]++
	}
	c.runs++
	if c.runs > maxOutcomes && !c.unlimited {
		guard.Failf("has more than %s outcomes; spread its choices over several steps", words.Number(maxOutcomes))
	}
	c.Again()
	return true
}

// Again starts another run with the same choices.
func (c *Chooser) Again() {
	c.at, c.rejected = 0, false
	if c.failed != nil || c.note != "" {
		c.failed, c.note, c.reports = nil, "", nil
	}
}

// Reject discards this run. Its later choices do not branch.
func (c *Chooser) Reject() {
	if c.forbidden {
		guard.Failf("has a guard that rejects a choice; return false instead")
	}
	c.rejected = true
}

// Rejected reports whether this run is no outcome of the step.
func (c *Chooser) Rejected() bool { return c.rejected }

// Forbid makes it a fault to choose, reject or fail an assertion, while a guard runs.
func (c *Chooser) Forbid(forbidden bool) { c.forbidden = forbidden }

// Choose returns each of 0 to n-1 in some run.
func (c *Chooser) Choose(n int) int {
	switch {
	case c.forbidden:
		guard.Failf("has a guard that makes a choice; only its step may do that")
	case c.rejected:
		return 0
	case n < 1:
		guard.Failf("chooses among nothing; guard it so that there is always something to choose")
	case c.at > maxOutcomes:
		guard.Failf("makes choices without end")
	case c.at == len(c.taken):
		c.taken, c.limits = append(c.taken, 0), append(c.limits, n)
	case c.limits[c.at] != n:
		c.unsteady()
	}
	c.at++
	return c.taken[c.at-1]
}

func (c *Chooser) unsteady() {
	guard.Failf("is not a function of its state: it offered different choices in two runs. %s", guard.Impure)
}

// Step returns a step with this run's choices, failed assertions and note.
func (c *Chooser) Step() model.Step {
	step := model.Step{Failed: c.failed, Note: c.note, Reports: c.reports}
	if len(c.taken) > 0 {
		step.Choices = slices.Clone(c.taken)
	}
	return step
}

// Failed returns the assertions that failed in this run.
func (c *Chooser) Failed() []int { return c.failed }

// Notef adds to the note on this run, if it is being traced.
func (c *Chooser) Notef(format string, args ...any) {
	if !c.tracing {
		return
	}
	if c.note != "" {
		c.note += "; "
	}
	c.note += fmt.Sprintf(format, args...)
}

// Report adds a call or a return to this run and its note, if it is being traced.
func (c *Chooser) Report(describe func() model.Report) {
	if c.tracing {
		r := describe()
		c.reports = append(c.reports, r)
		c.Notef("%s", r.Note())
	}
}

// Assert records the named assertion as failed unless ok.
func (c *Chooser) Assert(name string, ok bool) {
	i := slices.IndexFunc(c.program.Properties, func(p model.Property) bool { return p.Name == name })
	if i < 0 || c.program.Properties[i].Kind != properties.KindAssertion {
		guard.Failf("asserts %q, which is not declared; add Require(properties.Assertion[...](%[1]q))", name)
	}
	if !ok && c.forbidden {
		guard.Failf("has a guard in which the assertion %q fails; only a step may assert, so move it there", name)
	}
	if !ok && !slices.Contains(c.failed, i) {
		c.failed = append(c.failed, i)
	}
}
