package schedule

import (
	"encoding/json"

	"mcheck/properties/serial"
)

type jsonReport struct {
	Conflict       *bool                 `json:"conflict-serializable"`
	View           *bool                 `json:"view-serializable"`
	Recoverable    *bool                 `json:"recoverable"`
	Cascadeless    *bool                 `json:"cascadeless"`
	Strict         *bool                 `json:"strict"`
	Locking        map[string]bool       `json:"locking,omitzero"`
	Operations     int                   `json:"operations"`
	Transactions   int                   `json:"transactions"`
	ImpliedCommits bool                  `json:"implied-commits"`
	Aborted        []int                 `json:"aborted"`
	Unfinished     []int                 `json:"unfinished"`
	Notes          []string              `json:"notes"`
	Reasons        map[string]jsonReason `json:"reasons"`
}

type jsonReason struct {
	Text    string     `json:"text"`
	Order   []int      `json:"order,omitzero"`
	Cycle   []jsonEdge `json:"cycle,omitzero"`
	Offence *jsonEdge  `json:"offence,omitzero"`
}

type jsonEdge struct {
	From jsonOp `json:"from"`
	To   jsonOp `json:"to"`
}

type jsonOp struct {
	Transaction int    `json:"transaction"`
	Operation   string `json:"operation"`
	Position    int    `json:"position"` // from 1, as the rows of the text report are
}

// MarshalJSON gives each answer as true, false or null, and the reasons apart.
func (r *Report) MarshalJSON() ([]byte, error) {
	truth := func(c serial.Criterion) *bool {
		if v := r.Answers[c].Verdict; v != serial.Unknown {
			return new(v == serial.Yes)
		}
		return nil
	}
	out := jsonReport{
		Conflict: truth(serial.ConflictSerializable), View: truth(serial.ViewSerializable),
		Recoverable: truth(serial.Recoverable), Cascadeless: truth(serial.Cascadeless), Strict: truth(serial.Strict),
		Operations: len(r.History), Transactions: len(r.transactions), ImpliedCommits: r.ImpliedCommits,
		Aborted: append([]int{}, r.aborted...), Unfinished: append([]int{}, r.unfinished...),
		Notes: r.notes(), Reasons: map[string]jsonReason{},
	}
	for c, a := range r.Answers {
		reason := jsonReason{Text: a.Reason(), Order: a.Order}
		for _, e := range a.Cycle {
			reason.Cycle = append(reason.Cycle, r.jsonEdge(e))
		}
		if a.Offence != nil {
			reason.Offence = new(r.jsonEdge(*a.Offence))
		}
		out.Reasons[c.String()] = reason
	}
	if r.locks != nil {
		out.Locking = map[string]bool{}
	}
	for _, f := range r.locks {
		out.Locking[f.question], out.Reasons[f.question] = f.verdict == serial.Yes, jsonReason{Text: f.reason}
	}
	return json.Marshal(out)
}

func (r *Report) jsonEdge(e serial.Edge) jsonEdge {
	op := func(i int) jsonOp { return jsonOp{r.History[i].Txn, r.History[i].String(), i + 1} }
	return jsonEdge{op(e.From), op(e.To)}
}
