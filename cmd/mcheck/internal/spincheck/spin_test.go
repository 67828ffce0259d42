package spincheck

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/cmd/mcheck/internal/dotmodel"
	"mcheck/internal/tooltest"
)

const problemsPerRound = 40

func setting(t *testing.T, name string) uint64 {
	t.Helper()
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), "0"), 10, 64)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

func TestVerdictsAgreeWithSPIN(t *testing.T) {
	rounds, seed := setting(t, "MCHECK_SPIN_ROUNDS"), setting(t, "MCHECK_SPIN_SEED")
	if rounds == 0 {
		t.Skip("set MCHECK_SPIN_ROUNDS to compare verdicts with SPIN")
	}
	var holds, byFairness int
	for round := range rounds {
		r, dir := rand.New(rand.NewPCG(seed+round, 0)), t.TempDir()
		problems := make([]problem, problemsPerRound)
		for i := range problems {
			problems[i] = randomProblem(r)
		}
		for i, want := range spinVerdicts(t, dir, problems) {
			p := problems[i]
			if got := verdict(t, dir, p.dot(true), p.formula); got != want {
				t.Errorf("seed %d: %s is %s, but SPIN says %s, on\n%s", seed+round, p.formula, got, want, p.dot(true))
			} else if got == checker.Holds {
				holds++
				if verdict(t, dir, p.dot(false), p.formula) != got {
					byFairness++
				}
			}
		}
	}
	t.Logf("%d cases; %d hold, %d of them only through fairness", rounds*problemsPerRound, holds, byFairness)
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func verdict(t *testing.T, dir, graph, formula string) checker.Verdict {
	t.Helper()
	model, err := dotmodel.Load(write(t, dir, "graph.dot", graph))
	if err != nil {
		t.Fatal(err)
	}
	instance, err := model.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := instance.Check(t.Context(), checker.Options{LTL: formula})
	if err != nil {
		t.Fatalf("%s: %v on\n%s", formula, err, graph)
	}
	return result.Verdict()
}

func spinVerdicts(t *testing.T, dir string, problems []problem) (verdicts []checker.Verdict) {
	t.Helper()
	write(t, dir, "graphs.pml", promela(problems))
	tooltest.Run(t, dir, "spin", "-a", "graphs.pml")
	tooltest.Run(t, dir, "cc", "-w", "-DNOREDUCE", "-DNOFAIR", "-o", "pan", "pan.c")
	for i := range problems {
		out, _ := tooltest.Run(t, dir, filepath.Join(dir, "pan"), "-a", "-n", "-w16", "-m100000", "-N", fmt.Sprint("f", i))
		switch {
		case strings.Contains(out, "acceptance cycle (at depth"):
			verdicts = append(verdicts, checker.Violated)
		case strings.Contains(out, "errors: 0") && !strings.Contains(out, "too small") && !strings.Contains(out, "not completed"):
			verdicts = append(verdicts, checker.Holds)
		default:
			t.Fatalf("SPIN gave no verdict on %s:\n%s", problems[i].formula, out)
		}
	}
	return verdicts
}
