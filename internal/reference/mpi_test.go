//go:build mcheck_mpi

// This is a package of its own so that the other tests need not be compiled again with the binding.
package reference_test

import (
	"testing"

	"mcheck/internal/mpi"
	"mcheck/internal/ranks"
	"mcheck/internal/reference"
)

// TestOnMPI is one rank of the comparison. "make mpi" starts it with mpirun.
func TestOnMPI(t *testing.T) {
	g, leave, err := mpi.Join()
	if err != nil {
		t.Fatal(err)
	}
	reference.CompareRanks(t, func(uint64) []*ranks.Group { return []*ranks.Group{g} })
	if !t.Failed() { // or else the job must end without waiting for this rank
		leave()
	}
}
