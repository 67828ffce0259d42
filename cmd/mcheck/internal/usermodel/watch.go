package usermodel

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync"

	"mcheck/internal/base/files"
	"mcheck/internal/runner"
)

// Run runs a command of the program and returns its exit status. That is never
// taken on trust: if the program ends without Main having finished, the error says how.
func (p *Program) Run(cmd *exec.Cmd) (status int, err error) {
	var pipes plumbing
	defer pipes.close()
	stderr := files.Locked(cmd.Stderr)
	realStderr, isFile := cmd.Stderr.(*os.File)
	if !isFile {
		realStderr = pipes.to(stderr)
	}
	streams := []*os.File{pipes.to(cmd.Stdout), realStderr, pipes.lifeline()}
	log := &transcript{}
	printed := pipes.drain(func(r io.Reader) { log.read(r, stderr) })
	if pipes.err != nil {
		return 0, pipes.err
	}
	handles, err := runner.Inherit(cmd, streams)
	if err != nil {
		return 0, err
	}
	cmd.Env = append(cmd.Environ(), fmt.Sprintf("%s=%d %d %d %s", runner.ParentVariable, handles[0], handles[1], handles[2], p.Fingerprint))
	// Left alone, the C library reserves 64 MiB for each thread, which counts against "ulimit -v".
	cmd.Env = append([]string{"MALLOC_ARENA_MAX=1"}, cmd.Env...)
	cmd.Stdout, cmd.Stderr = printed, printed
	err = cmd.Run()
	pipes.close()
	switch {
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
	word  string // the last that Main sent
	crash []byte // from the runtime's first word of a crash on
}

func (t *transcript) read(r io.Reader, stray io.Writer) {
	const maxCrash = 1 << 20
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadSlice('\n')
		line, word, marked := bytes.Cut(line, []byte(runner.Marker))
		if len(t.crash) == 0 && !beginsCrash(line) {
			_, _ = stray.Write(line)
		} else if len(t.crash) < maxCrash {
			t.crash = append(t.crash, line...)
		}
		if marked {
			t.word = string(bytes.TrimSpace(word))
		}
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // never wrapped
			return
		}
	}
}

// plumbing is the pipes to a child.
type plumbing struct {
	ends    []*os.File // to close once the child has gone
	readers sync.WaitGroup
	err     error
}

// drain returns a file whose content goes to read.
func (p *plumbing) drain(read func(io.Reader)) *os.File {
	r, w, err := os.Pipe()
	if p.err = cmp.Or(p.err, err); err == nil {
		p.ends = append(p.ends, w)
		p.readers.Go(func() {
			defer r.Close()
			read(r)
		})
	}
	return w
}

// to returns a file that leads to w.
func (p *plumbing) to(w io.Writer) *os.File {
	if f, ok := w.(*os.File); ok {
		return f
	}
	return p.drain(func(r io.Reader) { _, _ = io.Copy(w, r) })
}

// lifeline returns a file that ends when this process does.
func (p *plumbing) lifeline() *os.File {
	r, w, err := os.Pipe()
	if p.err = cmp.Or(p.err, err); err == nil {
		p.ends = append(p.ends, r, w)
	}
	return r
}

func (p *plumbing) close() {
	for _, f := range p.ends {
		_ = f.Close()
	}
	p.ends = nil
	p.readers.Wait()
}
