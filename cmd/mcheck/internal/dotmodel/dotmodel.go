// Package dotmodel makes a model of a state graph that is drawn in DOT.
package dotmodel

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mcheck/checker"
	"mcheck/internal/base/files"
	"mcheck/internal/base/words"
	"mcheck/properties"
)

// Load reads a DOT file. The model is named after the file, has a predicate for
// each name that the graph lists or shows, and has the property no-deadlock. An error
// names the file and, if it can, the line.
func Load(path string) (checker.Model, error) {
	text, err := files.ReadText(path, maxBytes)
	if err != nil {
		return checker.Model{}, err
	}
	var s *structure
	d, err := read(text)
	if err == nil {
		s, err = interpret(d)
	}
	if _, located := errors.AsType[*lineError](err); located {
		return checker.Model{}, fmt.Errorf("%s:%w", path, err)
	} else if err != nil {
		return checker.Model{}, fmt.Errorf("%s: %w", path, err)
	}
	names, nodes := d.names, 0
	for _, state := range s.states {
		if !state.decoration {
			nodes++
		}
	}
	return checker.Model{
		Name:    strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)),
		Summary: fmt.Sprintf("a graph of %s and %s", words.Count(nodes, "node"), words.Count(len(d.edges), "edge")),
		Build:   func(*checker.Settings) checker.Checkable { return s.system(names) },
	}, nil
}

// system has a node's number for its state, as an ID so that traces show its name.
func (s *structure) system(names []string) *checker.System[checker.ID] {
	var initial []checker.ID
	for i, state := range s.states {
		if state.initial {
			initial = append(initial, checker.ID(i))
		}
	}
	sys := checker.New[checker.ID]()
	sys.NameIDs(names...)
	sys.Initial(func(step *checker.Step) checker.ID { return initial[step.Choose(len(initial))] })
	for number, a := range s.actions {
		sys.ActionWith(a.first.action(), a.fairness, func(at *checker.ID) bool {
			steps := s.states[*at].from(number)
			return len(steps) > 0 && steps[0].action == number
		}, func(at *checker.ID, step *checker.Step) {
			steps, later := s.states[*at].from(number), s.states[*at].from(number+1)
			*at = checker.ID(steps[step.Choose(len(steps)-len(later))].to)
		})
	}
	for number, name := range s.predicates.names {
		sys.Predicate(name, func(at *checker.ID) bool {
			_, holds := slices.BinarySearch(s.states[*at].holds, number)
			_, drawn := slices.BinarySearch(s.states[*at].drawn, number)
			return holds || drawn
		})
	}
	sys.Require(properties.NoDeadlock("no-deadlock", func(at *checker.ID) bool { return s.states[*at].final }).
		Meaning("A run can stop only at a node marked final=true."))
	return sys
}
