package stepping

import (
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/question"
	"mcheck/traces"
)

// Decides reports whether a run is a counterexample to a property, or its
// witness. If it seems to be but that cannot be shown, doubt says why.
func Decides(p *evidence.Player, run *evidence.Run, property int) (decides bool, doubt string) {
	switch {
	case !p.Decides(run, property):
		return false, ""
	case run.Loop >= 0 && p.Program.NoLiveness != "":
		return false, p.Program.NoLiveness
	case p.Doubtful(run):
		return false, "once logical times are renamed, the cycle cannot be shown to deliver every message"
	}
	doubt = p.Doubt(run, property)
	return doubt == "", doubt
}

// Decides judges the last state and step. If the model fails there, that is the
// doubt, and the fault is returned too.
func (c Cursor) Decides(property int) (decides bool, doubt string, fault *guard.Fault) {
	fault = c.Player.Catch(func() { decides, doubt = Decides(c.Player, c.End(), property) })
	if fault != nil {
		return false, "the model fails here", fault
	}
	return decides, doubt, nil
}

// Fault returns the first fault of an action or a property at the cursor, or nil.
func (c Cursor) Fault() *guard.Fault {
	_, fault := c.Moves()
	for i, all := 0, c.Player.Program.Properties; fault == nil && i < len(all); i++ {
		if !question.IsLiveness(all[i].Kind) {
			_, _, fault = c.Decides(i)
		}
	}
	return fault
}

// FirstDecided returns the shortest beginning of the run that decides a property
// other than liveness, or nil.
func (c Cursor) FirstDecided(property int) (first *evidence.Trail) {
	for ; c.Trail != nil; c.Trail = c.Earlier {
		if decides, _, _ := c.Decides(property); decides {
			first = c.Trail
		}
	}
	return first
}

// Safety lists the properties that a finite run can break.
func Safety(prog *model.Program) (all []int) {
	for i := range prog.Properties {
		if kind := prog.Properties[i].Kind; !question.IsLiveness(kind) && !question.IsWitnessed(kind) {
			all = append(all, i)
		}
	}
	return all
}

// Trace shows the run: as a counterexample to the safety property that it breaks
// first, or else as the way to a fault at its end, or else as a walk.
func (c Cursor) Trace() *traces.Trace {
	p, trail := c.Player, c.Trail
	var first *evidence.Trail
	broken := -1
	for _, property := range Safety(p.Program) {
		if at := c.FirstDecided(property); at != nil && (first == nil || at.Length < first.Length) {
			first, broken = at, property
		}
	}
	run := trail.Run(-1)
	whole := p.Trace(run)
	if first == nil {
		p.Annotate(run, whole)
		if fault := c.Fault(); fault != nil {
			evidence.Failure(whole, fault.Message)
		}
		return whole
	}
	t := p.Evidence(first.Run(-1), broken)
	if first != trail {
		t.Decided = new(first.Length)
		t.Steps = append(t.Steps, whole.Steps[first.Length:]...)
		for i := range first.Length {
			t.Steps[i].Sent = whole.Steps[i].Sent // a later step may have received a copy
		}
		for i, o := range t.Operations {
			whole.Operations[i].Unexplained = o.Unexplained
		}
		t.Messages, t.Operations = whole.Messages, whole.Operations
	}
	return t
}
