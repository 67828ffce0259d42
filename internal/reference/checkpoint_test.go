package reference

import (
	"context"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/internal/strain"
	"mcheck/properties"
)

// resumed is the mode that stops a search twice on its way, and takes it up with
// other workers each time. On disk, memory holds only a fifth of the states.
func resumed(onDisk bool) func(*testing.T, *trial, *checker.Instance, checker.Options) (*checker.Result, error) {
	return func(t *testing.T, _ *trial, in *checker.Instance, o checker.Options) (*checker.Result, error) {
		ctx := context.Background()
		unbroken, err := in.Check(ctx, o)
		if err != nil {
			return nil, err
		}
		if onDisk {
			isLiveness := func(j checker.Judgement) bool { return j.Kind == properties.KindLiveness }
			if len(o.Measures) > 0 || slices.ContainsFunc(unbroken.Properties, isLiveness) {
				return nil, nil
			}
			ctx = strain.HoldingOnly(ctx, unbroken.States/5+1)
		}
		o.Checkpoint, o.Fingerprint = t.TempDir(), "the trial"
		for part := 1; part <= 2; part++ {
			stopped := o
			stopped.Workers, stopped.MaxStates = part, unbroken.States*part/3+1
			if o.MaxStates > 0 {
				stopped.MaxStates = min(stopped.MaxStates, o.MaxStates)
			}
			if _, err := in.Check(ctx, stopped); err != nil {
				return nil, err
			}
		}
		o.Workers = 3
		r, err := in.Check(ctx, o)
		for i := 0; err == nil && i < len(r.Properties); i++ { // a large checkpoint is checked only by sample, and says so
			j := &r.Properties[i]
			others := slices.DeleteFunc(slices.Clone(j.Assumes), func(phrase string) bool { return strings.Contains(phrase, "checkpoint") })
			if kept := unbroken.Properties[i].Assumes; slices.Equal(others, kept) {
				j.Assumes = kept
			}
		}
		return r, err
	}
}
