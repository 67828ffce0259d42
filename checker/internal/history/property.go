package history

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/model"
	"mcheck/properties"
	"mcheck/traces"
)

func show[T any](names *codec.Names, t *codec.Type, value T) string {
	return names.Show(t, bytesOf(t, value)).Label()
}

func (j *Judge[ID, S, Op, R]) name(client ID) string {
	if client >= 0 && int(client) < len(*j.names) {
		return (*j.names)[client]
	}
	return "client " + strconv.Itoa(int(client))
}

// Describe puts an event other than a restart into words, for traces.
func (j *Judge[ID, S, Op, R]) Describe(e Event[ID, Op, R]) model.Report {
	r := model.Report{History: j, Client: j.name(e.Client), Calls: e.Kind == Call, Returns: e.Kind == Return}
	if r.Calls {
		r.Text = show(j.names, j.op, e.Op)
	} else if r.Returns {
		r.Text = show(j.names, j.result, e.Result)
	}
	return r
}

var wording = [Criteria]struct{ meaning, order string }{
	Linearizable: {
		"Every operation seems to take effect at one moment between its call and its return.",
		"puts each between its call and its return",
	},
	SequentiallyConsistent: {
		"All results so far are those of one order of the operations that keeps each client's own order.",
		"keeps each client's own order",
	},
}

// Property returns the invariant that a criterion's monitor has no unexplained result.
func Property[V any, ID ~int, S, Op, R any](name string, j *Judge[ID, S, Op, R], c Criterion, monitor func(*V) *Monitor[ID, S, Op, R]) properties.Property[V] {
	broken := func(view *V) bool { return monitor(view).Unexplained != nil }
	explain := func(run []*V, t *traces.Trace) {
		position := slices.IndexFunc(run, broken)
		u := monitor(run[position]).Unexplained
		client, call, result := j.name(u.Client), show(j.names, j.op, u.Op), show(j.names, j.result, u.Result)
		if i := slices.IndexFunc(t.Operations, func(o traces.Operation) bool {
			return o.Returned == position && o.Client == client && o.Call == call && o.Result == result
		}); i >= 0 {
			t.Operations[i].Unexplained = true
		}
		var allowed []string
		for r := range u.Allowed.All() {
			allowed = append(allowed, show(j.names, j.result, r))
		}
		instead := "it would have to wait"
		if allowed != nil {
			instead = "it could only return " + strings.Join(allowed, " or ")
		}
		t.Reason = fmt.Sprintf("%s's %s returns %s in step %d, which no order of the operations explains if it %s: %s.",
			client, call, result, position, wording[c].order, instead)
	}
	return properties.Invariant(name, func(view *V) bool { return !broken(view) }).Meaning(wording[c].meaning).Annotate(explain)
}
