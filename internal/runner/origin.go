package runner

import (
	"reflect"
	"runtime"
	"strings"

	"mcheck/checker"
)

// Origin is where a model's Build function is. It is empty if there is none.
type Origin struct {
	File     string
	Line     int
	function string
}

// OriginOf returns a model's origin.
func OriginOf(m checker.Model) (o Origin) {
	if f := runtime.FuncForPC(reflect.ValueOf(m.Build).Pointer()); f != nil {
		o.File, o.Line = f.FileLine(f.Entry())
		o.function = f.Name()
	}
	return o
}

// InCatalogue reports whether the model is one of the catalogue's.
func (o Origin) InCatalogue() bool {
	return strings.HasPrefix(o.function, "mcheck/models/") && !strings.HasSuffix(o.File, "_test.go")
}

// InLibrary reports whether the model is anywhere in mcheck's own module.
func (o Origin) InLibrary() bool {
	root, _, _ := strings.Cut(strings.ReplaceAll(o.function, ".", "/"), "/")
	return root == "mcheck" || root == "mcheck_test"
}
