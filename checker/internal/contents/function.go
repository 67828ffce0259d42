package contents

import (
	"reflect"
	"regexp"
	"runtime"
	"strings"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/syncmap"
)

// A function counts by its name. The variables of a closure cannot be read, so one is refused,
// but for a method value whose receiver is a part of the object.

// function is what is known of some code.
type function struct {
	name              string
	literal           bool
	method, byPointer bool // it is a method value
}

var (
	functions syncmap.Map // the address of some code to its function
	literal   = regexp.MustCompile(`\.func\d+(\.\d+)*$|^reflect\.`)
)

func functionAt(code uintptr) function {
	if known, ok := functions.Load(code); ok {
		return known.(function)
	}
	name := runtime.FuncForPC(code).Name()
	f := function{name: name, literal: literal.MatchString(name), method: strings.HasSuffix(name, "-fm"), byPointer: strings.Contains(name, ".(*")}
	functions.Store(code, f)
	return f
}

// method is a method value whose receiver is yet to be found.
type method struct {
	receiver codec.Pointer
	field    string
}

func (r *Reader) function(v reflect.Value, closure codec.Pointer) {
	if closure == nil {
		r.pointer(nil, nil)
		return
	}
	f := functionAt(v.Pointer())
	r.buf = codec.AppendText(r.buf, f.name)
	r.note(f.name)
	switch {
	case r.inLeftOut:
	case f.method && f.byPointer:
		r.methods = append(r.methods, method{codec.At[[2]codec.Pointer](closure, 0)[1], r.field})
	case f.method || f.literal:
		r.refuse("holds a closure, whose variables cannot be read")
	}
}

// receivers writes the number of each method value's receiver.
func (r *Reader) receivers() {
	for _, m := range r.methods {
		first := len(r.numbers)
		for to, n := range r.numbers {
			if to.at == m.receiver {
				first = min(first, n)
			}
		}
		if first == len(r.numbers) {
			r.field = m.field
			r.refuse("holds a method of something that no other field points to")
		}
		r.number(first)
	}
}
