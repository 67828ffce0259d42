package visited

import (
	"slices"

	"mcheck/checker/internal/mem"
)

// Path implements Store.
func (s *Shared) Path(state int) []Link { return s.Paths([]int{state})[0] }

// Paths implements Store. Each rank may ask for others. They are followed
// backwards all at once, each by whichever rank made its latest state.
func (s *Shared) Paths(states []int) [][]Link {
	paths, next := make([][]Link, len(states)), slices.Clone(states)
	for {
		var request []byte
		for i, state := range next {
			if state != Root {
				request = appendNumbers(request, i, state)
			}
		}
		requests := s.Exchange(aboutLinks, slices.Repeat([][]byte{request}, s.Size))
		if !slices.ContainsFunc(requests, func(r []byte) bool { return len(r) > 0 }) {
			break
		}
		for from, request := range requests {
			s.out[from] = s.appendLinks(s.out[from][:0], request)
		}
		for _, message := range s.Exchange(aboutLinks, s.out) {
			for m := (reader{message}); len(m.rest) > 0; {
				i, parent, ordinal := m.number(), m.number(), m.number()
				paths[i], next[i] = append(paths[i], Link{Ordinal: ordinal, Key: m.key(), state: next[i]}), parent
			}
		}
	}
	for _, path := range paths {
		slices.Reverse(path)
	}
	return paths
}

// appendLinks follows the paths of a request for as long as their states were made here.
func (s *Shared) appendLinks(message, request []byte) []byte {
	for m := (reader{request}); len(m.rest) > 0; {
		for i, state := m.number(), m.number(); state != Root && s.madeHere(state); {
			parent, ordinal, _ := s.made.tree.parent(state, s.made.tree.firsts.Len()-1)
			var key []uint64
			if s.durable {
				key = s.made.Key(s.local(state))
			} else if parent == Root {
				key = s.made.initialKey(state)
			}
			message, state = appendKey(appendNumbers(message, i, parent, ordinal), key), parent
		}
	}
	return message
}

// Key returns a state's key. Without a checkpoint, the state must not come before the first of the last Waiting.
func (s *Shared) Key(state int) (key []uint64) {
	var own []byte
	for stride, record := range s.records(s.local(state), s.local(state+1)) {
		own = appendKey(nil, record[:stride-1])
	}
	for _, message := range s.Exchange(aboutKey, slices.Repeat([][]byte{own}, s.Size)) {
		if len(message) > 0 {
			key = (&reader{message}).key()
		}
	}
	return key[:min(len(key), s.made.words())]
}

func appendKey(message []byte, key []uint64) []byte {
	return append(appendNumbers(message, len(key)), mem.Raw(key)...)
}

func (r *reader) key() []uint64 {
	words := r.number()
	if words == 0 {
		return nil
	}
	key := make([]uint64, words)
	copy(mem.Raw(key), r.take(8*words))
	return key
}
