package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"mcheck/checker"
	"mcheck/internal/base/units"
	"mcheck/internal/base/words"
	"mcheck/internal/report"
)

// output is standard output. After its first error it writes nothing more.
type output struct {
	w      io.Writer
	broken func() // called at the first error

	mu      sync.Mutex
	written bool
	err     error
}

// Write implements io.Writer. The error is kept for failure instead of being returned.
func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written = true
	if o.err == nil {
		_, o.err = o.w.Write(p)
		if o.err != nil {
			o.broken()
		}
	}
	return len(p), nil
}

func (o *output) used() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.written
}

func (o *output) failure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err
}

// print writes a whole report in one piece. A reader that stops early, such as
// head, then cannot turn the exit status of a short report into an error.
func (a *App) print(write func(report.Printer)) {
	p, buffer := a.Out, bufio.NewWriterSize(a.Stdout, 1<<16)
	p.W = buffer
	write(p)
	_ = buffer.Flush() // stdout keeps the error
}

// Columns returns the width of the terminal that w leads to, or 0 if it is not one that can be drawn on.
func (a *App) Columns(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || a.Env.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || !enableEscapes(f) {
		return 0
	}
	if width == 0 {
		return 80
	}
	return width
}

func (a *App) colors(w io.Writer) bool {
	return a.Env.Getenv("NO_COLOR") == "" && a.Columns(w) > 0
}

// Without a terminal, the first line of progress comes after firstLine, and the
// gaps between lines double up to longestGap.
const (
	firstLine  = 5 * time.Second
	longestGap = time.Minute
)

// meter shows how far a check has come, on standard error.
type meter struct {
	w       io.Writer
	label   string
	columns int // 0 without a terminal
	began   time.Time

	mu           sync.Mutex
	next         time.Duration
	drawn, ended bool
}

// meter starts a meter. Give its show to checker.Options.Progress, and call its end afterwards.
func (a *App) meter(label string) *meter {
	return &meter{w: a.Env.Stderr, label: words.Safe(label), columns: a.Columns(a.Env.Stderr), began: time.Now(), next: firstLine}
}

func (m *meter) show(p checker.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	elapsed := time.Since(m.began)
	line := fmt.Sprintf("%s, %s waiting, depth %s", words.Count(p.States, "state"), words.Number(p.Waiting), words.Number(p.Depth))
	if p.Cycles {
		line = "looking for cycles in " + words.Count(p.States, "state")
	}
	line = fmt.Sprintf("%s, %s, %s", line, units.RoughSize(p.Memory), units.RoughTime(elapsed))
	if p.Method != "" {
		line = string(p.Method) + ", " + line
	}
	if p.Decided != "" {
		line += "; " + words.Safe(p.Decided)
	}
	switch {
	case m.ended:
	case m.columns > 0:
		if labelled := m.label + ": " + line; words.Width(labelled) < m.columns {
			line = labelled
		}
		// A line that wrapped could not be erased.
		fmt.Fprintf(m.w, "\r%.*s\x1b[K", m.columns-1, line)
		m.drawn = true
	case elapsed >= m.next:
		fmt.Fprintf(m.w, "%s: %s\n", m.label, line)
		m.next = elapsed + min(m.next, longestGap)
	}
}

func (m *meter) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = true
	if m.drawn {
		fmt.Fprint(m.w, "\r\x1b[K")
	}
}
