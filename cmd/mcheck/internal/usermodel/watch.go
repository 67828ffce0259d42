package usermodel

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"mcheck/internal/base/files"
	"mcheck/internal/child"
	"mcheck/internal/runner"
)

// Run implements runner.Program. The status is never taken on trust: if the
// program ends without Main having finished, the error says how.
func (p *Program) Run(ctx context.Context, args []string, s runner.Streams) (status int, err error) {
	var pipes pipeSet
	defer pipes.close()
	stderr := files.Locked(s.Stderr)
	realStderr, isFile := s.Stderr.(*os.File)
	if !isFile {
		realStderr = pipes.to(stderr)
	}
	lifeline, interrupts := pipes.pair()
	log := &transcript{}
	printed := pipes.drain(func(r io.Reader) { log.read(r, stderr) })
	streams := []*os.File{pipes.to(s.Stdout), realStderr, lifeline}
	cmd := exec.CommandContext(ctx, p.Path, args...)
	cmd.Cancel = func() error {
		time.AfterFunc(time.Second, func() {
			if !log.attached.Load() { // it is stuck before Main, where nothing reads the lifeline
				_ = cmd.Process.Kill()
			}
		})
		_, err := interrupts.Write([]byte{0})
		return err
	}
	if pipes.err != nil {
		return 0, pipes.err
	}
	handles, err := child.Inherit(cmd, streams)
	if err != nil {
		return 0, err
	}
	if p.mpi {
		child.PassLauncher(cmd)
	}
	cmd.Env = append(cmd.Environ(), fmt.Sprintf("%s=%d %d %d %s", child.ParentVariable, handles[0], handles[1], handles[2], p.Fingerprint))
	// Left alone, the C library reserves 64 MiB for each thread, which counts against "ulimit -v".
	cmd.Env = slices.Concat([]string{"MALLOC_ARENA_MAX=1"}, cmd.Env, p.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Stdin, printed, printed
	err = cmd.Run()
	pipes.close()
	switch {
	case ctx.Err() != nil && !log.attached.Load():
		return 0, ctx.Err()
	case cmd.ProcessState == nil:
		return 0, fmt.Errorf("cannot run the program of %s: %w", p.target, err)
	case log.word == strconv.Itoa(cmd.ProcessState.ExitCode()):
		_, _ = stderr.Write(log.crash) // it only looked like one
		return cmd.ProcessState.ExitCode(), nil
	}
	return 0, p.diagnose(cmd.ProcessState, log)
}

// transcript is what came down the pipe from a program.
type transcript struct {
	attached atomic.Bool // Main has begun
	word     string      // the last that Main sent
	crash    []byte      // from the runtime's first word of a crash on
}

func (t *transcript) read(r io.Reader, stray io.Writer) {
	const maxCrash = 1 << 20
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadSlice('\n')
		line, word, marked := bytes.Cut(line, []byte(child.Marker))
		if len(t.crash) == 0 && !beginsCrash(line) {
			_, _ = stray.Write(line)
		} else if len(t.crash) < maxCrash {
			t.crash = append(t.crash, line...)
		}
		if marked {
			t.attached.Store(true)
			t.word = string(bytes.TrimSpace(word))
		}
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // never wrapped
			return
		}
	}
}

// pipeSet is the pipes to a child.
type pipeSet struct {
	ends    []*os.File // to close once the child has gone
	readers sync.WaitGroup
	err     error
}

// drain returns a file whose content goes to read.
func (p *pipeSet) drain(read func(io.Reader)) *os.File {
	r, w, err := os.Pipe()
	p.err = cmp.Or(p.err, err)
	if err == nil {
		p.ends = append(p.ends, w)
		p.readers.Go(func() {
			defer r.Close()
			read(r)
		})
	}
	return w
}

// to returns a file that leads to w.
func (p *pipeSet) to(w io.Writer) *os.File {
	if f, ok := w.(*os.File); ok {
		return f
	}
	return p.drain(func(r io.Reader) { _, _ = io.Copy(w, r) })
}

// pair returns the two ends of a pipe.
func (p *pipeSet) pair() (r, w *os.File) {
	r, w, err := os.Pipe()
	p.err = cmp.Or(p.err, err)
	if err == nil {
		p.ends = append(p.ends, r, w)
	}
	return r, w
}

func (p *pipeSet) close() {
	for _, f := range p.ends {
		_ = f.Close()
	}
	p.ends = nil
	p.readers.Wait()
}
