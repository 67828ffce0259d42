package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mcheck/checker"
	"mcheck/internal/base/words"
)

// gist returns the notes on where the states of a search come from.
func gist(s *checker.Stats) (notes []string) {
	const fields = 3
	var kinds, values []string
	// A channel has the values of several messages at once, so the fields say more.
	isChannel := func(t checker.Tally) bool { return strings.HasPrefix(t.Name, "channel ") }
	for _, t := range slices.DeleteFunc(slices.Clone(s.Values), isChannel) {
		// One of each kind will do: p0.Clock stands for p1.Clock too.
		kind := strings.Join(strings.FieldsFunc(t.Name, unicode.IsDigit), "")
		if t.Count > 1 && len(kinds) < fields && !slices.Contains(kinds, kind) {
			kinds, values = append(kinds, kind), append(values, fmt.Sprintf("%s (%s)", t.Name, words.Number(t.Count)))
		}
	}
	if i := slices.IndexFunc(s.Values, isChannel); i >= 0 {
		values = append(values, fmt.Sprintf("%s (%s)", s.Values[i].Name, words.Number(s.Values[i].Count)))
	}
	if len(values) > 0 && len(s.Actions) > 0 {
		notes = append(notes, fmt.Sprintf("Most values, in %s: %s. Most new states come by %s (%s). --stats has more.",
			sample(s), strings.Join(values, ", "), s.Actions[0].Name, percent(s.Actions[0].Count, s)))
	}
	return append(notes, declined(s)...)
}

func declined(s *checker.Stats) (notes []string) {
	for _, d := range s.Declined {
		notes = append(notes, fmt.Sprintf("The %s search did not apply: %s.", d.Method, d.Reason))
	}
	return notes
}

func sample(s *checker.Stats) string {
	if s.Sampled == s.States {
		return words.Count(s.States, "state")
	}
	return fmt.Sprintf("a sample of %s of %s", words.Number(s.Sampled), words.Count(s.States, "state"))
}

func percent(states int, s *checker.Stats) string {
	return fmt.Sprintf("%.0f%%", 100*float64(states)/float64(s.States))
}

// Stats writes all the statistics of a search.
func (p Printer) Stats(s *checker.Stats) {
	p.Line()
	if s.Sampled == 0 {
		p.Text(Plain, "There are no statistics, since this search keeps no list of states.")
		return
	}
	p.Text(Bold, "Statistics, from "+sample(s))
	table := func(title string, tallies []checker.Tally, ofStates bool) {
		var rows [][]Cell
		for _, t := range tallies {
			row := []Cell{{Text: t.Name}, {Text: words.Number(t.Count), Right: true}}
			if ofStates {
				row = append(row, Cell{Text: percent(t.Count, s), Right: true})
			}
			rows = append(rows, row)
		}
		p.Line()
		p.Indented().Text(Plain, title)
		p.Indented().Indented().Table(rows)
	}
	var depths []checker.Tally
	for i, states := range s.Depths {
		name := words.Number(i * s.DepthStep)
		if s.DepthStep > 1 {
			name += " to " + words.Number((i+1)*s.DepthStep-1)
		}
		depths = append(depths, checker.Tally{Name: name, Count: states})
	}
	table("Distinct values", s.Values, false)
	table("New states by action", s.Actions, true)
	table("New states by depth", depths, true)
}
