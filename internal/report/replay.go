package report

import (
	"encoding/json"
	"fmt"

	"mcheck/checker"
	"mcheck/traces"
	"mcheck/traces/saved"
	"mcheck/traces/story"
)

// Replay writes what became of a saved trace.
func (p Printer) Replay(in *checker.Instance, was *traces.Trace, now *checker.Rerun) {
	p.Line(Cell{Text: in.Model.Name, Style: Bold}, Cell{Text: "  " + setup(in.Settings)})
	if now.Trace != nil {
		p.Line()
		p.Indented().Trace(now.Trace)
	}
	p.Line()
	if now.Diverges >= 0 {
		p.Wrap(Plain, "The run first differs from the saved one in "+story.StateName(now.Diverges)+".")
	}
	sentence, style := replayed(was, now)
	p.Wrap(style, sentence)
	if !now.Stands && now.Trace != nil && now.Trace.Outcome == traces.Counterexample {
		p.Wrap(Bad, fmt.Sprintf("It breaks %s.", now.Trace.Property))
	} else if was.Outcome == traces.Counterexample && !now.Stands {
		p.Wrap(Dim, "This is one run only; check the model to see whether another breaks the property.")
	}
}

func replayed(was *traces.Trace, now *checker.Rerun) (string, Style) {
	switch witness := was.Outcome == traces.Witness; {
	case now.Unsure && was.Outcome == traces.Walk:
		return fmt.Sprintf("It is unknown whether the run breaks a property: %s.", now.Reason), Unsure
	case now.Stands && was.Outcome == traces.Walk:
		return fmt.Sprintf("The run breaks %s.", now.Trace.Property), Bad
	case now.Unsure:
		return fmt.Sprintf("It is unknown whether the run still decides %s: %s.", was.Property, now.Reason), Unsure
	case now.Stands && witness:
		return fmt.Sprintf("The run is still a witness of %s.", was.Property), Good
	case now.Stands:
		return fmt.Sprintf("The run still breaks %s.", was.Property), Bad
	case witness:
		return fmt.Sprintf("The run is no longer a witness of %s: %s.", was.Property, now.Reason), Unsure
	case was.Outcome == traces.Counterexample:
		return fmt.Sprintf("The run no longer breaks %s: %s.", was.Property, now.Reason), Good
	case was.Outcome == traces.Walk:
		return fmt.Sprintf("The run breaks no property; %s.", now.Reason), Plain
	}
	return fmt.Sprintf("The run has no property to break; %s.", now.Reason), Plain
}

// RerunJSON is the JSON form of a replay.
type RerunJSON struct {
	Model      string            `json:"model"`
	Settings   map[string]string `json:"settings"`
	Property   string            `json:"property,omitempty"`
	Outcome    traces.Outcome    `json:"outcome"`
	Stands     *bool             `json:"stands"` // null if that cannot be told
	Reason     string            `json:"reason,omitempty"`
	Impossible *int              `json:"impossible-step,omitempty"`
	Diverges   *int              `json:"first-difference,omitempty"`
	Trace      json.Marshaler    `json:"trace,omitempty"`
}

// ReplayJSON returns the JSON form of a replay.
func ReplayJSON(in *checker.Instance, was *traces.Trace, now *checker.Rerun) *RerunJSON {
	out := &RerunJSON{Model: in.Model.Name, Settings: settingsJSON(in.Settings), Property: was.Property, Outcome: was.Outcome, Reason: now.Reason}
	if now.Stands {
		out.Property = now.Trace.Property
	}
	if !now.Unsure {
		out.Stands = &now.Stands
	}
	if now.Impossible >= 0 {
		out.Impossible = &now.Impossible
	}
	if now.Diverges >= 0 {
		out.Diverges = &now.Diverges
	}
	if now.Trace != nil {
		out.Trace = saved.Report(now.Trace)
	}
	return out
}
