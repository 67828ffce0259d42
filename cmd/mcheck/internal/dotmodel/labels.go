package dotmodel

import (
	"html"
	"slices"
	"strconv"
	"strings"

	"mcheck/internal/base/lazy"
)

const namePattern = `[\pL\pN_]+(?:[-.=][\pL\pN_]+)*`

var (
	namePart    = lazy.Regexp(namePattern)
	literal     = lazy.Regexp(`^([!¬~]?)\s*(` + namePattern + `)$`)
	conjunction = lazy.Regexp(`\s*(?:,|;|&&?|∧)\s*`)
	// set matches {p, q}, alone or after the state's name.
	set = lazy.Regexp(`^(?:(` + namePattern + `)\s*:?\s*)?(?:\{([^{}]*)\}|∅)$`)
	// equation matches a variable with a simple value, as TLC writes it.
	equation  = lazy.Regexp(`^(?:/\\ )?([\pL_][\pL\pN_.]*) *= *"?(-?[\pL\pN_]+)"?$`)
	breakTag  = lazy.Regexp(`(?i)<br[^>]*>|</td>`)
	otherTags = lazy.Regexp(`<[^>]*>`)

	labelEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\l`, "\n", `\r`, "\n", `\N`, "", `\{`, "{", `\}`, "}")
)

// lines returns the lines that a label shows, but for blank ones.
func (v *value) lines() (lines []string) {
	text := labelEscapes.Replace(v.String())
	if v != nil && v.html {
		text = otherTags().ReplaceAllString(breakTag().ReplaceAllString(v.text, "\n"), "")
	}
	for line := range strings.Lines(html.UnescapeString(text)) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

// caption is what a node's labels say of predicates.
type caption struct {
	holds, negated []string
	unclear        []string // words of the lines that were not understood
}

// add reads a line: a name, {p, q}, Spot's p & !q, or x = 1.
func (c *caption) add(line string) {
	if m := equation().FindStringSubmatch(line); m != nil {
		c.holds = append(c.holds, m[1]+"="+m[2])
		if strings.EqualFold(m[2], "true") {
			c.holds = append(c.holds, m[1])
		} else if strings.EqualFold(m[2], "false") {
			c.negated = append(c.negated, m[1])
		}
		return
	}
	parts := conjunction().Split(line, -1)
	if m := set().FindStringSubmatch(line); m != nil {
		parts = append(conjunction().Split(strings.TrimSpace(m[2]), -1), m[1])
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if slices.ContainsFunc(parts, func(part string) bool { return !literal().MatchString(part) }) {
		c.unclear = append(c.unclear, namePart().FindAllString(strings.ReplaceAll(line, " = ", "="), -1)...)
		return
	}
	for _, part := range parts {
		if m := literal().FindStringSubmatch(part); m[1] == "" {
			c.holds = append(c.holds, m[2])
		} else {
			c.negated = append(c.negated, m[2])
		}
	}
}

func readCaption(a attributes) (c caption) {
	lines := a[keyLabel].lines()
	if strings.HasSuffix(a[keyShape].String(), "record") { // as AALpy writes a state and its output
		lines = strings.Split(strings.Trim(strings.Join(lines, "|"), "{}"), "|")
	}
	for _, line := range append(lines, a[keyExternalLabel].lines()...) {
		c.add(strings.TrimSpace(line))
	}
	return c
}

// addDrawnPredicates adds the predicates that nodes show: their names, and what
// their labels list. A predicate that the graph gives with holds or predicates
// stays as it is. One that some label mentions in a way that is not understood
// is left out, since it might be true there.
func (s *structure) addDrawnPredicates(d *drawing) {
	declared := len(s.predicates.names)
	captions, unclear, listed := make([]caption, len(d.nodes)), map[string]bool{}, map[string]bool{}
	read := map[[3]*value]caption{} // a default is shared by many nodes
	for i, a := range d.nodes {
		if s.states[i].decoration {
			continue
		}
		labels := [3]*value{a[keyLabel], a[keyExternalLabel], a[keyShape]}
		c, done := read[labels]
		if !done {
			c = readCaption(a)
			read[labels] = c
			for _, name := range c.unclear {
				unclear[name] = true
			}
			for _, name := range c.holds {
				listed[name] = true
			}
		}
		captions[i] = c
	}
	for i, c := range captions {
		state, name := &s.states[i], d.names[i]
		var names []string
		for _, name := range c.holds {
			if !unclear[name] {
				names = append(names, name)
			}
		}
		_, notNumber := strconv.ParseInt(name, 10, 64)
		fingerprint := d.name == tlcGraph && notNumber == nil
		if !state.decoration && !fingerprint && strings.TrimSpace(name) != "" && (!listed[name] || d.nodes[i][keyLabel] == nil && !unclear[name]) {
			names = append(names, name)
		}
		state.drawn = s.undeclared(names, declared)
		s.undeclared(slices.DeleteFunc(slices.Clone(c.negated), func(name string) bool { return unclear[name] }), declared)
	}
}

// undeclared numbers names, and returns in order those that are not among the first few.
func (s *structure) undeclared(names []string, declared int) (numbers []int) {
	for _, name := range names {
		if number := s.predicates.of(name); number >= declared {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}
