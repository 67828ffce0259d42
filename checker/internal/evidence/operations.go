package evidence

import "mcheck/traces"

// operations pairs the calls of a run with their returns.
func operations(run *Run) (all []traces.Operation) {
	type caller struct {
		history any
		client  string
	}
	waiting := map[caller]int{}
	for position := range run.Steps {
		for _, r := range run.Steps[position].Reports {
			c := caller{r.History, r.Client}
			i, waits := waiting[c]
			delete(waiting, c)
			if r.Calls {
				waiting[c], all = len(all), append(all, traces.Operation{Client: r.Client, Call: r.Text, Called: position, Returned: -1})
			} else if r.Returns && waits {
				all[i].Result, all[i].Returned = r.Text, position
			}
		}
	}
	return all
}
