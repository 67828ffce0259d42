package gate

import (
	"io"

	"mcheck/internal/report"
)

type runJSON struct {
	File    string         `json:"file"`
	Shard   string         `json:"shard,omitempty"`
	Passed  bool           `json:"passed"`
	Status  string         `json:"status"`
	Error   string         `json:"error,omitempty"`
	Counts  map[string]int `json:"counts"`
	Seconds float64        `json:"seconds"`
	Checks  []outcomeJSON  `json:"checks"`
}

type outcomeJSON struct {
	Name      string         `json:"name"`
	Target    string         `json:"target"`
	CheckLine int            `json:"gate-line"`
	Status    string         `json:"status"`
	Surprises []surpriseJSON `json:"surprises"`
	*report.CheckJSON
	*report.FailureJSON
}

type surpriseJSON struct {
	Property string      `json:"property,omitempty"`
	Expected Expectation `json:"expected,omitempty"`
	Message  string      `json:"message"`
	Command  string      `json:"command,omitempty"`
}

// JSON writes the run as one object.
func (r *Run) JSON(w io.Writer) error {
	out := runJSON{
		File: r.File, Shard: r.Shard.String(), Passed: r.Status() == Passed, Status: r.Status().String(),
		Counts: map[string]int{}, Seconds: float64(r.Elapsed.Microseconds()) / 1e6, Checks: []outcomeJSON{},
	}
	if r.Err != nil {
		out.Error = r.Err.Error()
	}
	for status, n := range r.tally() {
		out.Counts[Status(status).String()] = n
	}
	for _, o := range r.Outcomes {
		check := outcomeJSON{
			Name: o.Name, Target: o.Report.Request.Target, CheckLine: o.Line, Status: o.Status().String(), Surprises: []surpriseJSON{},
			CheckJSON: report.JSON(o.Report), FailureJSON: report.Failure(o.Report.Err),
		}
		for _, s := range o.Surprises {
			surprise := surpriseJSON{Expected: s.Expected, Message: s.Message, Command: o.command(s)}
			if s.Judgement != nil {
				surprise.Property = s.Judgement.Name
			}
			check.Surprises = append(check.Surprises, surprise)
		}
		out.Checks = append(out.Checks, check)
	}
	return report.WriteJSON(w, out)
}
