package runner

import (
	"encoding/json"
	"errors"
	"strings"

	"mcheck/checker"
	"mcheck/traces"
	"mcheck/traces/saved"
)

type message struct {
	Progress *checker.Progress `json:",omitempty"`
	Report   *packedReport     `json:",omitempty"`
}

type packedRequest struct {
	Settings map[string]string
	Stage    Stage
	checker.Options
	Progress struct{} // hides the function in Options from package json
}

func packRequest(q Request) packedRequest {
	return packedRequest{Settings: q.Settings, Stage: q.Stage, Options: q.Options}
}

func (p packedRequest) unpack() Request {
	return Request{Settings: p.Settings, Stage: p.Stage, Options: p.Options}
}

// packedReport holds a report with its traces taken out and put in the saved format.
type packedReport struct {
	Model  *Description
	Result *checker.Result
	Fault  *checker.ModelError
	Error  string
	Traces []string // one for each of slots, empty for no trace
}

func (p *packedReport) slots() (slots []**traces.Trace) {
	if p.Fault != nil {
		slots = append(slots, &p.Fault.Trace)
	}
	for i := 0; p.Result != nil && i < len(p.Result.Properties); i++ {
		slots = append(slots, &p.Result.Properties[i].Trace)
	}
	return slots
}

// packReport takes the traces out of r.
func packReport(r *Report) (*packedReport, error) {
	p := &packedReport{Model: r.Model, Result: r.Result, Fault: r.Fault()}
	if r.Err != nil {
		p.Error = r.Err.Error()
	}
	for _, slot := range p.slots() {
		var text strings.Builder
		if *slot != nil {
			if err := saved.Write(&text, *slot); err != nil {
				return nil, err
			}
		}
		p.Traces, *slot = append(p.Traces, text.String()), nil
	}
	return p, nil
}

func (p *packedReport) unpack() (r *Report, err error) {
	slots := p.slots()
	if len(slots) != len(p.Traces) {
		return nil, errors.New("its reply lacks a trace")
	}
	for i, text := range p.Traces {
		if text == "" {
			continue
		}
		*slots[i], err = saved.Read(strings.NewReader(text))
		if err != nil {
			return nil, err
		}
	}
	r = &Report{Model: p.Model, Result: p.Result}
	if p.Fault != nil {
		r.Err = p.Fault
	} else if p.Error != "" {
		r.Err = errors.New(p.Error)
	}
	return r, nil
}

// MarshalFault writes a mistake in a model, which may be nil, for another process.
func MarshalFault(fault *checker.ModelError) ([]byte, error) {
	var r Report
	if fault != nil {
		r.Err = new(*fault)
	}
	packed, err := packReport(&r)
	if err != nil {
		return nil, err
	}
	return json.Marshal(packed)
}

// UnmarshalFault reads what MarshalFault wrote.
func UnmarshalFault(data []byte) (*checker.ModelError, error) {
	var packed packedReport
	if err := json.Unmarshal(data, &packed); err != nil {
		return nil, err
	}
	r, err := packed.unpack()
	if err != nil {
		return nil, err
	}
	return r.Fault(), nil
}
