package usermodel_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

func TestFaultyModels(t *testing.T) {
	p := compiling(t)
	path := p.inTestdata("faults").compiled(".").path
	for name, test := range map[string]func(program){"verdicts": wrongVerdicts, "checkpoints": staleCheckpoints, "limits": brokenLimits} {
		t.Run(name, func(t *testing.T) { test(program{place{t, p.dir, p.env}, path}) })
	}
}

func wrongVerdicts(p program) {
	p.always(2, "check assert-in-guard", "assert_in_guard.go:", "only a step may assert")
	p.always(2, "check foreign-id", "foreign_id.go:", "asks for process 0, which does not have role")
	p.always(1, "check nil-map", "after 1 step")
	p.always(1, "check sentinel-error", "Violated: never-retries.")
	p.always(1, "check held-message", "Violated: never-gives-up.")
	p.always(1, "check held-message --set timeouts=accurate", "Violated: never-gives-up.")
	p.once(1, "check shifted-times", "after 2 steps")
	for _, slip := range []string{"constant", "starts-at-0", "rank-gap"} {
		p.always(2, "check shifted-times --set slip="+slip, "shifted_times.go:", "would merge states that differ")
	}
	for range *heavyRepeats {
		p.once(2, "check false-symmetry --symmetry", "false_symmetry.go:", "is not symmetric")
	}
}

func staleCheckpoints(p program) {
	const skew = "check make-skew --set horizon=7 --set gap=1 --workers 1"
	mcheck, bug := p.catalogue(), program{p.with("BUG=1"), p.path}
	status := mcheck.try(strings.Fields("mcheck " + skew)...).status
	p.once(0, "check stale-input --checkpoint stale")
	bug.always(2, "check stale-input --checkpoint stale", "reads a file or a variable that has changed")
	for range repeats {
		mcheck.try(strings.Fields("mcheck " + skew + " --checkpoint skew --max-states 22")...)
		mcheck.once(status, skew+" --checkpoint skew", "45 states", "Resumed from a checkpoint")
		p.remove("skew")
	}
}

func brokenLimits(p program) {
	var log strings.Builder
	for host := range 1000 {
		fmt.Fprintf(&log, "h%d {\"h%[1]d\":1}\nevent\n", host)
	}
	p.write("hosts.log", log.String())
	p.always(2, "check endless-build --timeout 20ms", "endless_build.go:", "had not returned when time ran out")
	for range repeats {
		p.within(100, 1, "check growth-probe --max-states 12", "Violated: short.")
		p.catalogue().within(100, 3, "cuts hosts.log", "The counts are unknown")
	}
	for range *heavyRepeats {
		p.within(200, 0, "check initial-states", "65,536 states")
		p.within(200, 1, "check long-trace --trace x.html --trace x.svg", "Violated: small.")
		p.catalogue().within(100, 2, "check ricart-agrawala --set n=64 --graph x.dot", "--max-memory")
	}
}

// within is once with a limit on memory in MiB, which the peak may pass by a tenth at most.
func (p program) within(limit, status int, line string, phrases ...string) {
	p.Helper()
	if strings.HasPrefix(line, "check") {
		line += " --workers 1"
	}
	// A child's peak starts from its parent's, so a small process comes between.
	args := targetLast(fmt.Sprintf("%s --max-memory %dMiB", line, limit))
	o := p.with("MCHECK_TEST_MAIN=", "MCHECK_TEST_PEAK=1").try(append([]string{"mcheck", p.path}, args...)...)
	o.says(phrases...)
	_, printed, _ := strings.Cut(o.stderr, peakMark)
	peak, err := strconv.Atoi(printed)
	if err != nil || o.status != status || peak > limit<<10*11/10 {
		p.Errorf("want status %d within %d MiB from %s", status, limit, o)
	}
}

const peakMark = "peak in KiB: "

// printPeak runs a command, prints the most memory that it took, and returns its status.
func printPeak(args []string) int {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = os.Stdout, os.Stderr, append(os.Environ(), "MCHECK_TEST_MAIN=1")
	_ = cmd.Run() // the status says it all
	fmt.Fprint(os.Stderr, peakMark, peakKiB(cmd.ProcessState))
	return cmd.ProcessState.ExitCode()
}
