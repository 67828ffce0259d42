package story

import (
	"regexp"
	"slices"
	"strings"

	"mcheck/internal/base/words"
	"mcheck/traces"
)

// LastMessage returns the last message that the process which breaks the property has received
// by then, or -1. It gives none if the trace marks messages of its own, or does not know its causes.
func (s *Story) LastMessage() int {
	decisive := s.Decisive()
	if s.Outcome != traces.Counterexample || len(s.Causes) == 0 || len(s.Marked) > 0 || decisive == 0 {
		return -1
	}
	for k := decisive; k > 0; k-- {
		if step := &s.Steps[k-1]; step.Kind == traces.Delivery && s.Actor(k) == s.Actor(decisive) {
			return step.Message
		}
	}
	return -1
}

// LastSender returns the step that sends [Story.LastMessage], or 0.
func (s *Story) LastSender() int {
	if i := s.LastMessage(); i >= 0 && !s.Messages[i].Copy && s.Messages[i].Sent > 0 && s.Steps[s.Messages[i].Sent-1].Kind != traces.Duplication {
		return s.Messages[i].Sent
	}
	return 0
}

// SendsLast says what the step of [Story.LastSender] does.
const SendsLast = "sends the last message on the way to the violation"

// DecidingVariable returns the variable of a process that the deciding step changes, if it changes only one.
// It returns none if some step changes a variable of that name unseen by the property.
func (s *Story) DecidingVariable() string {
	if s.Loop != nil || !slices.Contains(s.Visible, s.Decisive()) {
		return ""
	}
	changed := slices.Compact(s.ChangedVariables(s.Decisive()))
	if len(changed) != 1 {
		return ""
	}
	for k := 1; k <= s.Decisive(); k++ {
		if !slices.Contains(s.Visible, k) && slices.Contains(s.ChangedVariables(k), changed[0]) {
			return ""
		}
	}
	return changed[0]
}

// ChangedVariables names the variable of each change that step k makes. The name is empty for what is no process's variable.
func (s *Story) ChangedVariables(k int) (names []string) {
	for _, c := range traces.Changes(s.At(k-1).Value, s.At(k).Value) {
		name := ""
		if len(c.Path) > 1 && slices.Contains(s.Processes, c.Path[0]) && !strings.HasPrefix(c.Path[1], "[") {
			name = words.Safe(c.Path[1])
		}
		names = append(names, name)
	}
	return names
}

var word = regexp.MustCompile(`[\pL\pN_]+(-[\pL\pN_]+)*`)

// NamedValues lists the strings of the deciding state that the reason has as words, in its order.
func (s *Story) NamedValues() (named []string) {
	held := map[string]bool{}
	var gather func(traces.Value)
	gather = func(v traces.Value) {
		if v.Kind == traces.String {
			held[v.Text] = true
		}
		for _, item := range v.Items {
			gather(item)
		}
	}
	gather(s.At(s.Decisive()).Value)
	for _, w := range word.FindAllString(s.Reason, -1) {
		if held[w] && !slices.Contains(named, w) {
			named = append(named, w)
		}
	}
	return named
}
