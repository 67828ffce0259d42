package main

import (
	"io"
	"log"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
)

type server struct {
	head, tail *link
	step       func(*server)
	tick, hook func()
	logger     *log.Logger
	peers      map[int]int
	last       int
}

var served int

func follow(s *server) { s.step = lead }

func lead(s *server) {
	for peer := range s.peers { // order
		s.last = peer
	}
}

func (s *server) expire() {
	s.last = time.Now().Second() // refused: time.Now
}

type journal struct{ lines int }

func (j *journal) Write(line []byte) (int, error) {
	j.lines++
	served++ // refused: changes served
	return len(line), nil
}

func objects(s *checker.Settings) checker.Checkable {
	sys, hooked := process.New[int](s), 0
	servers := process.NewObjects(sys, "s", 2, func(process.ID) *server {
		s, out := &server{step: follow}, struct{ io.Writer }{&journal{}}
		s.tick, s.logger = s.expire, log.New(out, "", 0)
		s.hook = func() {
			s.last++
			hooked++ // refused: changes hooked
		}
		return s
	}, func(s *server) int { return s.last })
	servers.Receive(func(p *process.Self[server, int], _ process.ID, _ int) {
		if p.State.head == p.State.tail {
			p.State.step(p.State)
		}
		p.State.tick()
		p.State.hook()
	})
	return sys
}
