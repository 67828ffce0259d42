package ltl

import (
	"strconv"
	"strings"

	"mcheck/internal/base/atoms"
)

var symbols = [...]string{
	OpFalse: "false", OpTrue: "true", OpNot: "!", OpAnd: "&&", OpOr: "||", OpImplies: "->", OpIff: "<->",
	OpNext: "X ", OpAlways: "G ", OpEventually: "F ", OpUntil: "U", OpWeakUntil: "W", OpRelease: "R", OpLeadsTo: "~>",
}

// String writes f in the syntax that [Parse] reads, with enough parentheses that
// a reader need not know the precedence of the binary operators.
func (f Formula) String() string {
	var b strings.Builder
	f.write(&b, false)
	return b.String()
}

func (f Formula) write(b *strings.Builder, nested bool) {
	op, operands := f.Op(), f.operands()
	if op == OpAtom {
		b.WriteString(spell(f.Name()))
		return
	}
	if len(operands) < 2 {
		b.WriteString(symbols[op])
		for _, operand := range operands {
			operand.write(b, true)
		}
		return
	}
	if nested {
		b.WriteByte('(')
	}
	for i, operand := range operands {
		if i > 0 {
			b.WriteString(" " + symbols[op] + " ")
		}
		operand.write(b, true)
	}
	if nested {
		b.WriteByte(')')
	}
}

// spell quotes a name that would otherwise not be read back as one.
func spell(name string) string {
	if atoms.Is(name) {
		return name
	}
	if _, reserved := keyword(name); reserved || strings.Trim(name, prefixLetters) == "" || wordLength(name) < len(name) {
		return strconv.Quote(name)
	}
	return name
}
