package conformance

import (
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/evidence"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// comparer tells whether a step is the one that an event describes.
type comparer struct {
	*evidence.Player
	matcher
	place     Place // of the event that is being compared
	stateType *codec.Type
	messages  map[string]*traces.Value // as they are shown, by their bytes
}

const mostMessages = 1 << 14 // that are remembered

func (pr *Problem) newComparer(p *evidence.Player) *comparer {
	c := &comparer{Player: p, stateType: &codec.Type{}, messages: map[string]*traces.Value{}}
	c.lacked = func(path []string, field string) { pr.noteLacked(c.place, path, field) }
	c.ids = p.Program.Symmetry.Names
	for _, f := range p.Program.Fields {
		c.stateType.Fields = append(c.stateType.Fields, codec.Field{Name: f.Name, Type: f.Type})
		if f.Name == "" {
			c.stateType = f.Type
		}
	}
	return c
}

func (c *comparer) nameOf(step *model.Step) stepName {
	process, action := c.Names(step)
	return stepName{process, action}
}

// fits compares the rest of a step that has the event's process and action.
func (c *comparer) fits(e *event, step *model.Step, inTransit originals) bool {
	m, same := step.Message, true
	c.place = e.Place
	if m == nil && (e.from != "" || e.message != nil) {
		return false
	}
	if e.from != "" {
		same = c.at("from", &traces.Value{Kind: traces.String, Text: e.from}, &traces.Value{Kind: traces.Name, Text: c.Program.Processes[m.From]}, &codec.Type{})
	}
	if e.message != nil && (same || c.explains) {
		same = (c.fitsOriginal(e, m, inTransit) || c.fitsMessage(e, m.Bytes)) && same
	}
	if e.state != nil && (same || c.explains) {
		same = c.at("state", e.state, c.whole(step.To), c.stateType) && same
	}
	return same
}

func (c *comparer) fitsMessage(e *event, bytes string) bool {
	shown := c.messages[bytes]
	if shown == nil {
		if len(c.messages) == mostMessages {
			clear(c.messages)
		}
		shown = new(c.ShowMessage(bytes))
		c.messages[bytes] = shown
	}
	return c.at("message", e.message, shown, c.Program.Message)
}

// fitsOriginal compares a message that has changed on its way with what was sent, since that is what a trace shows.
func (c *comparer) fitsOriginal(e *event, m *model.Message, inTransit originals) bool {
	if inTransit == nil {
		return false
	}
	original, known := inTransit[m.From*len(c.Program.Processes)+m.To][m.Position], len(c.differences)
	same := original != m.Bytes && c.fitsMessage(e, original)
	c.differences = c.differences[:known]
	return same
}

// whole shows a state as a JSON trace has it.
func (c *comparer) whole(s model.State) *traces.Value {
	return new((&traces.Trace{Processes: c.Program.Processes, Initial: c.Show(s)}).Whole(0))
}

// originals has the messages of each channel as they were sent. It never changes.
type originals [][]string

// changesMessages reports whether a message may arrive other than it was sent.
func changesMessages(p *evidence.Player) bool {
	isGlobal := func(a model.Action) bool { return a.Declared && a.Actor == "" }
	return p.Program.Message != nil && (p.Program.Renaming != "" && !p.Unrenamed || slices.ContainsFunc(p.Program.Actions, isGlobal))
}

// after follows a step among so many processes. Nil stays nil.
func (o originals) after(step *model.Step, processes int) originals {
	if o == nil || len(step.Origins) == 0 {
		return o
	}
	next := slices.Clone(o)
	for _, origins := range step.Origins {
		channel := origins.From*processes + origins.To
		next[channel] = make([]string, len(origins.Of))
		for i, origin := range origins.Of {
			if origin < 0 {
				next[channel][i] = step.Sent[^origin].Bytes
			} else {
				next[channel][i] = o[channel][origin]
			}
		}
	}
	return next
}
