//go:build mcheck_mpi

package reference

import (
	"testing"

	"mcheck/internal/mpi"
	"mcheck/internal/ranks"
)

// TestOnMPI is one rank of the comparison. "make mpi" starts it with mpirun.
func TestOnMPI(t *testing.T) {
	g, leave, err := mpi.Join()
	if err != nil {
		t.Fatal(err)
	}
	compareRanks(t, func(uint64) []*ranks.Group { return []*ranks.Group{g} })
	if !t.Failed() { // or else the job must end without waiting for this rank
		leave()
	}
}
