package guard

import (
	"runtime"
	"slices"
	"strings"
)

// userFrame finds the innermost frame of the model, short of the Catch that runs it.
func userFrame() (file string, line int) {
	var pcs [96]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "(*Cursor).Catch") {
			break
		}
		if isUsers(frame) {
			return frame.File, frame.Line
		}
	}
	return "", 0
}

func isUsers(frame runtime.Frame) bool {
	if strings.HasSuffix(frame.File, "_test.go") {
		return true
	}
	if strings.HasPrefix(frame.Function, "mcheck/") {
		return strings.HasPrefix(frame.Function, "mcheck/models/")
	}
	return !isStandard(frame.File) && !InLibrary(frame.File)
}

// isStandard tells the standard library by where package runtime lies. A build
// that trims paths leaves only the package's name to go by.
func isStandard(file string) bool {
	var pc [1]uintptr
	runtime.Callers(0, pc[:])
	self, _ := runtime.CallersFrames(pc[:]).Next()
	if root, _, _ := strings.Cut(self.File, "runtime/extern.go"); root != "" {
		return strings.HasPrefix(file, root)
	}
	first, _, _ := strings.Cut(file, "/")
	return slices.Contains(strings.Fields("runtime internal reflect slices maps sort strings bytes strconv iter math fmt sync container testing"), first)
}

// InLibrary recognises this library's code where it was inlined into the user's.
func InLibrary(file string) bool {
	_, self, _, _ := runtime.Caller(0)
	root, _, _ := strings.Cut(self, "checker/internal/guard/")
	return strings.HasPrefix(file, root+"checker/") || strings.HasPrefix(file, root+"properties/")
}
