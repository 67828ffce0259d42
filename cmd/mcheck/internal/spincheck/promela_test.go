package spincheck

import (
	"fmt"
	"strings"
)

// SPIN has no fairness per action, so the Promela model carries a monitor. At
// some step it commits to the set of strong actions that will never be enabled
// again, and falls silent if one is. From then on it waits for each action in
// turn to be treated fairly, and ticks after the last. A run is fair exactly if
// it can tick for ever. A run may stop anywhere; the monitor rules out unfair stops.
const monitor = `
byte problem, node, truth, offered, weak, strong, quiet, turn;
bool first, stopped, committed, silent, tick;
#define p ((truth & 1) != 0)
#define q ((truth & 2) != 0)
#define r ((truth & 4) != 0)
#define TURN(set) (((set) >> turn) & 1)

inline watch(taken) {
  if
  :: !committed -> committed = 1; select(quiet : 0 .. 15); quiet = quiet & strong
  :: skip
  fi;
  silent = silent || committed && (offered & quiet) != 0;
  first = 0; tick = 0;
  if
  :: committed && !silent && (TURN(taken | quiet | weak & ~offered) || !TURN(weak | strong)) ->
     turn = (turn + 1) % 4; tick = turn == 0
  :: else
  fi
}
`

// promela puts many problems in one model, since compiling it is the slow part.
// Its first step picks a problem and an initial node, and claim f<i> judges
// problem i from there.
func promela(problems []problem) string {
	var starts, steps, claims strings.Builder
	for i, p := range problems {
		sets := map[string]int{}
		for action, fairness := range p.fairness {
			sets[fairness] |= 1 << action
		}
		for node := range p.initial {
			fmt.Fprintf(&starts, "  :: atomic { problem = %d; first = 1; weak = %d; strong = %d; %s }\n", i, sets["weak"], sets["strong"], p.arrive(node))
		}
		for _, e := range p.edges {
			fmt.Fprintf(&steps, "    :: problem == %d && node == %d && !stopped -> %s; taken = %d\n",
				i, e.from, p.arrive(e.to), 1<<e.action)
		}
		fmt.Fprintf(&claims, "ltl f%d { !(([]<>tick) && <>((first && problem == %[1]d) && !(%s))) }\n", i, p.formula)
	}
	return fmt.Sprintf(`%s
active proctype run_graph() {
  byte taken;
  if
%s  fi;
  do
  :: atomic {
    if
%s    :: stopped = 1
    fi;
    watch(taken); taken = 0
  }
  od
}
%s`, monitor, &starts, &steps, &claims)
}

func (p problem) arrive(node int) string {
	offered := 0
	for _, e := range p.edges {
		if e.from == node {
			offered |= 1 << e.action
		}
	}
	return fmt.Sprintf("node = %d; truth = %d; offered = %d", node, p.truth[node], offered)
}
