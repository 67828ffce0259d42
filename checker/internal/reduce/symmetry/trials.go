package symmetry

import (
	"mcheck/checker/internal/model"
	"slices"
)

// rigour says which renamings of each state a search compares it with. They
// depend on the state alone, so a refusal is the same for any number of workers.
type rigour uint8

const (
	// light gives each ID every name for the conditions, and tries one renaming on the steps.
	light rigour = iota
	// dense gives each ID every name for the steps too, and adds many shuffles for the conditions.
	dense
	// whole visits every state rather than every class, and tries the generators. That is a proof.
	whole
)

// sampler picks the renamings that states are compared with, for one goroutine.
type sampler struct {
	group *group
	room  []names // for turns
}

// trials returns the renamings to try on a state's conditions, and on its steps. They are good until the next call.
func (p *sampler) trials(s model.State, r rigour) (conditions, steps []names) {
	return p.trialsBy(digest(s), r)
}

// trialsBy is trials for the state with a digest.
func (p *sampler) trialsBy(seed uint64, r rigour) (conditions, steps []names) {
	g := p.group
	if r == whole {
		generators := g.generators()
		return generators, generators
	}
	turns, shuffle := p.turns(seed), g.shuffle(^seed)
	if !shuffle.changes() {
		steps = turns[:min(1, len(turns))]
	} else {
		steps = []names{shuffle}
	}
	if r == light {
		return turns, steps
	}
	steps = slices.Concat(turns, steps)
	conditions = slices.Clone(steps)
	for i := range uint64(g.largest * g.largest) {
		conditions = append(conditions, g.shuffle(seed+i+1))
	}
	return conditions, steps
}

// turns returns renamings that, between them, give each ID every other name in its group.
func (p *sampler) turns(seed uint64) []names {
	g := p.group
	for len(p.room) < g.largest-1 {
		p.room = append(p.room, slices.Clone(g.identity))
	}
	if len(p.room) == 0 {
		return nil
	}
	ring, turn := g.shuffle(seed), p.room[0]
	for _, ids := range g.Groups {
		for i, id := range ids {
			turn[ring[id]] = ring[ids[(i+1)%len(ids)]]
		}
	}
	for i, n := range p.room[1:] {
		for id, name := range p.room[i] {
			n[id] = turn[name]
		}
	}
	return p.room
}
