package codec

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"mcheck/checker/internal/fatal"
	"mcheck/checker/internal/syncmap"
)

// Scope holds the plans of one system's types, and the facts that have been
// learnt about its values and that their bytes leave out.
type Scope struct {
	kind      scopeKind
	compiling sync.Mutex
	byGoType  syncmap.Map // reflect.Type to *Type
	byName    syncmap.Map // string to *Type

	mu       sync.RWMutex
	places   map[placeName]*place
	errors   map[content]errorKind
	pairs    []pair
	kept     map[string]string
	facts    []string // all of them, in the order in which they were learnt
	journals []Journal
	shares   atomic.Bool
}

type scopeKind uint8

const (
	systemScope scopeKind = iota
	bareScope             // keeps no facts: an empty map is not nil, an empty slice is, and errors are copied
	memberScope           // is bare, and refuses errors
)

var (
	bare      = &Scope{kind: bareScope}
	ofMembers = &Scope{kind: memberScope}
)

// Of returns the plan for t outside any system.
func Of(t reflect.Type) (*Type, error) { return bare.Of(t) }

// Of returns the plan for t, or an *Error naming a field that cannot be state.
func (s *Scope) Of(t reflect.Type) (*Type, error) {
	if known, ok := s.byGoType.Load(t); ok {
		return known.(*Type), nil
	}
	s.compiling.Lock()
	defer s.compiling.Unlock()
	c := compiler{scope: s, fresh: map[reflect.Type]*Type{}}
	plan, err := c.compile(t, shortName(t), shortName(t))
	if err != nil {
		return nil, err
	}
	for goType, plan := range c.fresh {
		s.byGoType.Store(goType, plan)
	}
	s.byGoType.Store(t, plan)
	return plan, nil
}

// FieldNames lists the fields of all the types that have been met, those in interfaces too.
func (s *Scope) FieldNames() (names []string) {
	for goType := range s.byGoType.Range {
		if t := goType.(reflect.Type); t.Kind() == reflect.Struct {
			for f := range t.Fields() {
				names = append(names, f.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Scope returns the scope that the plan belongs to.
func (t *Type) Scope() *Scope { return t.scope }

func (s *Scope) named(name string) *Type {
	if plan, ok := s.byName.Load(name); ok {
		return plan.(*Type)
	}
	goType, ok := byName.Load(name)
	if !ok {
		fatal.Panic(Unmet(name))
	}
	plan, _ := s.Of(goType.(reflect.Type)) // it was encoded, so it has a plan
	s.byName.Store(plan.dynamicName(), plan)
	return plan
}

// Journal is a table of strings that a checkpoint saves.
type Journal interface {
	Len() int
	Value(uint32) string
	Intern(string) uint32
}

// Attach takes up the facts in a journal, and keeps all facts there from now on.
func (s *Scope) Attach(j Journal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.journals, j) {
		return
	}
	for i := range uint32(j.Len()) {
		s.restore(j.Value(i))
	}
	for _, fact := range s.facts {
		j.Intern(fact)
	}
	s.journals = append(s.journals, j)
}

// Keep keeps a text under a key, with the facts, unless the key has one.
func (s *Scope) Keep(key, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keep(key, text)
}

func (s *Scope) keep(key, text string) {
	if _, known := s.kept[key]; known {
		return
	}
	if s.kept == nil {
		s.kept = map[string]string{}
	}
	s.kept[key] = text
	s.record(isKept, key, text)
}

// Kept returns what Keep was given, here or in the process that wrote a journal.
func (s *Scope) Kept(key string) (text string, ok bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	text, ok = s.kept[key]
	return text, ok
}

// record keeps a fact, which is a kind and some texts. The caller holds the lock.
func (s *Scope) record(kind fact, texts ...string) {
	buf := []byte{byte(kind)}
	for _, text := range texts {
		buf = appendString(buf, text)
	}
	s.facts = append(s.facts, string(buf))
	for _, j := range s.journals {
		j.Intern(string(buf))
	}
}

// restore is the inverse of record.
func (s *Scope) restore(recorded string) {
	kind, r := fact(recorded[0]), Reader{Rest: recorded[1:]}
	first, second := r.Text(), r.Text()
	switch kind {
	case isSentinel, isFresh:
		s.classify(content{first, second}, errorKind{sentinel: kind == isSentinel})
	case isKept:
		s.keep(first, second)
	case sharesEnd, sharesPrefix:
		s.share(pair{s.place(placeName{first, second}), s.place(placeName{r.Text(), r.Text()}), kind})
	default:
		s.learn(s.place(placeName{first, second}), kind, r.Text())
	}
}
