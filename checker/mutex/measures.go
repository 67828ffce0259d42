package mutex

import (
	"mcheck/checker/process"
	"mcheck/properties"
)

type step = properties.Step[process.World]

func (s *Section[L, M]) addMeasures() {
	if s.role.Len() == 0 {
		return
	}
	sys, first := s.role.System(), s.role.ID(0)
	sys.Measure(properties.Measure[process.World]{
		Name: "messages-before-entry", Doc: "Messages sent by anyone, from the first process's request to its entry.",
		From: becomes(s.waiting, first), To: becomes(s.inside, first), Count: messagesSent, Inclusive: true,
	})
	sys.Measure(properties.Measure[process.World]{
		Name: "messages-per-entry", Doc: "Messages sent by anyone, from one entry to the next.",
		From: s.someoneEnters, To: s.someoneEnters, Count: messagesSent,
	})
	sys.Measure(properties.Measure[process.World]{
		Name: "synchronization-delay", Doc: "Messages sent by anyone, from an exit while someone waits to the next entry.",
		From: s.handsOver, To: s.someoneEnters, Count: messagesSent, Inclusive: true,
	})
}

func becomes(is process.Local, id process.ID) func(step) bool {
	return func(st step) bool { return !is.At(st.Before, id) && is.At(st.After, id) }
}

// messagesSent leaves out the copy that the network makes of a message.
func messagesSent(st step) int {
	if st.Process == "" {
		return 0
	}
	return st.Sent
}

func (s *Section[L, M]) someoneEnters(st step) bool {
	for i := range s.role.Len() {
		if becomes(s.inside, s.role.ID(i))(st) {
			return true
		}
	}
	return false
}

// handsOver reports whether a process leaves the section, other than by crashing, while another waits.
func (s *Section[L, M]) handsOver(st step) bool {
	for i := range s.role.Len() {
		if id := s.role.ID(i); s.inside.At(st.Before, id) && !s.inside.At(st.After, id) && st.After.IsUp(id) {
			return s.waiting.Count(st.Before) > 0
		}
	}
	return false
}
