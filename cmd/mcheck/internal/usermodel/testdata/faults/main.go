// Models that once got a wrong verdict, or broke a limit. They share a program, which is linked once.
package main

import (
	"mcheck"
	"mcheck/checker"
)

func main() {
	mcheck.Main(
		checker.Model{Name: "growth-probe", Build: growthProbe},
		checker.Model{Name: "endless-build", Build: endlessBuild},
		checker.Model{Name: "initial-states", Build: initialStates},
		checker.Model{Name: "long-trace", Build: longTrace},
		checker.Model{Name: "assert-in-guard", Build: assertInGuard},
		checker.Model{Name: "stale-input", Build: staleInput},
		checker.Model{Name: "false-symmetry", Build: falseSymmetry},
		checker.Model{Name: "foreign-id", Build: foreignID},
		checker.Model{Name: "nil-map", Build: nilMap},
		checker.Model{Name: "sentinel-error", Build: sentinelError},
		checker.Model{Name: "held-message", Build: heldMessage},
		checker.Model{Name: "shifted-times", Build: shiftedTimes},
	)
}
