package checker

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker/internal/guard"
	"mcheck/internal/base/words"
)

// Settings hands a model the values of its settings. Asking for one declares
// it, so a model should ask for the same ones whatever their values. A bad
// value ends the model's Build there, with a message for the user.
type Settings struct {
	given    map[string]string
	declared []Setting
	excluded map[string]exclusion
}

type exclusion struct{ harmless, reason string }

// Setting describes one setting.
type Setting struct {
	Name, Help     string
	Value, Default string
	// Choices lists the values of a setting that is not just a number.
	Choices []string
	// Numeric says that it may be a whole number from Min to Max.
	Numeric  bool
	Min, Max int
}

// Allowed says which values the setting takes, such as "2..8" or "fifo|unordered".
func (s Setting) Allowed() string {
	allowed := slices.Clone(s.Choices)
	if s.Numeric {
		allowed = append(allowed, fmt.Sprintf("%d..%d", s.Min, s.Max))
	}
	return strings.Join(allowed, "|")
}

// refusal is the panic that ends a Build over a bad setting.
type refusal struct{ error }

func (refusal) EngineSignal() {}

// Int declares a whole number from least to most.
func (s *Settings) Int(name string, byDefault, least, most int, help string) int {
	n, _ := strconv.Atoi(s.declare(Setting{Name: name, Help: help, Default: strconv.Itoa(byDefault), Numeric: true, Min: least, Max: most}))
	return n
}

// IntOrNone declares a whole number from least to most that is "none" by
// default. It reports whether there is one.
func (s *Settings) IntOrNone(name string, least, most int, help string) (int, bool) {
	n, err := strconv.Atoi(s.declare(Setting{Name: name, Help: help, Default: "none", Choices: []string{"none"}, Numeric: true, Min: least, Max: most}))
	return n, err == nil
}

// IntOrAny declares a whole number from least to most, or "any" for no limit.
func (s *Settings) IntOrAny(name string, byDefault, least, most int, help string) (n int, isAny bool) {
	n, err := strconv.Atoi(s.declare(Setting{Name: name, Help: help, Default: strconv.Itoa(byDefault), Choices: []string{"any"}, Numeric: true, Min: least, Max: most}))
	return n, err != nil
}

// Choice declares one of some words. The first is the default.
func (s *Settings) Choice(name, help, byDefault string, others ...string) string {
	return s.declare(Setting{Name: name, Help: help, Default: byDefault, Choices: append([]string{byDefault}, others...)})
}

// Bool declares a setting that is yes or no.
func (s *Settings) Bool(name string, byDefault bool, help string) bool {
	if byDefault {
		return s.Choice(name, help, "yes", "no") == "yes"
	}
	return s.Choice(name, help, "no", "yes") == "yes"
}

// Refuse rejects a setting's value, for instance because it contradicts another. It does not return.
func (s *Settings) Refuse(name, reason string) {
	if i := s.find(name); i >= 0 {
		name += "=" + s.declared[i].Value
	}
	panic(refusal{fmt.Errorf("setting %s: %s", words.Safe(name), reason)})
}

// Exclude says why the model has no setting of this name. Any value but the
// harmless one is refused with that reason, unless the model does declare it.
func (s *Settings) Exclude(name, harmless, reason string) {
	s.excluded[strings.ToLower(name)] = exclusion{harmless, reason}
}

func (s *Settings) find(name string) int {
	return slices.IndexFunc(s.declared, func(d Setting) bool { return strings.EqualFold(d.Name, name) })
}

func (s *Settings) declare(d Setting) string {
	if i := s.find(d.Name); i >= 0 {
		earlier := s.declared[i]
		if earlier.Default != d.Default || strings.TrimPrefix(earlier.Allowed(), "any|") != strings.TrimPrefix(d.Allowed(), "any|") {
			guard.Failf("declares the setting %q twice, in different ways; rename one", d.Name)
		}
		if _, ok := d.read(earlier.Value); !ok {
			s.Refuse(d.Name, "in this model it "+d.advice(earlier.Value))
		}
		return s.declared[i].Value
	}
	typed, given := s.given[strings.ToLower(d.Name)]
	if !given {
		typed = d.Default
	}
	value, ok := d.read(typed)
	if !ok {
		problem := fmt.Errorf("setting %s=%s: %s", d.Name, words.Safe(typed), d.advice(typed))
		if !given {
			problem = fmt.Errorf("%w (%s is its default, so set it too)", problem, typed)
		}
		panic(refusal{problem})
	}
	d.Value = value
	s.declared = append(s.declared, d)
	return value
}

// read returns the usual spelling of a value.
func (s Setting) read(typed string) (string, bool) {
	if n, err := strconv.Atoi(typed); err == nil && s.Numeric {
		return strconv.Itoa(n), n >= s.Min && n <= s.Max
	}
	synonym := map[string]string{"true": "yes", "on": "yes", "false": "no", "off": "no"}[strings.ToLower(typed)]
	for _, spelling := range []string{typed, strings.ReplaceAll(typed, "_", "-"), synonym} {
		if i := slices.IndexFunc(s.Choices, func(choice string) bool { return strings.EqualFold(choice, spelling) }); i >= 0 {
			return s.Choices[i], true
		}
	}
	return "", false
}

func (s Setting) advice(typed string) string {
	allowed := slices.Clone(s.Choices)
	if s.Numeric {
		allowed = append(allowed, fmt.Sprintf("a whole number from %d to %d", s.Min, s.Max))
	}
	advice := "must be " + strings.Join(allowed, " or ")
	if near := words.Nearest(typed, s.Choices); near != "" {
		advice += fmt.Sprintf("; did you mean %q?", near)
	}
	return advice
}

// leftover refuses a given setting that the model never asked for.
func (s *Settings) leftover() error {
	for _, name := range slices.Sorted(maps.Keys(s.given)) {
		switch e, excluded := s.excluded[name]; {
		case s.find(name) >= 0, excluded && strings.EqualFold(s.given[name], e.harmless):
		case excluded:
			return fmt.Errorf("setting %s=%s: this model cannot have it: %s", name, words.Safe(s.given[name]), e.reason)
		default:
			var known []string
			for _, d := range s.declared {
				known = append(known, d.Name)
			}
			return words.Unknown("setting", name, known)
		}
	}
	return nil
}
