package testsource

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcheck/checker"
	"mcheck/internal/runner"
)

// secondRun is the outcome of each check of a test, by its key: nil, or the mistake in its model.
type secondRun struct {
	once     sync.Once
	outcomes map[string]*checker.ModelError
	err      error
}

var secondRuns sync.Map // by the name of the test

// Pattern selects a test, and no other, for "go test -run".
func Pattern(test string) string {
	parts := strings.Split(test, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return strings.Join(parts, "/")
}

// key is the same for a check in both runs.
func (c Check) key() string {
	origin, o := runner.OriginOf(c.Model), c.Request.Options
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, c.Test, c.Model.Name, origin.Line, c.Request.Settings, o.Properties, o.LTL)))
}

// record writes an outcome, unless a like check has left a mistake there. One that is missing fails the first run.
func (c Check) record(dir string, fault *checker.ModelError) {
	path := filepath.Join(dir, c.key())
	if _, err := os.Stat(path); err != nil || fault != nil {
		data, _ := runner.MarshalFault(fault)
		_ = os.WriteFile(path, data, 0o600)
	}
}

func (c Check) underOtherOrders(ctx context.Context, rewritten map[string][]byte) error {
	known, _ := secondRuns.LoadOrStore(c.Test, new(secondRun))
	second := known.(*secondRun)
	second.once.Do(func() { second.err = second.run(ctx, c.Test, rewritten) })
	fault, reached := second.outcomes[c.key()]
	switch {
	case fault != nil:
		return fault
	case !reached:
		return fmt.Errorf("the model has a loop over a map, so the test was run again to vary its order, but did not make this check: %w",
			cmp.Or(second.err, errors.New("it must make the same checks each time")))
	}
	return nil
}

func (s *secondRun) run(ctx context.Context, test string, rewritten map[string][]byte) error {
	dir, err := os.MkdirTemp("", "mcheck")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	overlay, outcomes, replace := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "outcomes"), map[string]string{}
	for path, text := range rewritten {
		replace[path] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		err = errors.Join(err, os.WriteFile(replace[path], text, 0o600))
	}
	data, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := errors.Join(err, os.WriteFile(overlay, data, 0o600), os.Mkdir(outcomes, 0o700)); err != nil {
		return err
	}
	var timeout time.Duration
	if deadline, ok := ctx.Deadline(); ok {
		timeout = max(time.Until(deadline), time.Second)
	}
	args := []string{"test", "-overlay", overlay, "-vet=off", "-count=1", "-timeout", timeout.String(), "-run", Pattern(test)}
	_, failure := run(ctx, []string{outcomesVariable + "=" + outcomes}, "go", slices.Concat(args, buildFlags(), []string{"."})...)
	s.outcomes = map[string]*checker.ModelError{}
	entries, _ := os.ReadDir(outcomes)
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(outcomes, e.Name()))
		if fault, err := runner.UnmarshalFault(data); err == nil {
			s.outcomes[e.Name()] = fault
		}
	}
	return failure
}
