package conformance

import (
	"errors"
	"slices"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/cover"
	"mcheck/checker/internal/evidence"
	"mcheck/traces"
)

// checkFields holds every logged state against an initial one, and every message against
// an empty one, so that an unknown field is a mistake in the log even if no run gets to its line.
func (pr *Problem) checkFields(p *evidence.Player) error {
	c := pr.newComparer(p)
	var state, message *traces.Value
	for step := range p.Initial() {
		state = c.whole(step.To)
		break
	}
	if state == nil {
		return errors.New("the model has no initial state")
	}
	if t := p.Program.Message; t != nil {
		_ = p.Catch(func() { message = new(p.ShowMessage(t.Zero())) }) // a String method need not expect it
	}
	checked := map[[2]*traces.Value]bool{}
	check := func(name string, pattern, value *traces.Value, t *codec.Type) {
		if pair := [2]*traces.Value{pattern, value}; pattern != nil && value != nil && !checked[pair] {
			checked[pair] = true
			c.at(name, pattern, value, t)
		}
	}
	for _, events := range pr.logs {
		for i := range events {
			c.place = events[i].Place
			check("message", events[i].message, message, p.Program.Message)
			check("state", events[i].state, state, c.stateType)
			if c.err != nil {
				return &LogError{events[i].Place, c.err.Error()}
			}
		}
	}
	return nil
}

// lackedField is a field that a log names inside an interface, and that a value there did not have.
type lackedField struct {
	Place
	path []string
	name string
}

const mostLacked = 256

func (pr *Problem) noteLacked(at Place, path []string, name string) {
	if len(pr.lacked) < mostLacked && !slices.ContainsFunc(pr.lacked, func(f lackedField) bool { return f.name == name }) {
		pr.lacked = append(pr.lacked, lackedField{at, slices.Clone(path), name})
	}
}

// So many random runs, of so many steps, look for types that the search has not met.
const sampleRuns, sampleSteps = 100, 100

// checkLacked tells a misspelt field from one of another type, once no run has explained the logs.
// Go cannot list the types that an interface may hold, so it goes by those that the model is seen to use.
func (pr *Problem) checkLacked(p *evidence.Player) error {
	ofNoType := func(f lackedField) bool {
		known := append(p.Program.Scope.FieldNames(), "value", "bytes") // which traces add
		return !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, f.name) })
	}
	if !slices.ContainsFunc(pr.lacked, ofNoType) {
		return nil
	}
	_, fault := cover.Random(p, sampleRuns, sampleSteps, 0) // one is on no run of the logs, and only leaves the types in doubt
	if i := slices.IndexFunc(pr.lacked, ofNoType); i >= 0 && fault == nil {
		f := pr.lacked[i]
		return &LogError{f.Place, unknown(f.path, "field", f.name, p.Program.Scope.FieldNames()).Error()}
	}
	return nil
}
