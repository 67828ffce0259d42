package runner

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"mcheck/checker"
	"mcheck/internal/base/files"
)

// ServeCommand is the hidden command by which a model's program calls Serve.
const ServeCommand = "__run"

// windDown is how long a program has to report once it is told to stop.
const windDown = 10 * time.Second

// Remote runs each check in a fresh copy of a model's own program. It sends
// the request as a line on standard input, and closes that to stop the check.
// So the program also ends when this process does, however that happens.
type Remote struct {
	Path   string
	Env    []string  // as for exec.Cmd
	Stderr io.Writer // for whatever the model prints
	// Watch, if set, runs the program in place of exec.Cmd.Run. Its error says why there is no report.
	Watch func(*exec.Cmd) (status int, err error)
}

// Run implements Runner.
func (r Remote) Run(ctx context.Context, request Request) *Report {
	report, err := r.run(ctx, request)
	if explained, ok := errors.AsType[watchError](err); ok {
		report = &Report{Err: explained.error}
	} else if err != nil {
		report = &Report{Err: fmt.Errorf("the model's program gave no report: %w", err)}
	}
	report.Request = request
	return report
}

func (r Remote) run(ctx context.Context, request Request) (*Report, error) {
	line, err := json.Marshal(packRequest(request))
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, r.Path, ServeCommand)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, stdout := io.Pipe()
	stray := files.Locked(r.Stderr)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.Cancel, cmd.WaitDelay = r.Env, stdout, stray, stdin.Close, windDown
	go func() { _, _ = stdin.Write(append(line, '\n')) }() // if this fails, wait says why
	ended := make(chan error, 1)
	go func() {
		ended <- r.wait(cmd)
		_ = stdout.Close()
	}()
	report, err := listen(replies, stray, request.Options.Progress)
	if failure := <-ended; report == nil && err == nil {
		err = failure
		if err == nil {
			err = errors.New("it ended early; its main function must call mcheck.Main")
		}
	}
	return report, err
}

// watchError is an error of Watch, which needs no more words.
type watchError struct{ error }

func (r Remote) wait(cmd *exec.Cmd) error {
	if r.Watch == nil {
		return cmd.Run()
	}
	status, err := r.Watch(cmd)
	if err != nil {
		return watchError{err}
	}
	return fmt.Errorf("exit status %d", status)
}

// listen reads a program's standard output to the end.
func listen(stdout io.Reader, stray io.Writer, progress func(checker.Progress)) (report *Report, problem error) {
	lines := bufio.NewReader(stdout)
	for {
		line, err := lines.ReadBytes('\n')
		printed, payload, marked := bytes.Cut(line, []byte(marker))
		_, _ = stray.Write(printed)
		var m message
		switch {
		case !marked:
		case json.Unmarshal(payload, &m) != nil:
			problem = errors.New("its reply is damaged, or comes from another version of mcheck")
		case m.Progress != nil && progress != nil:
			progress(*m.Progress)
		case m.Report != nil:
			report, problem = m.Report.unpack()
		}
		if err != nil {
			return report, problem
		}
	}
}

// Serve is the other end of Remote.
func Serve(ctx context.Context, model Runner, stdin io.Reader, stdout io.Writer) error {
	in := bufio.NewReader(stdin)
	line, err := in.ReadBytes('\n')
	if err != nil {
		return err
	}
	var packed packedRequest
	if err := json.Unmarshal(line, &packed); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, in)
		stop()
	}()
	send := func(m message) error {
		payload, err := json.Marshal(m)
		if err == nil {
			_, err = fmt.Fprintf(stdout, "%s%s\n", marker, payload)
		}
		return err
	}
	request := packed.unpack()
	request.Options.Progress = func(p checker.Progress) { _ = send(message{Progress: &p}) }
	report, err := packReport(model.Run(ctx, request))
	if err != nil {
		return err
	}
	return send(message{Report: report})
}
