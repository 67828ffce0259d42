package checker

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/properties"
	"mcheck/traces"
)

// Model is a named family of systems, one for each value of its settings.
type Model struct {
	Name    string
	Summary string // one line
	Doc     string // what it teaches, and which settings are worth trying
	Hint    string // a line to show under its verdicts
	// Build declares the settings by asking for them, and returns the system.
	Build func(*Settings) Checkable
}

// Instance is a model with a value for each setting. Goroutines may share it.
type Instance struct {
	Model    Model
	Settings []Setting

	prog *model.Program
}

// ModelError is a mistake in a model, such as a panic or a step that is not a
// function of its state.
type ModelError struct {
	Message string
	File    string // the model's own, if known
	Line    int
	Trace   *traces.Trace // the run up to the mistake, or nil
}

func (e *ModelError) Error() string {
	return (&guard.Fault{Message: e.Message, File: e.File, Line: e.Line}).Error()
}

func modelError(f *guard.Fault) *ModelError {
	return &ModelError{Message: f.Message, File: f.File, Line: f.Line}
}

// Configure builds the model with these settings, and defaults for the rest.
// The error is a *ModelError if the model is at fault rather than the settings.
func (m Model) Configure(values map[string]string) (*Instance, error) {
	return m.ConfigureWithin(context.Background(), values, 0)
}

// ConfigureWithin is Configure for a Build that may not end. It gives up when ctx
// does, or at a limit of memory as in [Options]. Past a deadline or that limit, the model is at fault.
func (m Model) ConfigureWithin(ctx context.Context, values map[string]string, maxMemory int64) (*Instance, error) {
	s := &Settings{given: map[string]string{}, excluded: map[string]exclusion{}}
	for name, value := range values {
		key := strings.ToLower(strings.TrimSpace(name))
		if _, twice := s.given[key]; twice {
			return nil, fmt.Errorf("setting %q is given twice", key)
		}
		s.given[key] = strings.TrimSpace(value)
	}
	var prog *model.Program
	var refused error
	watch := guard.NewWatch(ctx, max(Options{MaxMemory: maxMemory}.memoryLimit(), guard.LeastMemory))
	ending := watch.Run(func() {
		defer func() {
			if r := recover(); r != nil {
				refused = r.(refusal).error
			}
		}()
		cursor := &guard.Cursor{}
		watch.Follow(cursor)
		if fault := cursor.Catch(func() { prog = m.compile(s) }); fault != nil {
			refused = modelError(fault)
		}
	})
	switch {
	case ending.Fault != nil:
		return nil, modelError(ending.Fault)
	case ending.Limit == guard.Memory:
		return nil, m.unbuilt(outOfMemory)
	case ending.Limit == guard.Time && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, m.unbuilt(outOfTime)
	case ending.Limit == guard.Time:
		return nil, ctx.Err()
	case refused != nil:
		return nil, refused
	}
	if err := s.leftover(); err != nil {
		return nil, err
	}
	return &Instance{Model: m, Settings: s.declared, prog: prog}, nil
}

func (m Model) unbuilt(why string) *ModelError {
	err := &ModelError{Message: "the model's Build function had not returned when " + why}
	if f := runtime.FuncForPC(reflect.ValueOf(m.Build).Pointer()); f != nil {
		err.File, err.Line = f.FileLine(f.Entry())
	}
	return err
}

func (m Model) compile(s *Settings) *model.Program {
	if m.Build == nil {
		guard.Failf("has no Build function")
	}
	sys := m.Build(s)
	if sys == nil {
		guard.Failf("has a Build function that returns nil")
	}
	return model.Compile(sys)
}

// ActionInfo describes an action, for all who may take it.
type ActionInfo struct {
	Name     string
	Fairness Fairness
	Timeout  bool
	Actors   []string // empty for a step of no process
}

// Actions describes the model's own actions: not deliveries or faults.
func (in *Instance) Actions() (actions []ActionInfo) {
	type key struct {
		name     string
		fairness Fairness
	}
	index := map[key]int{}
	for _, a := range in.prog.Actions {
		if !a.Declared {
			continue
		}
		k := key{a.Name, Fairness(a.Fairness)}
		if _, ok := index[k]; !ok {
			index[k], actions = len(actions), append(actions, ActionInfo{Name: a.Name, Fairness: k.fairness, Timeout: a.Kind == traces.Timeout})
		}
		if info := &actions[index[k]]; a.Actor != "" && !slices.Contains(info.Actors, a.Actor) {
			info.Actors = append(info.Actors, a.Actor)
		}
	}
	return actions
}

// PropertyInfo describes a property.
type PropertyInfo struct {
	Name, Doc string
	Kind      properties.Kind
	File      string // where it is declared
	Line      int
}

func propertyInfo(p *model.Property) PropertyInfo {
	return PropertyInfo{p.Name, p.Doc, p.Kind, p.File, p.Line}
}

// Properties describes the model's properties.
func (in *Instance) Properties() (infos []PropertyInfo) {
	for i := range in.prog.Properties {
		infos = append(infos, propertyInfo(&in.prog.Properties[i]))
	}
	return infos
}

// Predicates returns the names that an LTL formula may use.
func (in *Instance) Predicates() (names []string) {
	for _, c := range in.prog.Named {
		names = append(names, in.prog.Conditions[c].Name)
	}
	return names
}

// MeasureInfo describes a measure.
type MeasureInfo struct{ Name, Doc string }

// Measures describes the model's measures.
func (in *Instance) Measures() (infos []MeasureInfo) {
	for _, m := range in.prog.Measures {
		infos = append(infos, MeasureInfo{m.Name, m.Doc})
	}
	return infos
}

// Processes returns the names of a message-passing model's processes.
func (in *Instance) Processes() []string { return slices.Clone(in.prog.Processes) }

// sign says in a trace which model it is of.
func (in *Instance) sign(t *traces.Trace) *traces.Trace {
	t.Model = in.Model.Name
	for _, s := range in.Settings {
		t.Settings = append(t.Settings, traces.Setting{Name: s.Name, Value: s.Value})
	}
	return t
}
