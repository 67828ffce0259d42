package checkpoint

import (
	"os"
	"strings"

	"mcheck/properties/ltl"
)

// Format 1 had one fact for all settings, and two more files. Its notes had each
// state's sleep set, which meant something only to that release, or else its ID in
// the graph. Those IDs, which graph-ids had too, follow from the order of the keys.

// upgradeFacts returns saved facts as the present format has them.
func upgradeFacts(version int, saved []Fact) (facts []Fact) {
	for _, f := range saved {
		if version == 1 && f.Name == "the formula" {
			f.Value = ltl.Parenthesize(f.Value) // it grouped chains that now need parentheses
		}
		if version > 1 || f.Name != "the settings" {
			facts = append(facts, f)
			continue
		}
		for word := range strings.FieldsSeq(f.Value) {
			if name, value, ok := strings.Cut(word, "="); ok {
				facts = append(facts, Fact{Name: settingPrefix + name, Value: value})
			} else if len(facts) > 0 { // a choice of several words
				facts[len(facts)-1].Value += " " + word
			}
		}
	}
	return facts
}

// upgrade rewrites a checkpoint of an earlier format, which has been accepted.
// One that lacks steps is emptied, since its states were not fully expanded.
func (d *Dir[S]) upgrade(version int, saved *body[S]) error {
	if version == Version {
		return nil
	}
	if version < d.subject.NewSince {
		d.Restarted = saved.State != nil
		*saved = body[S]{}
	}
	saved.Facts = d.subject.Facts
	if err := d.write(*saved); err != nil {
		return err
	}
	for _, name := range []string{"notes", "graph-ids"} {
		_ = os.Remove(d.pathOf(name)) // they only take up room
	}
	return nil
}
