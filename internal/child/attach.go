// Package child is a model's end of the link to the mcheck that runs its program.
package child

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
)

// A watched program's standard output and error are a pipe to its parent, so
// that whatever the model or the runtime prints can be told from a report. The
// real streams come as further files, which ParentVariable lists. The last is
// a lifeline from the parent: a byte on it interrupts the command, and at its end the program ends.
const (
	ParentVariable = "MCHECK_PARENT"
	// Down the pipe, Main sends the marker and one of these words, or its exit status.
	Marker, began, NotOne = "\x00mcheck ", "began", "not one model"
)

// Parent is the mcheck that runs this program.
type Parent struct {
	Stdout, Stderr *os.File
	Fingerprint    string
}

// The streams that the process began with. Holding them also keeps the
// collector from closing them once os.Stdout and os.Stderr are replaced.
var firstStdout, firstStderr = os.Stdout, os.Stderr

// maxStack is far more than a model needs, and little enough that endless
// recursion on every core is caught before it fills the machine.
const maxStack = 64 << 20

// Attach is the other end of a watched run. It returns nil if this program was not started by that.
func Attach(interrupt func()) *Parent {
	var stdout, stderr, lifeline uintptr
	p := &Parent{}
	if _, err := fmt.Sscan(os.Getenv(ParentVariable), &stdout, &stderr, &lifeline, &p.Fingerprint); err != nil {
		return nil
	}
	_ = os.Unsetenv(ParentVariable)
	p.Stdout, p.Stderr = inherited(stdout, "stdout"), inherited(stderr, "stderr")
	debug.SetMaxStack(maxStack)
	go func(lifeline *os.File) {
		for {
			if _, err := lifeline.Read([]byte{0}); err != nil {
				os.Exit(2)
			}
			interrupt()
		}
	}(inherited(lifeline, "lifeline"))
	fmt.Fprintln(firstStdout, Marker+began)
	return p
}

// Refuse tells the parent that Main was given other than one model, and exits.
func (*Parent) Refuse() {
	fmt.Fprintln(firstStdout, Marker+NotOne)
	os.Exit(2)
}

// Exit tells the parent that the command has run to its end, and exits.
func (*Parent) Exit(status int) {
	fmt.Fprintf(firstStdout, "%s%d\n", Marker, status)
	runtime.KeepAlive(firstStderr)
	os.Exit(status)
}
