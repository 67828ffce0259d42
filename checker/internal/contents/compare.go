package contents

import (
	"fmt"
	"reflect"

	"mcheck/checker/internal/codec"
)

// leaf is one thing that a Reader has met, in words.
type leaf struct{ field, value string }

// leaves is all that it has met, by whether that is left out.
type leaves map[bool][]leaf

func (r *Reader) note(value string) {
	if r.leaves != nil {
		r.leaves[r.inLeftOut] = append(r.leaves[r.inLeftOut], leaf{r.field, value})
	}
}

func (r *Reader) noteValue(t *plan, p codec.Pointer, bytes []byte) {
	switch v := reflect.NewAt(t.goType, p).Elem(); {
	case t.kind == reflect.String:
		r.note(fmt.Sprintf("%q", v.String()))
	case t.read != nil:
		r.note(fmt.Sprintf("%x", bytes))
	default:
		r.note(fmt.Sprint(v))
	}
}

// Listing is an object's contents in words, as they were at one time.
type Listing struct{ leaves leaves }

// List lists the object at p.
func (s *Shape) List(p codec.Pointer) Listing {
	r := Reader{leaves: leaves{}}
	r.Identify(s, p)
	return Listing{r.leaves}
}

// Difference describes the first field in which two objects differ, among those that are left out or those that are not.
// It returns "" if there is none.
func Difference(a, b Listing, leftOut bool) string {
	those := b.leaves[leftOut]
	for i, this := range a.leaves[leftOut] {
		if i < len(those) && this != those[i] {
			return fmt.Sprintf("%s is %s in one and %s in the other", this.field, this.value, those[i].value)
		}
	}
	return ""
}
