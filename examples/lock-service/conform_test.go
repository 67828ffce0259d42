package main

import (
	"bytes"
	"context"
	"log/slog"
	"sync"
	"testing"

	"mcheck"
	"mcheck/checker"
	"mcheck/examples/lock-service/lock"
)

// record runs a service of three clients, and returns a log for each goroutine.
func record(bug lock.Bug, use func(*lock.Service)) (logs []checker.Log) {
	service := lock.Start(lock.Config{Clients: 3, Bug: bug, Log: func(name string) *slog.Logger {
		text := &bytes.Buffer{}
		logs = append(logs, checker.Log{Name: name + ".log", Text: text})
		return slog.New(slog.NewJSONHandler(text, nil))
	}})
	use(service)
	service.Stop()
	return logs
}

// queueUp has all three clients ask in turn, and then give up in turn.
func queueUp(service *lock.Service) {
	<-service.Clients[0].Acquire()
	service.Clients[1].Acquire()
	service.Clients[2].Acquire()
	for _, client := range service.Clients {
		<-client.Release()
	}
	service.Server.Queue() // waits for the server to catch up
}

// contend has the clients race for the lock, with no patience every third time.
func contend(service *lock.Service) {
	impatient, cancel := context.WithCancel(context.Background())
	cancel()
	var clients sync.WaitGroup
	for _, client := range service.Clients {
		clients.Go(func() {
			for i := range 100 {
				ctx := context.Background()
				if i%3 == 0 {
					ctx = impatient
				}
				if client.Lock(ctx) == nil {
					<-client.Release()
				}
			}
		})
	}
	clients.Wait()
}

// Whatever the scheduler does, the logs of a correct service conform.
func TestTheLogsConform(t *testing.T) {
	mcheck.Conform(t, model, mcheck.LogCase{}, record(lock.NoBug, queueUp)...)
	mcheck.Conform(t, model, mcheck.LogCase{}, record(lock.NoBug, contend)...)
}

// This bug keeps mutual exclusion, so an ordinary test would hardly see it.
func TestTheLogsShowARequestThatJumpsTheQueue(t *testing.T) {
	expectFailure(t, func(t mcheck.T) { mcheck.Conform(t, model, mcheck.LogCase{}, record(lock.NewestFirst, queueUp)...) },
		"It cannot go on with server.log:3",
		`state.server.Queue.1 is "p2" in the log, and "p1" in the model`)
}
