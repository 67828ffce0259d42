// Package saved writes and reads mcheck's own JSON form of a trace.
//
// States and messages are plain JSON, as in a report. What plain JSON cannot
// tell (a set from a list, a name from a string, the order of fields) is in a
// table of types at the end of the file, to which each value refers by number.
package saved

import "mcheck/traces"

// Version is the version that Write writes, and the newest that Read reads.
const Version = 1

// The limits of Read.
const (
	MaxBytes   = 256 << 20
	MaxNesting = 1000
)

const formatName = "mcheck-trace"

// document is a whole file. V is a value's form: a tree to be written as plain
// JSON, or what encoding/json makes of that.
type document[V any] struct {
	Format  string `json:"format,omitempty"`
	Version int    `json:"version,omitempty"`

	Model    string         `json:"model,omitempty"`
	Settings []setting      `json:"settings,omitempty"`
	Outcome  traces.Outcome `json:"outcome,omitempty"`
	Property string         `json:"property,omitempty"`
	Kind     string         `json:"kind,omitempty"`
	Formula  string         `json:"formula,omitempty"`
	Reason   string         `json:"reason,omitempty"`

	Processes     []string       `json:"processes,omitempty"`
	Initial       V              `json:"initial"`
	InitialType   *int           `json:"initial-type,omitempty"`
	InitialPhases []phase        `json:"initial-phases,omitempty"`
	Steps         []step[V]      `json:"steps"`
	Decided       *int           `json:"decided,omitempty"`
	Loop          *int           `json:"loop,omitempty"`
	Renaming      string         `json:"renaming,omitempty"`
	Fairness      []obligation   `json:"fairness,omitempty"`
	Messages      []message[V]   `json:"messages,omitempty"`
	Operations    []operation    `json:"operations,omitempty"`
	Abstract      []abstractStep `json:"abstract,omitempty"`
	Cut           []int          `json:"cut,omitempty"`
	Marked        []int          `json:"marked,omitempty"`
	Visible       []int          `json:"visible,omitempty"`
	Causes        []int          `json:"causes,omitempty"`
	Types         []shape        `json:"types,omitempty"`
}

type setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type phase struct {
	Name   string `json:"name,omitempty"`
	Strong bool   `json:"strong,omitempty"`
}

type step[V any] struct {
	Action  string          `json:"action"`
	Process string          `json:"process"`
	Kind    traces.StepKind `json:"kind"`
	Message *int            `json:"message,omitempty"`
	Sent    []int           `json:"sent,omitempty"`
	Choices []int           `json:"choices,omitempty"`
	Note    string          `json:"note,omitempty"`
	State   V               `json:"state"`
	Type    *int            `json:"type,omitempty"`
	Phases  []phase         `json:"phases,omitempty"`
}

type message[V any] struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Value V      `json:"value"`
	Type  *int   `json:"type,omitempty"`
	Sent  int    `json:"sent"`
	Ended int    `json:"ended,omitempty"`
	Copy  bool   `json:"copy,omitempty"`
}

type operation struct {
	Client      string `json:"client"`
	Call        string `json:"call"`
	Result      string `json:"result,omitempty"`
	Called      int    `json:"called"`
	Returned    int    `json:"returned"`
	Unexplained bool   `json:"unexplained,omitempty"`
}

type abstractStep struct {
	Position    int    `json:"step"`
	Action      string `json:"action,omitempty"`
	State       string `json:"state"`
	Unexplained bool   `json:"unexplained,omitempty"`
}

type obligation struct {
	Name     string `json:"name"`
	Strong   bool   `json:"strong,omitempty"`
	Taken    int    `json:"taken,omitempty"`
	Disabled int    `json:"disabled,omitempty"`
}

// convert maps a slice, keeping nil for an empty one.
func convert[A, B any](from []A, f func(A) B) []B {
	if len(from) == 0 {
		return nil
	}
	to := make([]B, len(from))
	for i, a := range from {
		to[i] = f(a)
	}
	return to
}
