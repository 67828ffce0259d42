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
		From: becomes(s.at(first, s.wants)), To: becomes(s.at(first, s.holds)), Count: messagesSent, Inclusive: true,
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

func becomes(is func(*process.World) bool) func(step) bool {
	return func(st step) bool { return !is(st.Before) && is(st.After) }
}

// messagesSent leaves out the copy that the network makes of a message.
func messagesSent(st step) int {
	if st.Process == "" {
		return 0
	}
	return st.Sent
}

func (s *Section[L, M]) someoneEnters(st step) bool {
	for id, state := range s.role.All(st.After) {
		if s.holds(state) && !s.at(id, s.holds)(st.Before) {
			return true
		}
	}
	return false
}

// handsOver reports whether a process leaves the section, other than by crashing, while another waits.
func (s *Section[L, M]) handsOver(st step) bool {
	for id, state := range s.role.All(st.After) {
		if !s.holds(state) && s.at(id, s.holds)(st.Before) {
			return s.role.Count(st.Before, s.wants) > 0
		}
	}
	return false
}
