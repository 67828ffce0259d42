package purity

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// phase is when some code runs.
type phase int

const (
	starting phase = iota // in main, a test, or a package's initialisation
	building              // in Build
	stepping              // in a guard, step, handler, property or the like
)

// context is one call from outside the user's code, with all that it calls.
type context struct {
	phase     phase
	build     *build
	state     *region
	frames    int
	seesWorld bool                     // its function is given the states of many processes
	settled   bool                     // the sets have stopped growing, and this pass only inspects them
	merged    map[*ssa.Function]*frame // once there are too many frames to keep calls apart
}

// mostFrames bounds the work for one context.
const mostFrames = 500

// frame is one function, as called from one place in another frame.
type frame struct {
	*context
	function  *ssa.Function
	caller    point
	depth     int
	registers map[ssa.Value]*value
	objects   map[ssa.Value]*object
	regions   map[ssa.Instruction]*region
	callees   map[callee]*frame
	result    value

	repeats bool // it may run more than once in its context
	maybe   bool // it may not run when its caller's instruction does
	anytime bool // it may run long after that
	pass    int  // the last in which it ran
}

type callee struct {
	site     ssa.Instruction
	function *ssa.Function
}

// point is an instruction of a frame.
type point struct {
	frame *frame
	ssa.Instruction
}

func newFrame(c *context, function *ssa.Function, caller point) *frame {
	c.frames++
	f := &frame{
		context: c, function: function, caller: caller, registers: map[ssa.Value]*value{},
		objects: map[ssa.Value]*object{}, regions: map[ssa.Instruction]*region{}, callees: map[callee]*frame{},
	}
	if caller.frame != nil {
		_, isCall := caller.Instruction.(*ssa.Call)
		f.depth, f.anytime = caller.frame.depth+1, !isCall
		f.repeats = caller.frame.repeats || reaches(caller.Block(), caller.Block())
	}
	return f
}

// enter returns the frame for a call, and whether other calls have it too.
func (at point) enter(function *ssa.Function) (f *frame, reused bool) {
	key := callee{at.Instruction, function}
	f = at.frame.callees[key]
	for above := at.frame; f == nil && above != nil; above = above.caller.frame {
		if above.function == function {
			f = above
		}
	}
	if f == nil && at.frame.frames > mostFrames {
		f = at.frame.merged[function]
	}
	if f == nil {
		f = newFrame(at.frame.context, function, at)
		f.merged[function] = f
	}
	at.frame.callees[key] = f
	if f.caller != at {
		f.repeats, f.anytime = true, true
	}
	return f, f.caller != at
}

// within reports whether a frame, which may be nil, is another or is called from it.
func (f *frame) within(other *frame) bool {
	for f != nil && f != other {
		f = f.caller.frame
	}
	return f != nil
}

func (f *frame) object(site ssa.Value) *object {
	if f.objects[site] == nil {
		f.objects[site] = &object{frame: f}
	}
	return f.objects[site]
}

func newRegion(f *frame) *region { return &region{frame: f, objects: map[string]*object{}} }

// region returns the memory that a call makes, if its code is not analysed.
func (at point) region() *region {
	if at.frame.regions[at.Instruction] == nil {
		at.frame.regions[at.Instruction] = newRegion(at.frame)
	}
	return at.frame.regions[at.Instruction]
}

// mayPrecede reports whether some run of their context passes p and later q.
func (p point) mayPrecede(q point) bool {
	for p.frame != q.frame {
		deeper := &q
		if p.frame.depth > q.frame.depth {
			deeper = &p
		}
		if deeper.frame.anytime {
			return true
		}
		*deeper = deeper.frame.caller
	}
	return p.frame.repeats || p.before(q) || reaches(p.Block(), q.Block())
}

// dominates reports whether every run that reaches q has passed p.
func (p point) dominates(q point) bool {
	if p.frame.context != q.frame.context {
		return false
	}
	for p.frame != q.frame {
		switch {
		case p.frame.depth <= q.frame.depth:
			q = q.frame.caller
		case p.frame.maybe || p.frame.anytime || !p.precedesReturns():
			return false
		default:
			p = p.frame.caller
		}
	}
	return p.before(q) || p.Block() != q.Block() && p.Block().Dominates(q.Block())
}

func (p point) before(q point) bool {
	instructions := p.Block().Instrs
	return p.Block() == q.Block() && slices.Index(instructions, p.Instruction) < slices.Index(instructions, q.Instruction)
}

func (p point) precedesReturns() bool {
	return !slices.ContainsFunc(p.frame.function.Blocks, func(b *ssa.BasicBlock) bool {
		_, returns := b.Instrs[len(b.Instrs)-1].(*ssa.Return)
		return returns && !p.Block().Dominates(b)
	})
}

// reaches reports whether one or more jumps lead from a block to another.
func reaches(from, to *ssa.BasicBlock) bool {
	seen := make([]bool, len(from.Parent().Blocks))
	for work := slices.Clone(from.Succs); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if b == to {
			return true
		}
		if !seen[b.Index] {
			seen[b.Index], work = true, append(work, b.Succs...)
		}
	}
	return false
}
