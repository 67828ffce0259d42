// Command sweep times every catalogue model at about a million states, with and
// without a fault, and prints what a transition costs beside plain Ricart-Agrawala.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/words"
	"mcheck/internal/strain"
	"mcheck/models"
	"mcheck/properties"
)

const (
	baseline = "ricart-agrawala"
	states   = 1_000_000
	// A model that ends sooner than this is all start-up, and has no figure.
	fewest = 20_000
)

// sizes has settings for a million states, or as many as a model can have.
var sizes = map[string]string{
	"attempt1": "n=8", "attempt3": "n=4", "attempt3a": "n=4", "attempt4": "n=5", "attempt3-retry": "n=4", "timestamp-retry": "n=4",
	"lamport": "n=3", "ricart-agrawala": "n=4", "central": "n=9", "token-ring": "n=16", "majority": "n=4",
	"bully": "n=6", "ring-election": "n=24 second=11", "lease-lock": "n=4",
	"clock-drift": "n=6 drift=3 period=8 delta=200 bound=100", "make-skew": "skew=60 gap=130 horizon=2000",
	"cristian": "max-delay=30 offset=60 samples=3", "berkeley": "n=5", "clock-averaging": "n=7 faulty=2 discard=2",
	"at-most-once": "messages=4 lifetime=4 horizon=14", "lamport-clocks": "actions=3", "vector-clocks": "actions=3",
	"total-order-multicast": "n=4 senders=3", "replicated-account": "n=5",
	"chandy-lamport": "n=3", "termination-detection": "n=4 messages=2",
	"flight-booking": "customers=7 seats=7", "write-ahead-log": "crashes=1000", "two-phase-locking": "transactions=6",
	"timestamp-ordering": "transactions=5", "snapshot-isolation": "transactions=6", "two-phase-commit": "n=8", "paxos": "proposers=3",
	"abd": "clients=3",
}

type row struct {
	name        string
	states      int
	nanoseconds float64 // a transition
}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "measure only the models whose names match this `regexp`")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	var plain, faulty []row
	var small []string
	for _, m := range models.All() {
		if m.Name != baseline && !wanted.MatchString(m.Name) {
			continue
		}
		r, _ := measure(m, sizes[m.Name])
		if r.states < fewest {
			small = append(small, m.Name)
			continue
		}
		plain, faulty = append(plain, r), append(faulty, withFault(m))
	}
	unit := plain[slices.IndexFunc(plain, func(r row) bool { return strings.HasPrefix(r.name, baseline) })].nanoseconds
	cost := func(r row) string { return fmt.Sprintf("%.0f ns, %.1f×", r.nanoseconds, r.nanoseconds/unit) }
	fmt.Println("\n| Model | States | A transition | Fault | With it |\n|---|--:|--:|---|--:|")
	for i, r := range plain {
		with := ""
		if faulty[i].states > 0 {
			with = cost(faulty[i])
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", r.name, words.Number(r.states), cost(r), faulty[i].name, with)
	}
	if small != nil {
		fmt.Printf("\nToo small to time: %s.\n", words.List(small))
	}
}

// withFault measures a model with the first fault that it takes.
func withFault(m checker.Model) row {
	for _, fault := range []string{"crashes=1", "losses=1"} {
		if r, ok := measure(m, sizes[m.Name]+" "+fault); ok && !strings.Contains(sizes[m.Name], "crashes") {
			r.name = fault
			return r
		}
	}
	return row{}
}

// measure judges a model's invariants on one core. It reports false if the model refuses the settings.
func measure(m checker.Model, settings string) (r row, ok bool) {
	values := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	in, err := m.Configure(values)
	if err != nil {
		return row{}, false
	}
	o := checker.Options{Search: checker.BreadthFirst, Workers: 1, MaxStates: states, Timeout: 5 * time.Second}
	for _, p := range in.Properties() {
		if p.Kind == properties.KindInvariant || p.Kind == properties.KindDeadlock {
			o.Properties = append(o.Properties, p.Name)
		}
	}
	runtime.GC()
	var steps strain.Steps
	result, err := in.Check(strain.Counting(context.Background(), &steps), o)
	if err != nil {
		log.Fatalf("%s %s: %v", m.Name, settings, err)
	}
	return row{strings.TrimSpace(m.Name + " " + settings), result.States, float64(steps.Time) / float64(max(1, steps.Made))}, true
}
