package ltl

import "slices"

// HoldsOn reports whether f is true of the run that goes through positions 0 to
// length-1, and then through loop to length-1 again and again. A run that stays
// in its last position has loop == length-1. HoldsOn panics unless
// 0 <= loop < length. Its time is linear in length and in the size of f.
func (f Formula) HoldsOn(length, loop int, truth func(position int, atom string) bool) bool {
	if loop < 0 || loop >= length {
		panic("ltl: the loop must start at one of the run's positions")
	}
	run := lasso{length, loop, truth, map[Formula][]bool{}}
	return run.values(f)[0]
}

type lasso struct {
	length, loop int
	truth        func(position int, atom string) bool
	known        map[Formula][]bool
}

// values returns the truth of f at each position.
func (l *lasso) values(f Formula) []bool {
	v, ok := l.known[f]
	if !ok {
		v = l.evaluate(f)
		l.known[f] = v
	}
	return v
}

func (l *lasso) evaluate(f Formula) []bool {
	var all [][]bool
	var p, q []bool
	for _, operand := range f.operands() {
		all = append(all, l.values(operand))
		p, q = all[0], all[len(all)-1]
	}
	switch f.Op() {
	case OpAtom:
		return l.each(func(i int) bool { return l.truth(i, f.Name()) })
	case OpNot:
		return l.each(func(i int) bool { return !p[i] })
	case OpAnd:
		return l.each(func(i int) bool { return !slices.ContainsFunc(all, func(v []bool) bool { return !v[i] }) })
	case OpOr:
		return l.each(func(i int) bool { return slices.ContainsFunc(all, func(v []bool) bool { return v[i] }) })
	case OpImplies:
		return l.each(func(i int) bool { return !p[i] || q[i] })
	case OpIff:
		return l.each(func(i int) bool { return p[i] == q[i] })
	case OpNext:
		return slices.Concat(p[1:], p[l.loop:l.loop+1])
	case OpAlways:
		return l.fixpoint(true, func(i int, next bool) bool { return p[i] && next })
	case OpEventually:
		return l.fixpoint(false, func(i int, next bool) bool { return p[i] || next })
	case OpUntil, OpWeakUntil:
		return l.fixpoint(f.Op() == OpWeakUntil, func(i int, next bool) bool { return q[i] || p[i] && next })
	case OpRelease:
		return l.fixpoint(true, func(i int, next bool) bool { return q[i] && (p[i] || next) })
	case OpLeadsTo:
		comes := l.fixpoint(false, func(i int, next bool) bool { return q[i] || next })
		return l.fixpoint(true, func(i int, next bool) bool { return (!p[i] || comes[i]) && next })
	default:
		return l.each(func(int) bool { return f.Op() == OpTrue })
	}
}

func (l *lasso) each(at func(i int) bool) []bool {
	v := make([]bool, l.length)
	for i := range v {
		v[i] = at(i)
	}
	return v
}

// fixpoint returns the greatest or the least solution of v[i] = step(i, v[i+1]).
// One backward pass round the cycle settles its first position, and a second
// pass settles the rest.
func (l *lasso) fixpoint(greatest bool, step func(i int, next bool) bool) []bool {
	next := greatest
	for i := l.length - 1; i >= l.loop; i-- {
		next = step(i, next)
	}
	v := make([]bool, l.length)
	for i := l.length - 1; i >= 0; i-- {
		next = step(i, next)
		v[i] = next
	}
	return v
}
