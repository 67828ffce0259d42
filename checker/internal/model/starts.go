package model

import (
	"mcheck/checker/internal/codec"
)

// Starts lists a machine's initial states in little more than their bytes, for a search that needs them in any order.
type Starts struct {
	bytes  []byte
	ends   []int
	failed map[int][]int // the assertions, by the states that fail any
}

// ListStarts runs a machine's Initial.
func ListStarts(m Machine) *Starts {
	s := &Starts{ends: []int{0}, failed: map[int][]int{}}
	for step := range m.Initial() {
		if step.Failed != nil {
			s.failed[s.Len()] = step.Failed
		}
		for _, part := range step.To {
			s.bytes = codec.AppendText(s.bytes, part)
		}
		s.ends = append(s.ends, len(s.bytes))
	}
	return s
}

// Len returns the number of states.
func (s *Starts) Len() int { return len(s.ends) - 1 }

// State returns the state with an ordinal.
func (s *Starts) State(i int) (state State) {
	r := codec.Reader{Rest: codec.View(s.bytes[s.ends[i]:s.ends[i+1]])}
	for r.Rest != "" {
		state = append(state, r.Text())
	}
	return state
}

// Failed returns the assertions that failed in making a state.
func (s *Starts) Failed(i int) []int { return s.failed[i] }

// InitialAt returns the initial step with an ordinal, or nil.
func InitialAt(m Machine, ordinal int) *Step {
	for step := range m.Initial() {
		if ordinal == 0 {
			return &step
		}
		ordinal--
	}
	return nil
}
