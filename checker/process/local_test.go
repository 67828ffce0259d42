package process_test

import (
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

func TestALocalConditionAgreesWithCountAndState(t *testing.T) {
	type self = process.Self[int, int]
	model := checker.Model{Name: "dials", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[int](s)
		process.NewRole(sys, "other", 1, "")
		dials := process.NewRole(sys, "dial", 3, 0)
		dials.Action("turn", process.Optional, nil, func(p *self) { *p.State = (*p.State + 1) % 12 })
		isOdd := func(n *int) bool { return *n%2 == 1 }
		odd := dials.Local(isOdd)
		sys.Require(properties.Invariant("agree", func(w *process.World) bool {
			return odd.Count(w) == dials.Count(w, isOdd) && odd.IDs(w).Len() == odd.Count(w) && odd.IDs(w).Has(2) == odd.At(w, 2) &&
				odd.At(w, 2) == (w.IsUp(2) && isOdd(dials.State(w, 2)))
		}))
		return sys
	}}
	for _, crashes := range []string{"0", "1"} {
		in, err := model.Configure(map[string]string{"crashes": crashes})
		if err != nil {
			t.Fatal(err)
		}
		if r, err := in.Check(t.Context(), checker.Options{}); err != nil || r.Verdict() != checker.Holds || r.States < 12*12*12 {
			t.Errorf("crashes=%s: got %+v, %v", crashes, r, err)
		}
	}
}
