package process_test

import (
	"sync"
	"testing"

	"mcheck/checker"
	"mcheck/internal/ranks"
)

// A rank rebuilds the objects that others have made from the histories that they publish.
func TestObjectsOnRanks(t *testing.T) {
	const settings = "crashes=1 recoveries=1"
	for _, search := range []checker.Search{checker.BreadthFirst, checker.Reduced} {
		o := checker.Options{Search: search, Workers: 2, Fingerprint: "election"}
		want, err := configure(t, election, settings).Check(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		var running sync.WaitGroup
		for _, g := range ranks.InProcess(3) {
			in := configure(t, election, settings+" objects=true")
			running.Go(func() {
				got, err := in.Check(ranks.With(t.Context(), g), o)
				_, err = g.Close(err)
				if err != nil {
					t.Error(err)
				} else if got.States != want.States || got.Property("one-leader").Verdict != checker.Holds {
					t.Errorf("by %s, rank %d has %d states and is %s; want %d and holds", search, g.Rank, got.States, got.Verdict(), want.States)
				}
			})
		}
		running.Wait()
	}
}
