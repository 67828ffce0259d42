package question

import (
	"context"
	"slices"
	"strings"

	"mcheck/checker/internal/cycle"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Fairness is what the steps of a complete graph are owed, by the names that a user knows.
type Fairness struct {
	graph  *graph.Graph
	owed   []obligation
	ofEach []int // for each class of the graph: its obligation, or -1
	// transient has a phrase if some step may be taken only finitely often.
	transient []string
}

// obligation is the fairness of one action for all who take it, of one FairAs group, or of all deliveries.
type obligation struct {
	name     string
	fairness graph.Fairness
}

const (
	// Obligations are tried one by one if their number times the graph's edges is at most this.
	pruneBudget = 200_000
	// mostNamed is how many obligations of one kind a phrase names.
	mostNamed = 6
)

// FairnessOf sorts a graph's classes.
func FairnessOf(prog *model.Program, g *graph.Graph) *Fairness {
	labelled := make([]bool, len(g.Labels))
	for _, label := range g.Label {
		labelled[label] = true
	}
	var enabled []int
	for label, used := range labelled {
		if class := g.Labels[label].Class; used && g.Classes[class] != graph.Optional {
			enabled = append(enabled, int(class))
		}
	}
	slices.SortFunc(enabled, func(a, b int) int { return g.Actions[a] - g.Actions[b] })
	f, numbers := &Fairness{graph: g, ofEach: slices.Repeat([]int{-1}, len(g.Classes))}, map[obligation]int{}
	for label, used := range labelled {
		if used && g.Labels[label].Transient {
			f.transient = []string{"finitely many losses from behind another message"}
		}
	}
	for _, class := range enabled {
		a := &prog.Actions[g.Actions[class]]
		o := obligation{strings.TrimPrefix(a.Obligation, a.Actor+" "), a.Fairness}
		if a.Kind == traces.Delivery {
			o.name = "delivery"
		}
		if _, ok := numbers[o]; !ok {
			numbers[o], f.owed = len(f.owed), append(f.owed, o)
		}
		f.ofEach[class] = numbers[o]
	}
	return f
}

// All says, in short phrases, what is owed. A liveness property that holds may rest on any of it.
func (f *Fairness) All() []string { return append(phrases(f.owed), f.transient...) }

// Needed is All without what a property that holds can do without. In a large
// graph, or once ctx ends, that is not worked out.
func (f *Fairness) Needed(ctx context.Context, goal Goal) []string {
	if len(f.owed)*len(f.graph.Target) > pruneBudget {
		return f.All()
	}
	var needed []obligation
	weaker := *f.graph
	for i, o := range f.owed {
		trial := weaker
		trial.Classes = slices.Clone(weaker.Classes)
		for class, of := range f.ofEach {
			if of == i {
				trial.Classes[class] = graph.Optional
			}
		}
		if broken, err := cycle.Exists(ctx, &trial, goal.Goal); broken || err != nil {
			needed = append(needed, o)
		} else {
			weaker = trial
		}
	}
	return append(phrases(needed), f.transient...)
}

func phrases(owed []obligation) (all []string) {
	for kind, phrase := range [...]string{graph.Weak: "weak fairness of ", graph.Strong: "strong fairness of "} {
		var names []string
		for _, o := range owed {
			if o.fairness == graph.Fairness(kind) {
				names = append(names, o.name)
			}
		}
		if len(names) > mostNamed+1 {
			names = append(names[:mostNamed], words.Count(len(names)-mostNamed, "other"))
		}
		if len(names) > 0 {
			all = append(all, phrase+words.List(names))
		}
	}
	return all
}
