package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"mcheck/checker/internal/engine"
	"mcheck/checker/internal/formula"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/machine"
	"mcheck/internal/base/words"
	"mcheck/properties"
	"mcheck/properties/ltl"
	"mcheck/traces"
)

// Search is an order of exploration.
type Search string

// The searches.
const (
	// Auto, the default, is BreadthFirst for the first 2 million states, and then also tries
	// the searches that store fewer. It stays BreadthFirst with MaxStates, MaxDepth, Checkpoint, Symmetry or Measures.
	Auto Search = "auto"
	// BreadthFirst uses every core and finds shortest counterexamples.
	BreadthFirst Search = "bfs"
	// DepthFirst uses one core, and may meet a deep violation sooner.
	DepthFirst Search = "dfs"
	// Random takes seeded walks until Timeout or MaxStates, or for 10 seconds if
	// neither is set. It never shows that an invariant holds.
	Random Search = "random"
	// Reduced is BreadthFirst without the orders of steps that no property can tell apart.
	// It judges invariants, assertions, reachability and deadlock, in systems of processes.
	Reduced Search = "reduced"
	// Symbolic keeps all states of a system of processes in one decision diagram, and
	// counts them exactly. It judges no liveness.
	Symbolic Search = "symbolic"
)

// Searches lists the searches.
func Searches() []Search { return []Search{Auto, BreadthFirst, DepthFirst, Random, Reduced, Symbolic} }

// Options says what to check and how. The zero value judges every property, by
// the Auto search on all cores, in as much memory as the machine can spare.
type Options struct {
	// Properties names the properties to judge. Empty means all.
	Properties []string
	// LTL is a formula over the model's predicates, actions and fields. It is judged as the
	// property "ltl", instead of those that Properties does not name.
	LTL      string
	Measures []string // to compute as well

	Search   Search
	Seed     uint64 // for Random
	Workers  int
	FailFast bool // stop at the first violation
	// Symmetry stores one state of each class that differs only by the names of
	// the processes that the model declares interchangeable. Liveness and
	// measures are still judged on all the states, by a second search.
	Symmetry bool
	// Stats asks for Result.Stats, however the search ends.
	Stats bool

	// The limits. Zero is none, except for MaxMemory (in bytes), which then
	// follows what the machine or its container allows.
	MaxStates, MaxDepth int
	MaxMemory           int64
	Timeout             time.Duration

	// Checkpoint is a directory in which the search keeps its progress, and from
	// which it resumes. Past MaxMemory it goes on with states on disk there.
	Checkpoint string
	// Fingerprint identifies the model's code, so that a checkpoint of other code
	// is refused. If it is empty, the running program's file stands for it. Any
	// further lines identify earlier code that has the same states and steps.
	Fingerprint string

	// Progress, if set, is called a few times a second during a long check.
	Progress func(Progress)
}

// Progress is how far a check has come.
type Progress struct {
	States, Waiting, Depth int
	Memory                 int64 // in bytes
	Cycles                 bool  // it is looking for cycles in the states that it has
	// Method is set if the figures are those of a search that Auto has added.
	Method Search
	// Decided has the verdicts so far, as in "agreement holds, value-chosen holds".
	Decided string
}

const maxWorkers = 1024

// Validate returns the error that Check would return for bad options, without searching.
func (in *Instance) Validate(o Options) error {
	_, err := in.job(o)
	return err
}

// job checks the options, and returns all that they ask for as one job.
func (in *Instance) job(o Options) (job engine.Job, err error) {
	if err := cmp.Or(o.validate(), in.allowsSymmetry(o)); err != nil {
		return job, err
	}
	job = engine.Job{
		Workers: cmp.Or(o.Workers, min(runtime.GOMAXPROCS(0), maxWorkers)), FailFast: o.FailFast, Stats: o.Stats,
		MaxStates: o.MaxStates, MaxDepth: o.MaxDepth, MaxMemory: o.memoryLimit(),
	}
	var names []string
	job.Program, names, err = in.withFormula(o)
	if err != nil {
		return job, err
	}
	job.Properties, err = pick("property", names, job.Program.Properties, func(p model.Property) string { return p.Name })
	if err != nil {
		return job, err
	}
	job.Measures, err = pick("measure", o.Measures, job.Program.Measures, func(m model.Measure) string { return m.Name })
	if err == nil && len(job.Properties)+len(job.Measures) == 0 {
		err = &ModelError{Message: "the model has no property; add one with Require, or give a formula with --ltl"}
	}
	return job, err
}

// method returns the search to use. Some options are about all the states, and leave Auto no choice.
func (o Options) method() Search {
	method := cmp.Or(o.Search, Auto)
	if method == Auto && (o.MaxStates > 0 || o.MaxDepth > 0 || o.Checkpoint != "" || o.Symmetry || len(o.Measures) > 0) {
		return BreadthFirst
	}
	return method
}

func (o Options) memoryLimit() int64 {
	if o.MaxMemory == 0 {
		return machine.SpareMemory()
	}
	return o.MaxMemory
}

// randomTime is how long a random search goes on if no limit would end it.
const randomTime = 10 * time.Second

// withTimeLimit returns a context that ends when the check must.
func (o Options) withTimeLimit(ctx context.Context) (context.Context, func()) {
	switch {
	case o.Timeout > 0:
		return context.WithTimeout(ctx, o.Timeout)
	case o.Search == Random && o.MaxStates == 0:
		return context.WithTimeout(ctx, randomTime)
	}
	return ctx, func() {}
}

func (o Options) validate() error {
	var searches []string
	for _, s := range Searches() {
		searches = append(searches, string(s))
	}
	switch {
	case o.Search != "" && !slices.Contains(searches, string(o.Search)):
		return words.Unknown("search", string(o.Search), searches)
	case o.Workers < 0 || o.Workers > maxWorkers:
		return fmt.Errorf("workers must be from 1 to %d", maxWorkers)
	case o.MaxStates < 0 || o.MaxDepth < 0 || o.MaxMemory < 0 || o.Timeout < 0:
		return errors.New("a limit cannot be negative")
	case o.Search == Random && o.Symmetry:
		return errors.New("random search stores no states, so symmetry would save nothing")
	case o.Search == Symbolic && (o.Symmetry || o.MaxStates > 0 || o.MaxDepth > 0):
		return errors.New("symbolic search visits no single states, so it takes no --symmetry, --max-states or --max-depth")
	case o.Checkpoint != "" && !slices.Contains([]Search{"", Auto, BreadthFirst, Reduced}, o.Search):
		return errors.New("only breadth-first and reduced search can keep a checkpoint")
	case o.Search == Reduced && o.MaxDepth > 0:
		return errors.New("reduced search takes several steps at once, so it cannot keep to a depth")
	}
	return nil
}

// withFormula returns the program with the options' formula, if any, and the properties to judge.
func (in *Instance) withFormula(o Options) (*model.Program, []string, error) {
	if o.LTL == "" {
		names := o.Properties
		for i := 0; len(o.Properties) == 0 && i < len(in.prog.Properties); i++ {
			names = append(names, in.prog.Properties[i].Name)
		}
		return in.prog, names, nil
	}
	parsed, err := ltl.Parse(o.LTL, append([]string{}, in.Predicates()...))
	if err != nil {
		return nil, nil, err
	}
	prog := new(*in.prog)
	if formula.Compares(parsed.Atoms(), prog.NamedAtoms()) {
		prog, err = in.rebuild()
		if err != nil {
			return nil, nil, err
		}
	}
	prog.Properties = slices.Clone(prog.Properties)
	for i := range prog.Properties {
		if prog.Properties[i].Name == formulaName {
			prog.Properties[i].Name += " of the model"
		}
	}
	prog.Properties = append(prog.Properties, model.Property{
		Site: guard.Site{What: "the formula"}, Name: formulaName, Doc: o.LTL, Kind: properties.KindLiveness,
		Formula: parsed, Atoms: map[string]int{}, Annotate: func(_ []any, t *traces.Trace) {
			t.Formula, t.Reason = o.LTL, "The formula is false of this run. "+t.Reason
		},
	})
	err = formula.Resolve(prog, &prog.Properties[len(prog.Properties)-1], prog.NamedAtoms())
	return prog, append(slices.Clone(o.Properties), formulaName), err
}

// rebuild returns a program that may be given more conditions. A copy would not do, since its expanders know only the original's.
func (in *Instance) rebuild() (*model.Program, error) {
	values := map[string]string{}
	for _, s := range in.Settings {
		values[s.Name] = s.Value
	}
	again, err := in.Model.Configure(values)
	if err != nil {
		return nil, err
	}
	return again.prog, nil
}

const formulaName = "ltl"

// pick returns, in the model's order, the indices of the items with these names.
func pick[T any](what string, names []string, items []T, nameOf func(T) string) ([]int, error) {
	known, index := make([]string, len(items)), make(map[string]int, len(items))
	for i, item := range items {
		known[i] = nameOf(item)
		index[known[i]] = i
	}
	var picked []int
	for _, name := range names {
		i, exact := index[name]
		if !exact {
			i = slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, strings.TrimSpace(name)) })
		}
		if i < 0 {
			return nil, words.Unknown(what, name, known)
		}
		picked = append(picked, i)
	}
	slices.Sort(picked)
	return slices.Compact(picked), nil
}
