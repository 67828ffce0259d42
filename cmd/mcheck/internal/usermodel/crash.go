package usermodel

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcheck/checker"
	"mcheck/internal/child"
)

// beginsCrash reports whether the runtime starts its last words with this line.
func beginsCrash(line []byte) bool {
	return slices.ContainsFunc([]string{"panic: ", "fatal error: ", "runtime: ", "runtime/cgo: ", "SIGABRT: ", "SIGQUIT: ", "SIGSEGV: "}, func(start string) bool {
		return bytes.HasPrefix(line, []byte(start))
	})
}

// diagnose says why a program ended before Main did.
func (p *Program) diagnose(end *os.ProcessState, log *transcript) error {
	crash := string(log.crash)
	cause := regexp.MustCompile(`(?m)^(panic|fatal error): (.*)`).FindStringSubmatch(crash)
	switch {
	case cause != nil:
		fault := &checker.ModelError{Message: advise(cause[1], cause[2])}
		fault.File, fault.Line = p.culprit(crash)
		if fault.File == "" && (cause[1] == "panic" || !strings.Contains(cause[2], "memory")) {
			fault.Message += "\n" + strings.ReplaceAll(crash, "\t", "    ") // it may be mcheck's own fault
		}
		return fault
	case strings.Contains(crash, "pthread_create failed"):
		return errors.New(advise("fatal error", "out of memory"))
	case strings.Contains(crash, "\ngoroutine "):
		return fmt.Errorf("the program of %s crashed:\n%s", p.target, strings.ReplaceAll(crash, "\t", "    "))
	case !end.Exited():
		return fmt.Errorf("the program of %s was stopped from outside (%s)", p.target, end)
	case log.word == child.NotOne:
		return fmt.Errorf("%s must give mcheck.Main exactly one model; use a setting to choose between variants", p.target)
	case log.word != "":
		return fmt.Errorf("%s ended the program itself (%s), so there is no verdict; "+
			"a model must not call os.Exit or log.Fatal: state what must be true as a property", p.target, end)
	case end.Success():
		return errNoMain(p.target)
	}
	return fmt.Errorf("%s ended (%s) before it called mcheck.Main, so nothing was checked", p.target, end)
}

func advise(kind, cause string) string {
	switch {
	case kind == "panic":
		return "the model panicked: " + cause
	case cause == "stack overflow":
		return "the model overflowed its stack; look for a function that calls itself without end"
	case strings.HasPrefix(cause, "concurrent map"):
		return "the model changes a map that is not part of its state; steps run on many cores, so they must change nothing else"
	case strings.Contains(cause, "memory"):
		return "the program ran out of memory; look for a step that allocates without end, or give a lower --max-memory"
	}
	return "the model crashed: " + cause
}

// culprit finds the user's innermost line in the first goroutine of a traceback.
func (p *Program) culprit(crash string) (file string, line int) {
	_, stack, _ := strings.Cut(crash, "\n\ngoroutine ")
	stack, _, _ = strings.Cut(stack, "\n\n")
	for _, frame := range regexp.MustCompile(`(?m)^(\S+)\(.*\n\t(.+\.(?i:go)):(\d+)`).FindAllStringSubmatch(stack, -1) {
		function, file := frame[1], filepath.FromSlash(frame[2])
		// The standard library lies in src, by its import paths.
		pkg, _, _ := strings.Cut(strings.Split(function, "/")[0], ".")
		standard := pkg != "main" && (function == "panic" || strings.Contains(frame[2], "/src/"+pkg+"/") || strings.Contains(frame[2], "/src/runtime/"))
		if !standard && !strings.HasPrefix(file, p.library) && !strings.HasPrefix(function, libraryPath+"/") {
			line, _ = strconv.Atoi(frame[3])
			return file, line
		}
	}
	return "", 0
}
