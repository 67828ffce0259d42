package cli

import (
	"errors"
	"math/rand/v2"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/runner"
)

// drawnSeeds keeps a drawn seed short enough to type, and exact as a JSON number.
const drawnSeeds = 1_000_000_000_000

// searchFlags declares the flags that say what to check and how. The function
// that it returns gives the request, once they have been read.
func searchFlags(f *Flags) func() (runner.Request, error) {
	settings, o := f.settings(), checker.Options{Seed: rand.Uint64N(drawnSeeds)}
	options(f, &o.Properties, "property", "judge only the property `NAME`", AsText)
	Option(f, &o.LTL, "ltl", "judge this `FORMULA` over the model's predicates, instead of its properties", AsText)
	options(f, &o.Measures, "measure", "also compute the measure `NAME`", AsText)
	Option(f, &o.Search, "search", "the `METHOD` of search: "+strings.Join(runner.Searches(), ", ")+" (default auto)", runner.ReadSearch)
	Option(f, &o.Seed, "seed", "seed `N` for a random search (default: a new one each time)", runner.ReadSeed)
	Option(f, &o.Workers, "workers", "search on `N` cores (default all)", units.Count)
	f.BoolVar(&o.FailFast, "fail-fast", false, "stop at the first violation")
	f.BoolVar(&o.Symmetry, "symmetry", false, "store one of the states that differ only by the names of processes")
	f.BoolVar(&o.Stats, "stats", false, "say where the states come from")
	Option(f, &o.MaxStates, "max-states", "stop at `N` states", units.Count)
	Option(f, &o.MaxDepth, "max-depth", "look no further than `N` steps from the start", units.Count)
	resourceFlags(f, &o)
	return func() (runner.Request, error) {
		if f.Changed("seed") && o.Search != checker.Random {
			return runner.Request{}, errors.New("--seed has no effect without --search random")
		}
		return runner.Request{Settings: settings, Options: o}, nil
	}
}

// resourceFlags declares the limits on memory and time.
func resourceFlags(f *Flags, o *checker.Options) {
	Option(f, &o.MaxMemory, "max-memory", "use at most `SIZE`, such as 2GiB (default: what the machine can spare)", units.Size)
	Option(f, &o.Timeout, "timeout", "stop after `TIME`, such as 90s or 5m", units.Duration)
}
