package ltl

// BrokenBy reports whether positions 0 to length-1 make f false of every run that
// begins with them, as a state without p does to G p. It does not see a
// contradiction that lies wholly in what is still to come, as in G !p && F p or F false.
func (f Formula) BrokenBy(length int, truth func(position int, atom string) bool) bool {
	// After the prefix, each occurrence of an atom has the value that suits f.
	return !f.signed(true, map[signedFormula]Formula{}).HoldsOn(length+1, length, func(position int, atom string) bool {
		if position == length {
			return atom[0] == '+'
		}
		return atom != afterPrefix && truth(position, atom[1:])
	})
}

// afterPrefix is an atom that is true only once the prefix is over.
const afterPrefix = "+"

type signedFormula struct {
	Formula
	positive bool
}

// signed puts + before each atom that occurs under an even number of negations, and - before the others.
func (f Formula) signed(positive bool, known map[signedFormula]Formula) Formula {
	if g, ok := known[signedFormula{f, positive}]; ok {
		return g
	}
	var g Formula
	switch op, operands := f.Op(), f.Operands(); {
	case op == OpAtom && positive:
		g = Atom("+" + f.Name())
	case op == OpAtom:
		g = Atom("-" + f.Name())
	case op == OpEventually && positive:
		g = Eventually(Or(operands[0].signed(true, known), Atom(afterPrefix)))
	case op == OpIff:
		g = And(Implies(operands[0], operands[1]), Implies(operands[1], operands[0])).signed(positive, known)
	default:
		for i, operand := range operands {
			negated := i == 0 && (op == OpNot || op == OpImplies || op == OpLeadsTo)
			operands[i] = operand.signed(positive != negated, known)
		}
		g = apply(op, operands...)
	}
	known[signedFormula{f, positive}] = g
	return g
}
