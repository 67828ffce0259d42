// Package elections holds the algorithms that elect a coordinator.
package elections

import (
	"fmt"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
	"mcheck/traces"
)

// size declares how many processes there are, and which of them notice first
// that the old coordinator, the highest, is down.
func size(s *checker.Settings) (n int, starters process.Set) {
	n = s.Int("n", 4, 2, 64, "how many processes there are, counting the old coordinator")
	starter := s.Int("starter", 0, 0, n-2, "the process that starts the first election; below n-1, which is down")
	starters.Add(process.ID(starter))
	if second, ok := s.IntOrNone("second", 0, n-2, "another process that starts one at the same time"); ok {
		if second == starter {
			s.Refuse("second", "that process is the starter already; name another")
		}
		starters.Add(process.ID(second))
	}
	return n, starters
}

// requireElection asks what every election should achieve.
func requireElection[L, M any](nodes *process.Role[L, M], leader func(*L) process.ID) {
	// followers lists who follows a leader that meets a condition.
	followers := func(w *process.World, meets func(process.ID) bool) (ids, leaders process.Set) {
		for id, state := range nodes.All(w) {
			if l := leader(state); meets(l) {
				ids.Add(id)
				if l != process.Nobody {
					leaders.Add(l)
				}
			}
		}
		return ids, leaders
	}
	live := func(w *process.World) (ids, leaders process.Set) {
		return followers(w, func(l process.ID) bool { return l != process.Nobody && w.IsUp(l) })
	}
	astray := func(w *process.World) process.Set {
		highest := highestUp(w)
		ids, _ := followers(w, func(l process.ID) bool { return l != highest })
		return ids
	}
	describe := func(w *process.World, ids process.Set) string {
		var parts []string
		for id := range ids.All() {
			parts = append(parts, w.Name(id)+following(w, id, leader(nodes.State(w, id))))
		}
		if last := len(parts) - 1; last > 0 {
			return strings.Join(parts[:last], ", ") + " and " + parts[last]
		}
		return parts[0]
	}

	nodes.System().Require(
		properties.Invariant("agreement", func(w *process.World) bool { _, leaders := live(w); return leaders.Len() <= 1 }).
			Meaning("No two live processes follow different live leaders.").
			Explain(func(w *process.World) string {
				ids, _ := live(w)
				return "There are rival leaders, all alive: " + describe(w, ids) + "."
			}),
		properties.EventuallyAlways("elects-highest", func(w *process.World) bool { return astray(w) == 0 }).
			Meaning("In the end, every live process follows the highest live one for good.").
			Annotate(func(run []*process.World, t *traces.Trace) {
				cycle := run[*t.Loop:]
				w := cycle[slices.IndexFunc(cycle, func(w *process.World) bool { return astray(w) != 0 })]
				when := "when all is over, "
				if len(cycle) > 1 {
					when = "every time round the cycle, "
				}
				t.Reason = fmt.Sprintf("%s is the highest live process, but %s%s.", w.Name(highestUp(w)), when, describe(w, astray(w)))
			}),
		properties.EventuallyAlways("goes-quiet", func(w *process.World) bool { return w.InFlight() == 0 }).
			Meaning("In the end, the messages stop for good.").
			Annotate(func(_ []*process.World, t *traces.Trace) {
				t.Reason = "The messages never stop, since the cycle keeps sending more."
			}),
	)
}

func highestUp(w *process.World) process.ID {
	id := process.ID(w.N() - 1)
	for id != process.Nobody && !w.IsUp(id) {
		id--
	}
	return id
}

// following completes a clause whose subject is a process.
func following(w *process.World, id, leader process.ID) string {
	switch {
	case leader == process.Nobody:
		return " has no leader"
	case leader == id:
		return " follows itself"
	case !w.IsUp(leader):
		return " follows the crashed " + w.Name(leader)
	}
	return " follows " + w.Name(leader)
}
