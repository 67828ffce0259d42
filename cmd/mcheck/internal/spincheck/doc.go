// Package spincheck has only a test, which compares LTL verdicts with SPIN's on
// seeded random graphs, formulas and fairness:
//
//	MCHECK_SPIN_ROUNDS=10 go test -v ./cmd/mcheck/internal/spincheck
//
// MCHECK_SPIN_SEED is the seed of the first round. The test needs spin and a C
// compiler. It leaves out the operator X, which SPIN is usually built without.
package spincheck
