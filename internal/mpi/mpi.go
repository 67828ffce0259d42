// Package mpi is the binding to the installed MPI. It needs cgo, and so is
// there only in a program that is built with Tag, and with mpicc as its C compiler.
package mpi

import (
	"fmt"
	"os"
	"runtime"
	"strconv"

	"mcheck/internal/ranks"
)

const (
	// Tag is the build tag of a program with the binding.
	Tag = "mcheck_mpi"
	// LibraryVariable is set by the mcheck that has built the program, and identifies the library in it.
	LibraryVariable = "MCHECK_LIBRARY"
)

// world is this process's end of all that the launcher has started.
type world interface {
	ranks.Transport
	finalize()
}

// connect initialises MPI. It is nil in a program without the binding.
var connect func() (world, error)

// Linked reports whether this program has the binding.
func Linked() bool { return connect != nil }

// Join joins the other ranks, once, in a program that is Linked. leave waits for them
// all, and must come before the process exits: MPI takes any other end for a failure of the job.
func Join() (g *ranks.Group, leave func(), err error) {
	w, err := connect()
	if err != nil {
		return nil, nil, err
	}
	if launched := Launched(); w.Size() == 1 && launched > 1 {
		w.finalize()
		return nil, nil, fmt.Errorf("%d processes were started, but MPI sees only one; the launcher must belong to the same MPI as mpicc, "+
			"so set MPICC to its own, such as mpicc.mpich or mpicc.openmpi, or give srun the right --mpi", launched)
	}
	version := fmt.Sprint(os.Getenv(LibraryVariable), " ", runtime.Version(), " ", runtime.GOARCH)
	return ranks.NewGroup(w, version), func() {
		w.AllToAll(make([][]byte, w.Size()))
		w.finalize()
	}, nil
}

// Launched returns how many processes Open MPI, MPICH or Slurm says that it has started, or 0.
func Launched() int {
	for _, name := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if size, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return size
		}
	}
	return 0
}
