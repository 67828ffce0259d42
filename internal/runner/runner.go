// Package runner runs one check, in this process or in a model's own program,
// and gives the same Report either way.
package runner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/ranks"
)

// Runner runs checks of one model.
type Runner interface {
	// Run never returns nil: whatever went wrong is in the report's Err.
	Run(ctx context.Context, request Request) *Report
}

// Request is one check.
type Request struct {
	// Target is the model as the user would type it.
	Target   string
	Settings map[string]string
	Options  checker.Options
	// Stage says how far to go.
	Stage Stage
}

// WithTimeout returns a context that ends at the request's timeout, counted from now.
func (q Request) WithTimeout(ctx context.Context) (context.Context, func()) {
	if q.Options.Timeout <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, q.Options.Timeout)
}

// Stage is how far a request goes.
type Stage int

// The stages.
const (
	Search   Stage = iota // run the check
	Validate              // describe the model and test the options, without searching
	Describe              // only describe the model
)

// Report is all that came of a request.
type Report struct {
	Request Request
	Model   *Description    // nil if the model could not be built with these settings
	Result  *checker.Result // nil unless a search ended without an error
	Err     error           // a *checker.ModelError if the model is at fault
	Ranks   *ranks.Traffic  // nil without --mpi
}

// Fault returns the mistake in the model, if that is what went wrong.
func (r *Report) Fault() *checker.ModelError {
	fault, _ := errors.AsType[*checker.ModelError](r.Err)
	return fault
}

// Description is what a model says of itself, with a value for each setting.
type Description struct {
	Name, Summary, Doc, Hint string

	Settings   []checker.Setting
	Processes  []string
	Actions    []checker.ActionInfo
	Properties []checker.PropertyInfo
	Predicates []string
	Measures   []checker.MeasureInfo
	// Interchangeable has the names in each group that is declared symmetric.
	Interchangeable [][]string
}

// Local runs a model in this process.
type Local struct {
	Model checker.Model
	// Fingerprint identifies the model's code for checkpoints; see checker.Options.
	Fingerprint string
}

// Run implements Runner.
func (l Local) Run(ctx context.Context, request Request) *Report {
	r := &Report{Request: request}
	ctx, cancel := request.WithTimeout(ctx)
	defer cancel()
	in, err := configure(ctx, l.Model, request.Settings, request.Options.MaxMemory)
	if err != nil {
		r.Err = err
		return r
	}
	r.Model = &Description{
		Name: l.Model.Name, Summary: l.Model.Summary, Doc: l.Model.Doc, Hint: l.Model.Hint,
		Settings: in.Settings, Processes: in.Processes(), Actions: in.Actions(),
		Properties: in.Properties(), Predicates: in.Predicates(), Measures: in.Measures(), Interchangeable: in.Interchangeable(),
	}
	options := request.Options
	options.Fingerprint = l.Fingerprint
	switch request.Stage {
	case Search:
		r.Result, r.Err = in.Check(ctx, options)
	case Validate:
		r.Err = in.Validate(options)
	}
	return r
}

// Broken stands for a model that could not be loaded, and reports why for every request.
type Broken struct{ Err error }

// Run implements Runner.
func (b Broken) Run(_ context.Context, request Request) *Report {
	return &Report{Request: request, Err: b.Err}
}

// Command returns the command line that makes the same check again.
func (q Request) Command() string {
	args := []string{"mcheck", "check", q.Target}
	add := func(given bool, flag ...string) {
		if given {
			args = append(args, flag...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(q.Settings)) {
		add(true, "--set", name+"="+q.Settings[name])
	}
	o := q.Options
	for _, name := range o.Properties {
		add(true, "--property", name)
	}
	add(o.LTL != "", "--ltl", o.LTL)
	for _, name := range o.Measures {
		add(true, "--measure", name)
	}
	add(o.Search != "" && o.Search != checker.Auto, "--search", string(o.Search))
	add(o.Search == checker.Random, "--seed", strconv.FormatUint(o.Seed, 10))
	add(o.Symmetry, "--symmetry")
	add(o.MaxStates > 0, "--max-states", strconv.Itoa(o.MaxStates))
	add(o.MaxDepth > 0, "--max-depth", strconv.Itoa(o.MaxDepth))
	add(o.MaxMemory > 0, "--max-memory", units.ExactSize(o.MaxMemory))
	add(o.Timeout > 0, "--timeout", o.Timeout.String())
	return words.Command(args...)
}

// CommandFor returns the command line that judges one of the request's properties again.
func (q Request) CommandFor(property string) string {
	q.Options.Measures, q.Options.Properties = nil, nil
	if q.Options.LTL == "" || property != Formula {
		q.Options.LTL, q.Options.Properties = "", []string{property}
	}
	return q.Command()
}

// Formula is the name of the property that Options.LTL gives.
const Formula = "ltl"

// ReadSeed reads the seed of a random search.
func ReadSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("must be a whole number, 0 or more")
	}
	return seed, nil
}

// DefaultSeed is the seed of a gate's random search that is given none.
const DefaultSeed = 1

// Searches names the orders of search.
func Searches() (names []string) {
	for _, search := range checker.Searches() {
		names = append(names, string(search))
	}
	return names
}

// ReadSearch reads the name of an order of search.
func ReadSearch(text string) (checker.Search, error) {
	if name := strings.ToLower(strings.TrimSpace(text)); slices.Contains(Searches(), name) {
		return checker.Search(name), nil
	}
	names := Searches()
	return "", errors.New("must be " + strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1])
}
