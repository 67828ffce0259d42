package codec

import "reflect"

// Reread takes up the facts that others have added to an attached journal, from so many on.
func (s *Scope) Reread(j Journal, from int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := from; i < j.Len(); i++ {
		s.restore(j.Value(uint32(i)))
	}
}

// DynamicTypes says which type each name in bytes stands for here, by its place
// in the program. Two processes of one program may each have met another type of the same name.
func DynamicTypes() map[string]int {
	address := func(t any) int { return int(reflect.ValueOf(t).Pointer()) }
	places := map[string]int{}
	for name, t := range byName.Range {
		places[name.(string)] = address(t) - address(reflect.TypeFor[int]())
	}
	return places
}
