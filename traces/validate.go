package traces

import (
	"errors"
	"fmt"
	"slices"
)

// HasMessage reports whether a step of this kind acts on Step.Message.
func (k StepKind) HasMessage() bool {
	return k == Delivery || k == Drop || k == Loss || k == Duplication
}

// Validate checks that every number in the trace refers to something, and that
// its steps and messages tell the same story. Every format can write a valid trace.
func (t *Trace) Validate() error {
	if !slices.Contains([]Outcome{Counterexample, Witness, Failure, Walk}, t.Outcome) {
		return fmt.Errorf("unknown outcome %q", t.Outcome)
	}
	if err := t.validState(&t.Initial); err != nil {
		return fmt.Errorf("initial state: %w", err)
	}
	for i := range t.Messages {
		if err := t.validMessage(i); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	for i := range t.Steps {
		if err := t.validStep(i + 1); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return t.validMarks()
}

func within(what string, least, most int, numbers ...int) error {
	for _, n := range numbers {
		if n < least || n > most {
			return fmt.Errorf("%s %d does not exist", what, n)
		}
	}
	return nil
}

func (t *Trace) validState(s *State) error {
	last := len(t.Processes) - 1
	for _, c := range s.Channels {
		if err := within("process", 0, last, c.From, c.To); err != nil {
			return err
		}
	}
	if len(s.Phases) > 0 && len(s.Phases) != len(t.Processes) {
		return fmt.Errorf("%d phases for %d processes", len(s.Phases), len(t.Processes))
	}
	return within("process", 0, last, s.Down...)
}

func (t *Trace) validMessage(i int) error {
	m := &t.Messages[i]
	if err := within("process", 0, len(t.Processes)-1, m.From, m.To); err != nil {
		return err
	}
	if err := within("step", 0, len(t.Steps), m.Sent, m.Ended); err != nil {
		return err
	}
	if m.Sent > 0 && !slices.Contains(t.Steps[m.Sent-1].Sent, i) {
		return fmt.Errorf("step %d does not send it", m.Sent)
	}
	if m.Ended == 0 {
		return nil
	}
	if m.Ended <= m.Sent {
		return errors.New("it ends before it is sent")
	}
	if end := &t.Steps[m.Ended-1]; !end.Kind.HasMessage() || end.Kind == Duplication || end.Message != i {
		return fmt.Errorf("step %d does not end it", m.Ended)
	}
	return nil
}

func (t *Trace) validStep(position int) error {
	s := &t.Steps[position-1]
	if !s.Kind.HasMessage() && !slices.Contains([]StepKind{Action, Timeout, Crash, Recovery}, s.Kind) {
		return fmt.Errorf("unknown kind %q", s.Kind)
	}
	if len(t.Processes) > 0 && s.Process != "" && !slices.Contains(t.Processes, s.Process) {
		return fmt.Errorf("process %q does not exist", s.Process)
	}
	if err := within("message", 0, len(t.Messages)-1, s.Sent...); err != nil {
		return err
	}
	for _, i := range s.Sent {
		if t.Messages[i].Sent != position {
			return fmt.Errorf("message %d is not sent by it", i)
		}
	}
	if s.Kind.HasMessage() {
		if err := within("message", 0, len(t.Messages)-1, s.Message); err != nil {
			return err
		}
		if m := &t.Messages[s.Message]; m.Sent >= position || (s.Kind != Duplication && m.Ended != position) {
			return fmt.Errorf("message %d is not in transit up to it", s.Message)
		}
	}
	return t.validState(&s.State)
}

func (t *Trace) validMarks() error {
	if err := within("decided: step", 0, len(t.Steps), t.Decisive()); err != nil {
		return err
	}
	if t.Loop != nil {
		if err := within("loop: step", 0, len(t.Steps), *t.Loop); err != nil {
			return err
		}
	}
	for _, o := range t.Fairness {
		if err := within("fairness: step", -1, len(t.Steps), o.Taken, o.Disabled); err != nil {
			return err
		}
	}
	for _, o := range t.Operations {
		if o.Called < 0 || o.Returned != -1 && o.Returned < o.Called || max(o.Called, o.Returned) > len(t.Steps) {
			return fmt.Errorf("an operation cannot last from step %d to step %d", o.Called, o.Returned)
		}
	}
	next := 0
	for _, a := range t.Abstract {
		if err := within("abstract run: step", next, len(t.Steps), a.Position); err != nil {
			return err
		}
		next = a.Position + 1
	}
	if len(t.Cut) > 0 && len(t.Cut) != len(t.Processes) {
		return fmt.Errorf("a cut through %d processes, in a run of %d", len(t.Cut), len(t.Processes))
	}
	if err := within("cut: step", -1, len(t.Steps), t.Cut...); err != nil {
		return err
	}
	for _, steps := range [][]int{t.Visible, t.Causes} {
		if !slices.IsSorted(steps) {
			return errors.New("the marked steps are out of order")
		}
		if err := within("marked step", 1, len(t.Steps), steps...); err != nil {
			return err
		}
	}
	return within("marked message", 0, len(t.Messages)-1, t.Marked...)
}
