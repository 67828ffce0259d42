package clocks

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
)

// MakeSkew compares file stamps that come from two clocks.
var MakeSkew = checker.Model{
	Name:    "make-skew",
	Summary: "make misses an edit when the editor's clock is behind",
	Doc: `make recompiles a file when its source has a later stamp than its object. Here
the source is stamped by the editor's machine and the object by the build
machine, and their clocks differ by up to skew.

A slow editor's clock can hide an edit, unless edits come more than skew ticks
after a compilation. A fast one only causes needless work.

Worth trying:
  skew=2        an edit is stamped no later than the compilation before it
  gap=1         the same, with a quicker programmer
  skew=0 gap=1  with equal clocks, make neither misses nor repeats work`,
	Build: makeSkew,
}

func makeSkew(s *checker.Settings) checker.Checkable {
	type state struct {
		Now            int // the build machine's clock
		Offset         int // the editor's clock less Now
		Source, Object int // the files' stamps
		Stale          bool
		// What make has done so far.
		Missed, Needless bool
	}
	skew := s.Int("skew", 1, 0, 10_000, "the most that the two clocks differ by")
	gap := s.Int("gap", 2, 0, 100_000, "the fewest ticks from a compilation to the next edit")
	horizon := s.Int("horizon", 6, 0, 100_000, "the time at which the clocks stop")

	sys := checker.New[state]()
	sys.Initial(func(step *checker.Step) state { return state{Offset: step.Between(-skew, skew)} })
	sys.Action("tick", checker.Obligatory,
		func(m *state) bool { return m.Now < horizon },
		func(m *state) { m.Now++ })
	sys.Action("edit", checker.Optional,
		func(m *state) bool { return m.Now-m.Object >= gap },
		func(m *state) { m.Source, m.Stale = m.Now+m.Offset, true }).By("editor")
	sys.ActionWith("make", checker.Optional, nil, func(m *state, step *checker.Step) {
		if m.Source > m.Object {
			step.Notef("compiles")
			m.Needless = m.Needless || !m.Stale
			m.Object, m.Stale = m.Now, false
		} else {
			step.Notef("does nothing")
			m.Missed = m.Missed || m.Stale
		}
	}).By("builder")

	sys.Predicate("stale", func(m *state) bool { return m.Stale })
	sys.Require(
		properties.Invariant("no-missed-rebuild", func(m *state) bool { return !m.Missed }).
			Meaning("make never skips a file that was edited after it was compiled.").
			Explain(func(m *state) string {
				return fmt.Sprintf("The source was edited after it was compiled, but its stamp %d is no later than the object's %d, so make did nothing.",
					m.Source, m.Object)
			}),
		properties.Reachable("needless-rebuild", func(m *state) bool { return m.Needless }).
			Meaning("make can compile a file that has not changed.").
			Explain(func(m *state) string {
				return fmt.Sprintf("The editor's clock is %s the builder's, so the source still looked new after it was compiled, and make compiled it again.",
					aheadOrBehind(m.Offset))
			}),
	)
	return sys
}
