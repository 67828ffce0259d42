// Package gate runs the checks of an mcheck.toml, compares their verdicts with
// what it expects, and reports to people, to JUnit readers and to GitHub.
package gate

import (
	"errors"
	"fmt"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/runner"
	"mcheck/properties/ltl"
)

// The limits of a gate file, and the newest version of its format.
const (
	Version   = 1
	maxBytes  = 4 << 20
	maxChecks = 100_000
)

// Expectation is the verdict that a property should have.
type Expectation string

// The expectations.
const (
	Holds    Expectation = "holds"
	Violated Expectation = "violated"
	// NoViolation also accepts an unknown from a limit that is the same on every machine.
	NoViolation Expectation = "no-violation"
)

// Check is one combination of the settings of one [[check]].
type Check struct {
	Number int // among all checks of the file, from 1
	Line   int
	Name   string // no other check has it
	Model  string // as the file has it, with forward slashes

	Settings map[string]string
	Options  checker.Options

	Expect       map[string]Expectation
	Otherwise    Expectation // for a property that Expect does not name
	MinStates    int
	AllowVacuous bool
}

// Read reads a gate file. An error names the file and, if it can, the line.
func Read(path string) ([]Check, error) {
	text, err := files.ReadText(path, maxBytes)
	if err != nil {
		return nil, err
	}
	checks, err := parse(text)
	if at, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, at.line, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return checks, nil
}

func parse(text string) (checks []Check, err error) {
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	tables, err := checkTables(root)
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, table := range tables {
		e := entry{Check: Check{Line: table.line, Otherwise: Holds, Options: checker.Options{Seed: runner.DefaultSeed}}}
		if err := e.read(table); err != nil {
			return nil, err
		}
		combinations, err := runner.Combinations(nil, e.axes)
		if err != nil {
			return nil, table.blame(err)
		}
		for _, settings := range combinations {
			c := e.Check
			c.Number, c.Settings, c.Name = len(checks)+1, settings, e.label(settings)
			for named[c.Name] {
				c.Name += fmt.Sprintf(" (check %d)", c.Number)
			}
			named[c.Name], checks = true, append(checks, c)
		}
		if len(checks) > maxChecks {
			return nil, table.blame(fmt.Errorf("more checks than the limit of %s", words.Number(maxChecks)))
		}
	}
	return checks, nil
}

// checkTables returns the [[check]] tables. It looks at the version first, since a later one may have other keys.
func checkTables(root node) (tables []node, err error) {
	fields, err := root.fields(keyword)
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		if text, _ := f.text(); keyword(f.key) == "version" && text != fmt.Sprint(Version) {
			return nil, f.blame(fmt.Errorf("this mcheck reads gate files of version %d, not %q", Version, text))
		}
	}
	for _, f := range fields {
		switch key := keyword(f.key); {
		case key == "check":
			tables = f.items()
		case readers()[key] != nil:
			return nil, f.blame(fmt.Errorf("%s must come after a [[check]] line", f.key))
		case key != "version":
			return nil, f.blame(words.Unknown("key", f.key, []string{"check", "version"}))
		}
	}
	if len(tables) == 0 {
		return nil, errors.New("there is no [[check]], so nothing would be checked")
	}
	return tables, nil
}

// keyword returns the usual spelling of a key or of a fixed word.
func keyword(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(typed, "_", " ")), "-"))
}

// caseless is how the names of settings and properties are compared.
func caseless(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// entry is one [[check]].
type entry struct {
	Check
	axes   []runner.Axis
	seeded bool
}

func (e *entry) read(table node) error {
	fields, err := table.fields(keyword)
	if err != nil {
		return err
	}
	known := readers()
	for _, f := range fields {
		read := known[keyword(f.key)]
		if read == nil {
			return f.blame(words.Unknown("key", f.key, sortedKeys(known)))
		}
		if err := read(e, f); err != nil {
			return err
		}
	}
	switch {
	case e.Model == "":
		return table.blame(errors.New("this check has no model"))
	case e.seeded && e.Options.Search != checker.Random:
		return table.blame(errors.New(`seed has no effect without search = "random"`))
	case e.Options.MaxStates > 0 && e.MinStates > e.Options.MaxStates:
		return table.blame(errors.New("min-states is more than max-states, so this check cannot pass"))
	}
	return nil
}

type reader func(*entry, node) error

// readers returns how to read each key of a [[check]].
func readers() map[string]reader {
	return map[string]reader{
		"name":          func(e *entry, n node) error { return scalar(n, &e.Name, asText) },
		"model":         func(e *entry, n node) error { return scalar(n, &e.Model, asPath) },
		"set":           (*entry).readSettings,
		"properties":    func(e *entry, n node) error { return list(n, &e.Options.Properties) },
		"ltl":           func(e *entry, n node) error { return scalar(n, &e.Options.LTL, asFormula) },
		"search":        func(e *entry, n node) error { return scalar(n, &e.Options.Search, runner.ReadSearch) },
		"symmetry":      func(e *entry, n node) error { return scalar(n, &e.Options.Symmetry, asBool) },
		"stats":         func(e *entry, n node) error { return scalar(n, &e.Options.Stats, asBool) },
		"max-states":    func(e *entry, n node) error { return scalar(n, &e.Options.MaxStates, units.Count) },
		"max-depth":     func(e *entry, n node) error { return scalar(n, &e.Options.MaxDepth, units.Count) },
		"max-memory":    func(e *entry, n node) error { return scalar(n, &e.Options.MaxMemory, units.Size) },
		"timeout":       func(e *entry, n node) error { return scalar(n, &e.Options.Timeout, units.Duration) },
		"min-states":    func(e *entry, n node) error { return scalar(n, &e.MinStates, units.Count) },
		"expect":        (*entry).readExpectations,
		"allow-vacuous": func(e *entry, n node) error { return scalar(n, &e.AllowVacuous, asBool) },
		"seed": func(e *entry, n node) error {
			e.seeded = true
			return scalar(n, &e.Options.Seed, runner.ReadSeed)
		},
	}
}

func (e *entry) readSettings(n node) error {
	fields, err := n.fields(caseless)
	for _, f := range fields {
		axis := runner.Axis{Name: caseless(f.key)}
		if err := list(f, &axis.Values); err != nil {
			return err
		}
		e.axes = append(e.axes, axis)
	}
	return err
}

func (e *entry) readExpectations(n node) error {
	if _, single := n.text(); single {
		return scalar(n, &e.Otherwise, asExpectation)
	}
	fields, err := n.fields(caseless)
	e.Expect = map[string]Expectation{}
	for _, f := range fields {
		var expected Expectation
		if err := scalar(f, &expected, asExpectation); err != nil {
			return err
		}
		e.Expect[strings.TrimSpace(f.key)] = expected
	}
	return err
}

// label names a check by its model and settings, or by its own name and the settings that vary.
func (e *entry) label(settings map[string]string) string {
	if e.Name == "" {
		return strings.TrimSpace(runner.Label(e.Model, e.axes, settings) + " " + strings.Join(strings.Fields(e.Options.LTL), " "))
	}
	var varied []runner.Axis
	for _, axis := range e.axes {
		if len(axis.Values) > 1 {
			varied = append(varied, axis)
		}
	}
	return runner.Label(e.Name, varied, settings)
}

func asText(text string) (string, error) { return text, nil }

func asPath(text string) (string, error) { return strings.ReplaceAll(text, `\`, "/"), nil }

func asBool(text string) (bool, error) {
	switch keyword(text) {
	case "true", "yes":
		return true, nil
	case "false", "no":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

func asExpectation(text string) (Expectation, error) {
	switch e := Expectation(keyword(text)); e {
	case Holds, Violated, NoViolation:
		return e, nil
	}
	return "", errors.New("must be holds, violated or no-violation")
}

// asFormula spells out how format 1 groups a chain of operators.
func asFormula(text string) (string, error) { return ltl.Parenthesize(text), nil }
