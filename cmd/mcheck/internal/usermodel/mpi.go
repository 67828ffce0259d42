package usermodel

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"mcheck/internal/mpi"
)

const installMPI = "on Debian: apt-get install gcc libopenmpi-dev openmpi-bin (or gcc libmpich-dev mpich)"

// findMPI has the job compile with the installed MPI's wrapper of the C compiler.
func (j *job) findMPI(ctx context.Context) error {
	name := cmp.Or(os.Getenv("MPICC"), "mpicc")
	wrapper, err := exec.LookPath(name)
	if err != nil {
		return fmt.Errorf("--mpi needs an MPI to build against, and there is no %q on PATH; install one, or set MPICC; %s", name, installMPI)
	}
	shown, err := exec.CommandContext(ctx, wrapper, "-show").Output()
	command := strings.Fields(string(shown))
	if err != nil || len(command) == 0 {
		return cmp.Or(ctx.Err(), fmt.Errorf("--mpi needs an MPI to build against, and %s -show does not work; %s", wrapper, installMPI))
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		return fmt.Errorf("--mpi needs a C compiler, and there is no %q on PATH; %s", command[0], installMPI)
	}
	// The go command would not notice that the wrapper has come to stand for another MPI.
	j.cgo = []string{"CGO_ENABLED=1", "CC=" + wrapper, "CGO_CPPFLAGS=" + os.Getenv("CGO_CPPFLAGS") + " -DMCHECK_MPI_" + digest(nil, command...)}
	j.Tags = append(slices.Clone(j.Tags), mpi.Tag)
	return nil
}

// buildOnce lets one of the ranks that share a cache compile, while the others wait.
func (j *job) buildOnce(ctx context.Context) (*Program, error) {
	// Without the lock they all compile, which is only slower.
	if unlock, err := lockedfile.MutexAt(filepath.Join(j.cache, "mpi.lock")).Lock(); err == nil {
		defer unlock()
	}
	return j.build(ctx)
}

// modelVariable names the model for the program of the catalogue, which would otherwise be linked once for each.
const modelVariable = "MCHECK_MODEL"

const catalogueMain = `package main

import (
	"os"

	"mcheck"
	"mcheck/models"
)

func main() {
	for _, m := range models.All() {
		if m.Name == os.Getenv("` + modelVariable + `") {
			mcheck.Main(m)
		}
	}
}
`

// BuildCatalogue returns a program for one model of the catalogue, whose code has this fingerprint.
func (b Builder) BuildCatalogue(ctx context.Context, model, fingerprint string) (*Program, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "catalogue")
	if err := unpack(dir, []File{{"main.go", []byte(catalogueMain)}}); err != nil {
		return nil, (&job{cache: cache}).unwritable(err)
	}
	b.analysed = true
	p, err := b.Build(ctx, filepath.Join(dir, "main.go"))
	if err != nil {
		return nil, err
	}
	p.target, p.Fingerprint, p.env = model, fingerprint, append(p.env, modelVariable+"="+model)
	return p, nil
}
