package formula

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/atoms"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// mostMet bounds the texts that are kept for a suggestion.
const mostMet = 256

// spelling looks for a text in a field, to tell a value from a slip. It looks in the
// same field of like processes too, and in all of a list, set or map.
type spelling struct {
	text   string
	fields []field

	mu  sync.Mutex
	met map[string]bool
}

// spell returns the words of a field that has been resolved and compared.
func (f *field) spell(prog *model.Program, site guard.Site, atom string) (all []model.Word) {
	for _, written := range f.texts {
		s := &spelling{text: atoms.Unquote(written), met: map[string]bool{}}
		for _, root := range prog.Fields {
			if root.Type == f.root.Type {
				s.fields = append(s.fields, field{names: f.names, root: root, offset: f.offset, shown: f.shown})
			}
		}
		all = append(all, model.Word{
			Text: s.text, Quoted: s.text != written, Unknown: func() error { return s.unknown(atom) },
			Occurs: prog.AddCondition(model.Condition{Site: site, Name: atom, Holds: s.occurs}),
		})
	}
	return all
}

func (s *spelling) occurs(view any) bool {
	return slices.ContainsFunc(s.fields, func(f field) bool {
		v, _ := f.in(view)
		return s.within(v)
	})
}

func (s *spelling) within(v traces.Value) bool {
	if v.Kind != traces.String && v.Kind != traces.Name {
		return slices.ContainsFunc(v.Items, s.within)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.met) < mostMet && v.Text != "" {
		s.met[v.Text] = true
	}
	return v.Text == s.text
}

func (s *spelling) unknown(atom string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var met []string
	for _, text := range slices.Sorted(maps.Keys(s.met)) {
		met = append(met, words.Safe(text))
	}
	return fmt.Errorf("%s: %w\nNo reachable state has that value there. If it is spelt right, put it in quotes",
		words.Safe(atom), words.Unknown("value", s.text, met))
}
