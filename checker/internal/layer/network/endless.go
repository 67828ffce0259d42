package network

import (
	"slices"

	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/model"
	"mcheck/traces"
)

// This file has what is particular to losses and duplicates without a budget.
//
// With endless losses, delivery is strongly fair for each message, so one that is sent again
// and again arrives. On a channel in order it must also get to the front, so the
// loss of a message from behind another is transient.
//
// With endless duplicates a delivery may leave its message in the channel. That step
// is optional and the one that takes the message is not, so what is sent finitely
// often is delivered finitely often.

// fairByMessage reports whether each message of a channel is owed its own delivery.
func (d *Definition) fairByMessage() bool { return d.Unordered || d.Budgets[Losses].Endless }

func (d *Definition) deliveryFairness() graph.Fairness {
	if d.Budgets[Losses].Endless {
		return graph.Strong
	}
	return graph.Weak
}

// listEndless adds its actions after all others, whose numbers checkpoints hold.
func (d *Definition) listEndless(add func(model.Action) int) {
	d.lossBehind = d.loss
	if d.Budgets[Losses].Endless && !d.Unordered {
		d.lossBehind = add(model.Action{Name: "lose", Kind: traces.Loss, Obligation: "\x00fault", Transient: true})
	}
	d.redelivery = len(d.prog.Actions)
	for part := d.channels; d.Sets && part < d.prog.Parts; part++ {
		_, to := d.ends(part)
		add(model.Action{Name: "receive", Actor: d.Names[to], Kind: traces.Delivery, Obligation: "\x00fault"})
	}
}

// lossAt returns the action that loses the letter at a position of a channel.
func (d *Definition) lossAt(position int) int {
	if position > 0 {
		return d.lossBehind
	}
	return d.loss
}

// deliveryOn returns the action that delivers a letter from a channel, and takes it or lets it stay.
func (d *Definition) deliveryOn(part int, stays bool) int {
	if stays {
		return d.redelivery + part - d.channels
	}
	from, to := d.ends(part)
	return d.Processes[to].firstDelivery + from
}

// stays lists whether a delivered letter may stay, in the order of the steps.
func (d *Definition) stays() []bool {
	if d.Sets {
		return []bool{false, true}
	}
	return []bool{false}
}

// merge keeps one of each group of equal letters in the open channels that are sets.
// Unless sentToo is set it leaves the step's own, which observers have still to tag.
func (d *draft) merge(sentToo bool) {
	for i := 0; d.machine.Sets && i < len(d.opened); i++ {
		var kept []letter
		for _, l := range d.opened[i].letters {
			same := func(other letter) bool {
				return other.compare(l) == 0 && (sentToo || other.origin >= 0 && l.origin >= 0)
			}
			if !slices.ContainsFunc(kept, same) {
				kept = append(kept, l)
			}
		}
		d.opened[i].letters = kept
	}
}
