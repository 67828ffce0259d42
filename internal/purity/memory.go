package purity

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// object stands for all the memory that one instruction of one frame makes.
type object struct {
	frame *frame // nil for a package's variable
	name  string // of a variable through which it is reached, for messages
	cells []cell
	sets  []assignment

	function *ssa.Function // if it is a function,
	bindings []*value      // with the addresses of its variables
	boxed    *ssa.MakeInterface
	content  *value // of the box

	// These are for memory that code which is not analysed has made.
	region  *region
	pointer types.Type // the type of a pointer to it
	copied  bool       // it hangs from the state, so each step gets a new copy
}

// place is a part of an object. A path is made of ".N" for a field or a part of
// a tuple, "[]" for any element, and "{}" for any key.
type place struct {
	*object
	path string
	full bool // for a slice, there is no room to append
}

// ref is a pointer at some path within a value.
type ref struct {
	at string
	to place
}

// value is the set of pointers that a register may hold. It only grows.
type value struct {
	refs []ref
	has  map[ref]bool
}

// cell is a pointer that has been stored in an object.
type cell struct {
	ref
	stored point
}

// assignment is a store that replaces all that a path held.
type assignment struct {
	path string
	at   point
}

// region is the memory that comes from one call which is not analysed, or from
// the state. Its objects are made as they are read, one for each way to reach a type.
type region struct {
	frame   *frame
	state   bool
	objects map[string]*object
	holds   value // what the call was given, which it may give back
}

func (a *analysis) add(v *value, r ref) {
	if v.has[r] {
		return
	}
	if v.has == nil {
		v.has = map[ref]bool{}
	}
	v.has[r], v.refs, a.changed = true, append(v.refs, r), true
}

// move adds the pointers under one path of a value to another value, under another path.
func (a *analysis) move(to *value, toPath string, from *value, fromPath string) {
	for _, r := range from.refs {
		if rest, ok := under(r.at, fromPath); ok {
			a.add(to, ref{toPath + rest, r.to})
		}
	}
}

// under returns what is left of a path below another.
func under(path, prefix string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, prefix)
	return rest, ok && (rest == "" || rest[0] < '0' || rest[0] > '9')
}

func field(i int) string { return "." + strconv.Itoa(i) }

// leaf is a pointer, slice, map, channel, function or interface within a type.
type leaf struct {
	path string
	typ  types.Type
}

func (a *analysis) leaves(t types.Type) []leaf {
	all, ok := a.leavesOf[t]
	if ok {
		return all
	}
	within := func(path string, t types.Type) {
		for _, l := range a.leaves(t) {
			all = append(all, leaf{path + l.path, l.typ})
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
	case *types.Struct:
		if strings.HasPrefix(types.Unalias(t).String(), "unique.Handle[") {
			break // its pointer is as good as a value
		}
		for i := range u.NumFields() {
			within(field(i), u.Field(i).Type())
		}
	case *types.Tuple:
		for i := range u.Len() {
			within(field(i), u.At(i).Type())
		}
	case *types.Array:
		within("[]", u.Elem())
	default:
		all = []leaf{{"", t}}
	}
	a.leavesOf[t] = all
	return all
}

// supply adds to a value, under a path, what a region may give for a type. way tells one use of the region from another.
func (a *analysis) supply(to *value, toPath string, r *region, t types.Type, way string, copied bool) {
	for _, l := range a.leaves(t) {
		key := way + l.path + " " + l.typ.String()
		if r.objects[key] == nil {
			r.objects[key] = &object{frame: r.frame, region: r, pointer: l.typ, copied: r.state && (copied || l.path != "" && !fromLibrary(t))}
		}
		a.add(to, ref{toPath + l.path, place{object: r.objects[key]}})
		for _, held := range r.holds.refs {
			if held.at == l.typ.Underlying().String() {
				a.add(to, ref{toPath + l.path, held.to})
			}
		}
	}
}

// fromLibrary reports whether a type, or what it points to, is one of the library's.
func fromLibrary(t types.Type) bool {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && inLibrary(named.Obj().Pkg().Path())
}

// load adds to a value, under a path, what may be found at a path from each address.
func (a *analysis) load(at point, to *value, toPath string, addresses *value, path string, t types.Type) {
	if len(a.leaves(t)) == 0 {
		return
	}
	for _, address := range addresses.refs {
		o, from := address.to.object, address.to.path+path
		for _, c := range o.cells {
			if rest, ok := under(c.at, from); ok && o.shows(c, at) {
				a.add(to, ref{toPath + rest, c.to})
			}
		}
		if o.region == nil {
			continue
		}
		for _, l := range a.leaves(t) {
			if !o.replaced(from+l.path, nil, at) {
				a.supply(to, toPath+l.path, o.region, l.typ, o.pointer.String()+from+l.path, !fromLibrary(o.pointer))
			}
		}
	}
	for _, address := range addresses.refs {
		for _, r := range to.refs {
			if r.to.name == "" && r.to.frame != nil && r.to.frame.context != at.frame.context {
				r.to.name = address.to.name
			}
		}
	}
}

// shows reports whether a load may see a cell. Within a step, order counts: one
// branch may put a shared map in the state while another changes the state's own.
func (o *object) shows(c cell, load point) bool {
	if c.stored.frame.context != load.frame.context || load.frame.phase != stepping {
		return true
	}
	return c.stored.mayPrecede(load) && !o.replaced(c.at, &c.stored, load)
}

// replaced reports whether what was stored at a path, or was there from the start, is surely gone by some point.
func (o *object) replaced(path string, stored *point, load point) bool {
	for _, s := range o.sets {
		_, covers := under(path, s.path)
		if covers && s.at.dominates(load) && (stored == nil || *stored != s.at && (stored.dominates(s.at) || !s.at.mayPrecede(*stored))) {
			return true
		}
	}
	return false
}

// store puts a value at a path from each address.
func (a *analysis) store(at point, addresses *value, path string, v *value) {
	a.noteStored(at.frame, v)
	for _, address := range addresses.refs {
		o, to := address.to.object, address.to.path+path
		if !a.write(at, o) {
			continue
		}
		for _, r := range v.refs {
			c := cell{ref{to + r.at, r.to}, at}
			if !a.cells[heldCell{o, c}] {
				a.cells[heldCell{o, c}], o.cells, a.changed = true, append(o.cells, c), true
			}
		}
		set := assignment{to, at}
		if at.frame.phase == stepping && len(addresses.refs) == 1 && !strings.ContainsAny(to, "[{") && !slices.Contains(o.sets, set) {
			o.sets = append(o.sets, set)
		}
	}
}

type heldCell struct {
	*object
	cell
}

// write notes a change to an object, and reports whether that is allowed.
func (a *analysis) write(at point, o *object) bool {
	for f := at.frame; f.caller.frame != nil && !o.frame.within(f); f = f.caller.frame {
		a.effects[f.caller.Pos()] = true
	}
	if o.sharedIn(at.frame) {
		a.refuse(at, sharedWrite(o.name))
		return false
	}
	if o.frame == nil && at.frame.phase == building {
		at.frame.build.assigned[o] = true
	}
	return true
}

// sharedIn reports whether a frame is a step's, and the object is there before and after that step.
func (o *object) sharedIn(f *frame) bool {
	return f.phase == stepping && (o.frame == nil || o.frame.context != f.context)
}

// reachable lists what some values lead to, without looking into functions.
func reachable(values ...*value) (all []place) {
	seen := map[place]bool{}
	visit := func(refs []ref) {
		for _, r := range refs {
			if !seen[r.to] {
				seen[r.to], all = true, append(all, r.to)
			}
		}
	}
	for _, v := range values {
		visit(v.refs)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // it grows
		p := all[i]
		for _, c := range p.cells {
			if _, ok := under(c.at, p.path); ok {
				visit([]ref{c.ref})
			}
		}
		if p.content != nil {
			visit(p.content.refs)
		}
		if p.region != nil {
			visit(p.region.holds.refs)
		}
	}
	return all
}
