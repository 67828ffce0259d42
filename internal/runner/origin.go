package runner

import (
	"reflect"
	"runtime"
	"strings"

	"mcheck/checker"
)

// Origin returns the file that holds a model's Build function, and whether that is in the catalogue.
func Origin(m checker.Model) (file string, inCatalogue bool) {
	f := runtime.FuncForPC(reflect.ValueOf(m.Build).Pointer())
	if f == nil {
		return "", false
	}
	file, _ = f.FileLine(f.Entry())
	return file, strings.HasPrefix(f.Name(), "mcheck/models/") && !strings.HasSuffix(file, "_test.go")
}
