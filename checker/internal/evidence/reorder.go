package evidence

import (
	"cmp"
	"math"
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
)

// lookAhead is how far a step may be moved forward.
const lookAhead = 96

// reorder brings related steps together. At each position it moves up the later
// step whose cause is the most recent, so that the run follows one chain of
// events as far as it goes before it turns to another. Each actor's own steps
// keep their order, and a move must lead to the same state as before.
func (e *editor) reorder() {
	causes := causes{program: e.Program, acted: map[string]int{}, sent: map[model.Message]int{}}
	segments := e.segments()
	slices.Reverse(segments)
	for _, segment := range segments {
		for at := segment[0]; at < segment[1] && !e.exhausted(); at++ {
			causes.note(at, &e.run.moves[at].Step)
			for _, later := range causes.rank(e.run.moves, at, min(segment[1], at+lookAhead)) {
				if later == at+1 || e.moveUp(at, later) {
					break
				}
			}
		}
	}
}

// moveUp tries to take a later step straight after a position.
func (e *editor) moveUp(position, later int) bool {
	old, at := e.run.moves, e.run.moves[position].to
	var moves []*move
	for _, m := range slices.Concat(old[later:later+1], old[position+1:later]) {
		enough := sameStep
		if e.Program.Renaming != "" {
			enough = sameChoices
		}
		m = e.again(at, m, enough)
		if m == nil {
			return false
		}
		moves, at = append(moves, m), m.to
	}
	if at != old[later].to {
		return false
	}
	d := e.spliced(position, later, moves)
	for end := position + 2; d.loop < 0 && end <= min(later, d.last()); end++ {
		if e.ends(d.moves[:end]) { // the violation must come at the end
			return false
		}
	}
	return e.offer(d)
}

// causes knows the latest position at which each actor acted and each message was sent.
type causes struct {
	program *model.Program
	acted   map[string]int
	sent    map[model.Message]int
}

func (c *causes) letter(m model.Message) model.Message {
	m.Position = 0
	if c.program.Renaming != "" {
		m.Bytes = "" // they may change on the way
	}
	return m
}

func (c *causes) note(position int, step *model.Step) {
	if step.Action >= 0 {
		c.acted[c.program.Actions[step.Action].Actor] = position
	}
	for _, m := range step.Sent {
		c.sent[c.letter(m)] = position
	}
}

// recency is highest for the step that follows most directly from those so far.
func (c *causes) recency(step *model.Step) int {
	recency, a := 0, &c.program.Actions[step.Action]
	if a.Actor != "" {
		recency = 2 * c.acted[a.Actor]
	}
	if a.Declared && a.Fairness == graph.Optional && len(c.program.Processes) > 0 {
		return recency - math.MaxInt32 // it starts a new chain, so it waits for those under way
	}
	if step.Message != nil {
		if position := c.sent[c.letter(*step.Message)]; position > 0 {
			recency = max(recency, 2*position+1)
		}
	}
	return recency
}

// rank lists each actor's next step after a position, the most related first.
func (c *causes) rank(moves []*move, position, end int) (steps []int) {
	var actors []string
	for i := position + 1; i <= end; i++ {
		if actor := c.program.Actions[moves[i].Action].Actor; !slices.Contains(actors, actor) {
			actors, steps = append(actors, actor), append(steps, i)
		}
	}
	slices.SortStableFunc(steps, func(a, b int) int { return cmp.Compare(c.recency(&moves[b].Step), c.recency(&moves[a].Step)) })
	return steps
}
