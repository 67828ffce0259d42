// Package lock is a small lock service: a server that grants one lock in order of
// arrival, and clients that may stop waiting for it. Each is a goroutine, and logs
// its steps. It knows nothing of mcheck.
package lock

import (
	"fmt"
	"log/slog"
	"sync"
)

// Message is what a client and the server say to each other.
type Message struct{ From, To, Kind string }

// Bug is a mistake that can be planted in the server, for the tests to find.
type Bug int

// The bugs.
const (
	NoBug Bug = iota
	// NewestFirst puts a request ahead of those that are waiting.
	NewestFirst
	// LateCancel forgets that a client may cancel while its grant is on the way.
	LateCancel
)

// Config describes a service.
type Config struct {
	Clients int
	// Log gives the logger of the server or of a client, by its name.
	Log func(name string) *slog.Logger
	// Send, if set, is the network, which hands each message to Service.Deliver. It must not block.
	Send func(Message)
	Bug  Bug
}

// node is a goroutine that does one thing at a time.
type node struct {
	name    string
	log     *slog.Logger
	network func(Message)
	receive func(Message)
	inbox   chan func()
}

func (n *node) run(stop <-chan struct{}) {
	for {
		select {
		case work := <-n.inbox:
			work()
		case <-stop:
			return
		}
	}
}

// call does some work on the node's goroutine, after all that it has been given before.
func (n *node) call(work func()) {
	done := make(chan struct{})
	n.inbox <- func() {
		work()
		close(done)
	}
	<-done
}

func (n *node) send(to, kind string) { n.network(Message{n.name, to, kind}) }

// Service is a server and its clients, p0, p1 and so on.
type Service struct {
	Server  *Server
	Clients []*Client

	nodes   map[string]*node
	stop    chan struct{}
	running sync.WaitGroup
}

// Start starts a service.
func Start(c Config) *Service {
	s := &Service{Server: &Server{bug: c.Bug}, nodes: map[string]*node{}, stop: make(chan struct{})}
	if c.Send == nil {
		c.Send = s.Deliver
	}
	add := func(name string, receive func(Message)) *node {
		// A client has at most three messages on their way, so no sender ever waits for room.
		s.nodes[name] = &node{name, c.Log(name).With("process", name), c.Send, receive, make(chan func(), 4*c.Clients)}
		return s.nodes[name]
	}
	s.Server.node = add(serverName, s.Server.handle)
	for i := range c.Clients {
		client := &Client{phase: "idle"}
		client.node = add(fmt.Sprint("p", i), client.handle)
		s.Clients = append(s.Clients, client)
	}
	for _, n := range s.nodes {
		s.running.Go(func() { n.run(s.stop) })
	}
	return s
}

// Deliver gives a message to its receiver.
func (s *Service) Deliver(m Message) {
	n := s.nodes[m.To]
	n.inbox <- func() { n.receive(m) }
}

// Stop ends all goroutines.
func (s *Service) Stop() {
	close(s.stop)
	s.running.Wait()
}
