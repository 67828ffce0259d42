package usermodel_test

import (
	"runtime"
	"testing"
)

func TestMPISaysWhatToInstall(t *testing.T) {
	p := newPlace(t)
	p.with("MPICC=no-such-mpicc").run(2, "mcheck check attempt3 --mpi").says(`there is no "no-such-mpicc" on PATH`, "libopenmpi-dev")
	p.write("graph.dot", "digraph { a [initial=true]; a -> b }")
	p.run(2, "mcheck check graph.dot --mpi").says("--mpi is for models in Go")
	if runtime.GOOS == "windows" {
		return
	}
	p.write("mpicc", "#!/bin/sh\necho no-such-cc -lmpi\n")
	p.run(0, "chmod +x mpicc")
	p.with("MPICC="+p.dir+"/mpicc").run(2, "mcheck check attempt3 --mpi").says(`needs a C compiler, and there is no "no-such-cc"`)
}
