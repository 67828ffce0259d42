package lock

import (
	"log/slog"
	"slices"
)

const serverName = "server"

// Server hands out the lock.
type Server struct {
	*node
	bug     Bug
	holder  string // or ""
	waiting []string
}

func (s *Server) handle(m Message) {
	switch m.Kind {
	case "ACQUIRE":
		if s.bug == NewestFirst {
			s.waiting = slices.Insert(s.waiting, 0, m.From)
		} else {
			s.waiting = append(s.waiting, m.From)
		}
	case "RELEASE":
		s.holder = ""
	case "CANCEL":
		s.waiting = slices.DeleteFunc(s.waiting, func(name string) bool { return name == m.From })
		if s.holder == m.From && s.bug != LateCancel {
			s.holder = ""
		}
		s.send(m.From, "CANCELLED")
	}
	if s.holder == "" && len(s.waiting) > 0 {
		s.holder, s.waiting = s.waiting[0], s.waiting[1:]
		s.send(s.holder, "GRANT")
	}
	s.log.Info("handled", "action", "receive", "from", m.From, "message", m.Kind,
		slog.Group("state", slog.Group(s.name, "Queue", s.queue())))
}

func (s *Server) queue() []string {
	if s.holder == "" {
		return nil
	}
	return append([]string{s.holder}, s.waiting...)
}

// Queue returns the client that has the lock, and then those that wait for it.
func (s *Server) Queue() (queue []string) {
	s.call(func() { queue = s.queue() })
	return queue
}
