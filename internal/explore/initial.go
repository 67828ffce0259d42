package explore

import (
	"regexp"
	"slices"
	"strings"
)

// choiceJSON is a variable in which initial states differ. Its values are among their details.
type choiceJSON struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// contrast cuts the details of initial states down to the variables in which
// they differ, and returns those variables.
func contrast(states []moveJSON) (choices []choiceJSON) {
	counts, names := map[string]int{}, map[string]string{}
	for i := range states {
		var details []string
		for _, line := range states[i].Details {
			for _, v := range variablesOf(line) {
				details, names[v.text] = append(details, v.text), v.name
				counts[v.text]++
			}
		}
		states[i].Details = details
	}
	for i := range states {
		states[i].Details = slices.DeleteFunc(states[i].Details, func(text string) bool { return counts[text] >= len(states) })
		for _, text := range states[i].Details {
			n := slices.IndexFunc(choices, func(c choiceJSON) bool { return c.Name == names[text] })
			if n < 0 {
				n, choices = len(choices), append(choices, choiceJSON{Name: names[text]})
			}
			if !slices.Contains(choices[n].Values, text) {
				choices[n].Values = append(choices[n].Values, text)
			}
		}
	}
	return choices
}

type variable struct{ name, text string }

var fieldName = regexp.MustCompile(`^[\pL\pN_]+=`)

// variablesOf splits a line of a state, such as "p0: Clock=1, Diff={p1: 2, p2: 0}", into its fields.
func variablesOf(line string) (all []variable) {
	owner, fields, named := strings.Cut(line, ": ")
	if !named {
		return []variable{{"state", line}}
	}
	if !fieldName.MatchString(fields) {
		return []variable{{owner, line}}
	}
	depth := 0
	for piece := range strings.SplitSeq(fields, ", ") {
		if field := fieldName.FindString(piece); all == nil || field != "" && depth == 0 {
			all = append(all, variable{owner + "." + strings.TrimSuffix(field, "="), owner + "." + piece})
		} else {
			all[len(all)-1].text += ", " + piece
		}
		depth += strings.Count(piece, "(") - strings.Count(piece, ")")
	}
	return all
}
