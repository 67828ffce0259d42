package conformance

import (
	"cmp"
	"slices"

	"mcheck/checker/internal/model"
	"mcheck/traces"
	"mcheck/traces/story"
)

// Mismatch is where the run that explains the most events ends.
type Mismatch struct {
	// Last has the run's last steps, and State its last state, a line for each field and channel.
	Last  []Step   `json:"last-steps"`
	State []string `json:"state"`
	// Stuck has the next event of each log that has one. The first is the most likely to be wrong.
	Stuck []Stuck `json:"stuck"`
	// Enabled has all that the model can do there.
	Enabled []string `json:"enabled"`
}

// Step is a step of the run, and the event that it explains unless it is hidden.
type Step struct {
	Place
	Text string `json:"step"`
}

// Stuck is an event that the run cannot go on with.
type Stuck struct {
	Place
	Text    string `json:"text"`
	Process string `json:"process,omitempty"`
	Action  string `json:"action"`
	// Candidates are the enabled steps with its process and action, the most like it first.
	Candidates []Candidate `json:"candidates"`

	suspicion int
}

// Candidate is a step that is like an event but for some fields.
type Candidate struct {
	Text        string       `json:"step"`
	Differences []Difference `json:"differences"`
}

const lastSteps = 10

func (s *search) mismatch() *Mismatch {
	end, m := s.best, &Mismatch{Last: []Step{}, Enabled: []string{}}
	for _, n := range nodes(end, min(end.Length, lastSteps)) {
		step := Step{Text: s.sentence(s.Show(n.Earlier.Step.To), &n.Step)}
		if n.event != nil {
			step.Place = n.event.Place
		}
		m.Last = append(m.Last, step)
	}
	shown := s.Show(end.Step.To)
	m.State = story.Of(&traces.Trace{Processes: s.Program.Processes, Initial: shown}).State(0)
	steps, _ := end.Moves()
	for i := range steps {
		m.Enabled = append(m.Enabled, s.sentence(shown, &steps[i]))
	}
	for log := range s.logs {
		if end.cut[log] < len(s.logs[log]) {
			m.Stuck = append(m.Stuck, s.stuck(log, steps, m.Enabled))
		}
	}
	slices.SortStableFunc(m.Stuck, func(a, b Stuck) int { return b.suspicion - a.suspicion })
	return m
}

func (s *search) sentence(from traces.State, step *model.Step) string {
	return story.Of(s.Preview(from, step)).Sentence(1)
}

// stuck compares a log's next event with the steps at the end of the best run.
func (s *search) stuck(log int, steps []model.Step, sentences []string) Stuck {
	e := &s.logs[log][s.best.cut[log]]
	stuck := Stuck{Place: e.Place, Text: e.text, Process: e.process, Action: e.action, Candidates: []Candidate{}}
	s.explains = true
	for i := range steps {
		s.differences = []Difference{}
		if s.nameOf(&steps[i]) == (stepName{e.process, e.action}) && !s.fits(e, &steps[i], s.best.inTransit) {
			stuck.Candidates = append(stuck.Candidates, Candidate{sentences[i], s.differences})
		}
	}
	otherSender := func(c Candidate) int {
		if len(c.Differences) > 0 && c.Differences[0].Field == "from" {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(stuck.Candidates, func(a, b Candidate) int {
		return cmp.Or(otherSender(a)-otherSender(b), len(a.Differences)-len(b.Differences))
	})
	// An event may only be waiting: for a message that a wrong event keeps from being sent, or for another order.
	if e.action != "receive" || len(stuck.Candidates) > 0 && otherSender(stuck.Candidates[0]) == 0 {
		stuck.suspicion++
	}
	if s.furthest[log] == s.best.cut[log] {
		stuck.suspicion += 2
	}
	return stuck
}
