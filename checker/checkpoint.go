package checker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"os"
	"strconv"
	"strings"

	"mcheck/checker/internal/checkpoint"
	"mcheck/checker/internal/engine"
)

// subject is what a checkpoint must have in common with this check. Limits and workers may differ.
func (c *check) subject(job engine.Job) (s checkpoint.Subject, err error) {
	code := strings.Split(c.options.Fingerprint, "\n")
	if code[0] == "" {
		code[0], err = programFingerprint()
		if err != nil {
			return s, fmt.Errorf("cannot tell which code a checkpoint belongs to: %w", err)
		}
	}
	var properties, measures []string
	for _, i := range job.Properties {
		properties = append(properties, job.Program.Properties[i].Name)
	}
	for _, i := range job.Measures {
		measures = append(measures, job.Program.Measures[i].Name)
	}
	s.Facts = []checkpoint.Fact{
		{Name: "the model", Value: c.Model.Name},
		{Name: "model code", Value: code[0], Also: code[1:], Opaque: true},
	}
	for _, setting := range c.Settings {
		s.Facts = append(s.Facts, checkpoint.Setting(setting.Name, setting.Value, setting.Default))
	}
	s.Facts = append(s.Facts, []checkpoint.Fact{
		{Name: "the properties", Value: strings.Join(properties, " ")},
		{Name: "the formula", Value: c.options.LTL},
		{Name: "the measures", Value: strings.Join(measures, " ")},
		{Name: "symmetry", Value: strconv.FormatBool(c.options.Symmetry)},
		{Name: "machine words", Value: fmt.Sprint(bits.UintSize, binary.NativeEndian.Uint16([]byte{1, 0})), Opaque: true},
	}...)
	if job.Program.TimeoutsPassHeldMessages {
		s.NewSince = 2
	}
	return s, nil
}

// confirmingDir is where, inside a checkpoint of format 1, the search that confirms it keeps its own.
const confirmingDir = "confirming"

// confirm repeats a search that began with states from a checkpoint of format 1, and was complete or met a fault.
// Those were found without the tests of copies and of symmetry, so some may be missing, and others unreachable.
func (c *check) confirm(t task, first engine.Outcome, r *Result) (engine.Outcome, error) {
	t.engine, c.proofs, c.early = t.afresh, map[int]proof{}, map[int]Verdict{}
	out, err := c.run(t, r)
	out.Resumed, out.Restarted = first.Resumed, true
	for property, a := range first.Answers {
		if now := out.Answers[property]; err == nil && a.Path != nil && now.Path == nil && !now.None {
			out.Answers[property] = a
		}
	}
	return out, err
}

func programFingerprint() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(program)), err
}
