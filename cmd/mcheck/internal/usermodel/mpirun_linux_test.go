package usermodel_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestUnderMpirun is for "make mpi", which says in MPIRUN how to start ranks.
func TestUnderMpirun(t *testing.T) {
	if os.Getenv("MPIRUN") == "" {
		t.Skip(`run by "make mpi"`)
	}
	p := newPlace(t)
	source, err := os.ReadFile("testdata/ranks/main.go")
	if err != nil {
		t.Fatal(err)
	}
	p.write("model.go", string(source))
	mcheck, _ := os.Executable()
	check := func(ranks int, flags string) string {
		return fmt.Sprintf("%s -n %d %s check model.go --mpi --workers 1 %s", os.Getenv("MPIRUN"), ranks, mcheck, flags)
	}

	p.run(1, "mcheck check model.go --mpi --trace alone.txt").says("2,000 states")
	o := p.run(1, check(3, "--trace three.txt"))
	o.says("2,000 states", "violated")
	if strings.Count(o.stdout, "2,000 states") != 1 || p.read("three.txt") != p.read("alone.txt") {
		t.Errorf("want one report, with the trace of one rank, from %s", o)
	}
	p.run(2, check(2, "--set broken=1")).says(`action "restart" panicked`, "The run that leads there")
	p.run(2, check(1, "")+" : -n 1 "+mcheck+" check model.go --mpi --bogus").says("unknown flag")

	const long = "--set side=150 --property same --checkpoint kept --json"
	var output bytes.Buffer
	job := p.command(strings.Fields(check(2, long))...)
	job.Stdout, job.Stderr = &output, &output
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	for began := time.Now(); savedStates(filepath.Join(p.dir, "kept", "rank-1")) < 10_000 && time.Since(began) < time.Minute; {
		time.Sleep(2 * time.Millisecond)
	}
	if err := syscall.Kill(lastDescendant(job.Process.Pid), syscall.SIGKILL); err != nil {
		t.Error(err)
	}
	if err := job.Wait(); err == nil || strings.Contains(output.String(), "holds") {
		t.Fatalf("a job that lost a rank ended with %v:\n%s", err, &output)
	}
	p.run(2, check(3, long)).says("made with --mpi on 2 ranks")
	p.run(0, check(2, long)).says(`"states": 6750000`, `"resumed-states"`, `"verdict": "holds"`)
}

func savedStates(dir string) int {
	var manifest struct {
		Body struct{ State struct{ Count int } }
	}
	data, _ := os.ReadFile(filepath.Join(dir, "checkpoint.json"))
	_ = json.Unmarshal(data, &manifest) // there is none at first
	return manifest.Body.State.Count
}

// lastDescendant follows a process's youngest children, from a launcher to the program of its last rank.
func lastDescendant(pid int) int {
	youngest := 0
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 && fields[1] == strconv.Itoa(pid) {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			youngest = max(youngest, child)
		}
	}
	if youngest == 0 {
		return pid
	}
	return lastDescendant(youngest)
}
