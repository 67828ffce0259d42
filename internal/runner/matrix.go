package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcheck/internal/base/words"
)

// MaxCombinations is the most checks that one matrix may stand for.
const MaxCombinations = 10_000

// Axis is a setting and the values to try.
type Axis struct {
	Name   string
	Values []string
}

// Combinations returns the fixed settings with each combination of the axes'
// values. The last axis changes fastest.
func Combinations(fixed map[string]string, axes []Axis) ([]map[string]string, error) {
	all := []map[string]string{{}}
	maps.Copy(all[0], fixed)
	for _, axis := range axes {
		if len(all)*len(axis.Values) > MaxCombinations {
			return nil, fmt.Errorf("the settings have more combinations than the limit of %s", words.Number(MaxCombinations))
		}
		if err := axis.validate(all[0]); err != nil {
			return nil, err
		}
		var wider []map[string]string
		for _, settings := range all {
			for _, value := range axis.Values {
				settings = maps.Clone(settings)
				settings[axis.Name] = value
				wider = append(wider, settings)
			}
		}
		all = wider
	}
	return all, nil
}

func (a Axis) validate(earlier map[string]string) error {
	if _, twice := earlier[a.Name]; twice {
		return fmt.Errorf("the setting %s is given twice", a.Name)
	}
	if len(a.Values) == 0 {
		return fmt.Errorf("the setting %s has an empty list of values", a.Name)
	}
	for i, value := range a.Values {
		if slices.ContainsFunc(a.Values[:i], func(v string) bool { return strings.EqualFold(v, value) }) {
			return fmt.Errorf("the setting %s lists %s twice", a.Name, value)
		}
	}
	return nil
}

// Label names one combination: the name, and the value on each axis.
func Label(name string, axes []Axis, settings map[string]string) string {
	for _, axis := range axes {
		name += " " + axis.Name + "=" + settings[axis.Name]
	}
	return name
}
