package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"mcheck/checker"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Program is a model's own program.
type Program interface {
	// Run runs a command line and returns its exit status, or else why the
	// command did not come to its end. Cancelling the context interrupts it.
	// Whatever the model prints goes to Stderr.
	Run(ctx context.Context, args []string, streams Streams) (status int, err error)
}

// ServeCommand is the hidden command by which a model's program calls Serve.
const ServeCommand = "__run"

// windDown is how long a check has to report once it is interrupted.
const windDown = 10 * time.Second

// Remote runs each check as a command of a model's own program.
type Remote struct {
	Program Program
	Stderr  io.Writer
}

// Run implements Runner.
func (r Remote) Run(ctx context.Context, request Request) *Report {
	report, err := r.run(ctx, request)
	if err != nil {
		report = &Report{Err: err}
	}
	report.Request = request
	return report
}

func (r Remote) run(ctx context.Context, request Request) (*Report, error) {
	input, err := json.Marshal(packRequest(request))
	if err != nil {
		return nil, err
	}
	replies, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		_, err := r.Program.Run(ctx, []string{ServeCommand}, Streams{bytes.NewReader(input), stdout, r.Stderr})
		_ = stdout.Close()
		ended <- err
	}()
	report, problem := listen(replies, request.Options.Progress)
	_, _ = io.Copy(io.Discard, replies)
	if err := <-ended; err != nil {
		return nil, err
	}
	if problem != nil {
		return nil, fmt.Errorf("the model's program gave no report: %w", problem)
	}
	return report, nil
}

// listen reads a program's replies, up to its report.
func listen(replies io.Reader, progress func(checker.Progress)) (*Report, error) {
	for d := json.NewDecoder(replies); ; {
		var m message
		switch err := d.Decode(&m); {
		case err != nil:
			return nil, err
		case m.Report != nil:
			return m.Report.unpack()
		case m.Progress != nil && progress != nil:
			progress(*m.Progress)
		}
	}
}

// Serve is the other end of Remote.
func Serve(ctx context.Context, model Runner, stdin io.Reader, stdout io.Writer) error {
	var packed packedRequest
	if err := json.NewDecoder(stdin).Decode(&packed); err != nil {
		return err
	}
	send := func(m message) error { return json.NewEncoder(stdout).Encode(m) }
	request := packed.unpack()
	request.Options.Progress = func(p checker.Progress) { _ = send(message{Progress: &p}) }
	done := make(chan *Report, 2)
	go func() { done <- model.Run(ctx, request) }()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(windDown)
		done <- &Report{Err: errors.New("the check did not stop when it was interrupted")}
	})()
	report, err := packReport(<-done)
	if err != nil {
		return err
	}
	return send(message{Report: report})
}
