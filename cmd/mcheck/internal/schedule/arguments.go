package schedule

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mcheck/properties/serial"
)

// arguments reads what follows a step's name: in brackets, the transaction
// unless it is known, as in r(T1, x) or commit(1), and then the item.
func (p *parser) arguments(s *step, owner int) error {
	start := p.at
	p.blanks()
	closer := ")"
	if p.take("[") {
		closer = "]"
	} else if !p.take("(") {
		return p.bareItem(s, start, owner != unnumbered || len(s.word) > 1)
	}
	if inside := p.at; s.Txn == unnumbered {
		p.blanks()
		s.Txn = p.number()
		p.blanks()
		if s.needsItem() && !p.take(",") {
			s.Txn, p.at = unnumbered, inside
		}
	}
	if s.needsItem() {
		if err := p.item(s); err != nil {
			return err
		}
		if err := p.secondArgument(s, closer); err != nil {
			return err
		}
	}
	p.blanks()
	switch {
	case p.take(closer):
		p.result(s)
		return nil
	case !s.needsItem():
		return p.fault(p.at, "a commit or an abort names only its transaction, as in c1 or a1")
	}
	return p.fault(p.at, "expected %q after the item %s", closer, s.Item)
}

// bareItem reads the item of "read A", if that is allowed and there is one. Otherwise it goes back to start.
func (p *parser) bareItem(s *step, start int, allowed bool) error {
	probe := p.scanner
	word := probe.run(isItemPart)
	if !allowed || !s.needsItem() || p.at == start || word == "" || probe.take("([:") {
		p.at = start
		return nil
	}
	text := p.text
	p.text = text[:p.at+len(strings.TrimRight(word, ".-"))]
	err := p.item(s)
	p.text = text
	p.result(s)
	probe = p.scanner
	probe.run(func(r rune) bool { return isBlank(r) || r == ',' })
	if next := probe.run(isNamePart); err == nil && len(next) == 1 && unicode.IsLetter(rune(next[0])) && !strings.ContainsAny(next, "RWrw") {
		probe.at--
		if !probe.atOperation() && !probe.assigns() { // the C of "read A, C" is no commit
			return p.fault(probe.at, oneItem)
		}
	}
	return err
}

// item reads x, or x@2 for a version.
func (p *parser) item(s *step) error {
	p.blanks()
	start := p.at
	name := p.run(isItemPart)
	if mark := p.at; name != "" && (p.take("^") || strings.HasSuffix(name, "_")) { // x^0, x_{0}
		if n := p.number(); n != unnumbered {
			name += strconv.Itoa(n)
		} else {
			p.at = mark
		}
	}
	switch {
	case name == "":
		return p.fault(start, "expected the name of an item, such as x")
	case len(name) > maxItemBytes:
		return p.fault(start, "an item's name has at most %d bytes", maxItemBytes)
	}
	s.Item = p.spelling(name)
	p.blanks()
	if s.action == operate && p.take("@") {
		return p.version(s)
	}
	return nil
}

// spelling returns an item's name as it was first written.
func (p *parser) spelling(name string) string {
	if first := p.spellings[name]; first != "" {
		return first
	}
	key := strings.ToLower(strings.ToUpper(norm.NFKC.String(name)))
	if p.spellings[key] == "" {
		p.spellings[key] = name
	}
	return p.spellings[key]
}

func (p *parser) version(s *step) error {
	p.blanks()
	start := p.at
	version := p.number()
	if version == unnumbered {
		if word := strings.ToLower(p.run(unicode.IsLetter)); word != "init" && word != "initial" {
			return p.fault(start, "a version is its writer's number or init, as in r1(x@2) or r1(x@init)")
		}
		version = serial.Initial
	}
	switch {
	case s.Kind == serial.Read:
		s.Kind, s.Version = serial.ReadVersion, version
	case version != s.Txn && s.Txn != unnumbered:
		return p.fault(start, "a write makes the version with its own transaction's number, as in w2(x@2) or just w2(x)")
	}
	return nil
}

// secondArgument reads what may follow an item: a value, as in (x, 5) or
// [x=5]; an expression for it; or the local variable of READ(A, t).
func (p *parser) secondArgument(s *step, closer string) error {
	p.blanks()
	mark := p.at
	if !p.take(",=:←") {
		return nil
	}
	p.take("=")
	p.blanks()
	start := p.at
	s.value, s.valued = p.value()
	p.blanks()
	if probe := p.scanner; s.valued && probe.take(closer) {
		return nil
	}
	s.valued, p.at = false, start
	if p.expression() != nil {
		return p.fault(mark, oneItem)
	}
	if lone := (scanner{text: p.text[:p.at], at: start}); lone.run(isNamePart) != "" && lone.at == p.at && p.text[mark] != '=' {
		p.variables = append(p.variables, span{mark, p.at})
	}
	return nil
}

const oneItem = "an operation has one item, and only a value may follow it"

// result reads the value of r1(x)=5 or r1(x) → 5.
func (p *parser) result(s *step) {
	probe := p.scanner
	probe.blanks()
	if s.action != operate || s.valued || !probe.take("=:→") {
		return
	}
	probe.blanks()
	if !probe.numberedStep() {
		s.value, s.valued = probe.value()
	}
	if s.valued {
		p.scanner = probe
	}
}

func (s *scanner) value() (value float64, ok bool) {
	start := s.at
	s.take("+-−")
	if s.run(isDigit) != "" && s.take(".") {
		s.run(isDigit)
	}
	value, err := strconv.ParseFloat(strings.Map(plain, strings.Replace(s.text[start:s.at], "−", "-", 1)), 64)
	return value, err == nil
}

func isNamePart(r rune) bool { return isItemPart(r) && r != '-' }

// assignee reads the "A :=" of an assignment and returns the variable, or reads nothing.
func (s *scanner) assignee() string {
	probe := *s
	name := probe.run(func(r rune) bool { return isNamePart(r) && r != '.' })
	probe.blanks()
	if !probe.take("←≔") {
		probe.take(":+-*/")
		if !probe.take("=") || probe.take("=>") {
			return ""
		}
	}
	if name != "" {
		probe.blanks()
		*s = probe
	}
	return name
}

func (s scanner) assigns() bool { return s.assignee() != "" }

// atOperation reports whether a step with an item in brackets is next.
func (s scanner) atOperation() bool {
	_, known := s.name()
	s.number()
	return known && s.take("([")
}

// assignment reads local computation such as A := A - 50. Of v := read(A) it reads only the left side.
func (p *parser) assignment(owner int) (computed bool, err error) {
	start := p.at
	name := p.assignee()
	if name == "" {
		return false, nil
	}
	p.assigned[name] = true
	probe := p.scanner
	probe.run(func(r rune) bool { return isSeparator(r) || strings.ContainsRune("([<", r) })
	switch {
	case owner != unnumbered && p.atOperation():
		return false, nil
	case probe.atOperation(), owner == unnumbered && strings.ContainsAny(name[:1], "SH"):
		return false, p.fault(start, secondSchedule)
	}
	return true, p.expression()
}

// expression moves past arithmetic, and never past an operation.
func (p *parser) expression() error {
	depth := 0
	for {
		p.run(func(r rune) bool { return isBlank(r) || r == '-' || r == '−' })
		if p.atOperation() {
			return p.fault(p.at, "give this operation a step of its own, apart from the computation")
		}
		term := p.run(isNamePart)
		if p.take("(") {
			depth++
			continue
		}
		if term == "" {
			return p.fault(p.at, "expected a number or a variable")
		}
		p.take("%")
		probe := p.scanner
		for probe.blanks(); depth > 0 && probe.take(")"); probe.blanks() {
			depth--
			p.scanner = probe
		}
		continues := probe.take("+-−–*∗×·/÷") || depth > 0 && probe.take(",")
		probe.blanks()
		if next, _ := probe.peek(); depth == 0 && (!continues || next == '>' || probe.atOperation()) {
			return nil
		}
		if !continues {
			return p.fault(p.at, `expected ")"`)
		}
		p.scanner = probe
	}
}

// checkComputation refuses computation that may be meant as an operation.
func (p *parser) checkComputation() error {
	for _, v := range p.variables {
		if !p.assigned[strings.TrimLeftFunc(p.text[v.from:v.to], func(r rune) bool { return !isNamePart(r) })] {
			return p.fault(v.from, oneItem)
		}
	}
	writes, operates := false, map[int]bool{}
	for _, s := range p.steps {
		writes = writes || s.is(serial.Write)
		operates[s.Txn] = operates[s.Txn] || s.is(serial.Write) || s.is(serial.Read) || s.is(serial.ReadVersion)
	}
	for _, s := range p.steps {
		if probe := (scanner{p.text, s.from}); s.action != compute || s.Txn == unnumbered || !probe.assigns() {
			continue
		}
		const advice = "an assignment is local to its transaction, and %s; if it stores an item, write it as write(x)"
		if !writes {
			return p.fault(s.from, advice, "the schedule has no write")
		}
		if !operates[s.Txn] {
			return p.fault(s.from, advice, "this one neither reads nor writes")
		}
	}
	return nil
}
