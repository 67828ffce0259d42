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

// DecidesAt is Decides for the last state and step of a trail. If the model fails
// there, that is the doubt, and the fault is returned too.
func DecidesAt(p *evidence.Player, trail *evidence.Trail, property int) (decides bool, doubt string, fault *guard.Fault) {
	fault = p.Catch(func() { decides, doubt = Decides(p, trail.End(), property) })
	if fault != nil {
		return false, "the model fails here", fault
	}
	return decides, doubt, nil
}

// FaultAt returns the first fault of an action or a property at the end of a trail, or nil.
func FaultAt(p *evidence.Player, trail *evidence.Trail) *guard.Fault {
	_, fault := Moves(p, trail)
	for i := 0; fault == nil && i < len(p.Program.Properties); i++ {
		if !question.IsLiveness(p.Program.Properties[i].Kind) {
			_, _, fault = DecidesAt(p, trail, i)
		}
	}
	return fault
}

// FirstDecided returns the shortest beginning of a trail that decides a property
// other than liveness, or nil.
func FirstDecided(p *evidence.Player, trail *evidence.Trail, property int) (first *evidence.Trail) {
	for ; trail != nil; trail = trail.Earlier {
		if decides, _, _ := DecidesAt(p, trail, property); decides {
			first = trail
		}
	}
	return first
}

// safety lists the properties that a finite run can break.
func safety(prog *model.Program) (all []int) {
	for i := range prog.Properties {
		if kind := prog.Properties[i].Kind; !question.IsLiveness(kind) && !question.IsWitnessed(kind) {
			all = append(all, i)
		}
	}
	return all
}

// Trace shows a trail: as a counterexample to the safety property that it breaks
// first, or else as the way to a fault at its end, or else as a walk.
func Trace(p *evidence.Player, trail *evidence.Trail) *traces.Trace {
	var first *evidence.Trail
	broken := -1
	for _, property := range safety(p.Program) {
		if at := FirstDecided(p, trail, property); at != nil && (first == nil || at.Length < first.Length) {
			first, broken = at, property
		}
	}
	run := trail.Run(-1)
	whole := p.Trace(run)
	if first == nil {
		p.Annotate(run, whole)
		if fault := FaultAt(p, trail); fault != nil {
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
