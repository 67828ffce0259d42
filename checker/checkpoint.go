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
)

// facts lists what a checkpoint must have in common with this check. Limits and workers may differ.
func (c *check) facts() ([]checkpoint.Fact, error) {
	code := c.options.Fingerprint
	if code == "" {
		var err error
		if code, err = programFingerprint(); err != nil {
			return nil, fmt.Errorf("cannot tell which code a checkpoint belongs to: %w", err)
		}
	}
	var settings, properties, measures []string
	for _, s := range c.Settings {
		settings = append(settings, s.Name+"="+s.Value)
	}
	for _, i := range c.cfg.Properties {
		properties = append(properties, c.prog.Properties[i].Name)
	}
	for _, i := range c.cfg.Measures {
		measures = append(measures, c.prog.Measures[i].Name)
	}
	return []checkpoint.Fact{
		{Name: "the model", Value: c.Model.Name},
		{Name: "the settings", Value: strings.Join(settings, " ")},
		{Name: "model code", Value: code, Opaque: true},
		{Name: "the properties", Value: strings.Join(properties, " ")},
		{Name: "the formula", Value: c.options.LTL},
		{Name: "the measures", Value: strings.Join(measures, " ")},
		{Name: "symmetry", Value: strconv.FormatBool(c.options.Symmetry)},
		{Name: "machine words", Value: fmt.Sprint(bits.UintSize, binary.NativeEndian.Uint16([]byte{1, 0})), Opaque: true},
	}, nil
}

func programFingerprint() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(program)), err
}
