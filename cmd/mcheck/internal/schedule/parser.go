package schedule

import (
	"strconv"
	"strings"
	"unicode"

	"mcheck/internal/base/lazy"
	"mcheck/internal/base/words"
	"mcheck/properties/serial"
)

const (
	operationForms = "write r1(x), w1(x), c1 or a1"
	secondSchedule = "a second schedule seems to start here; give one at a time"
	unnumbered     = -1
	maxDigits      = 9
	maxItemBytes   = 200
)

var (
	// title matches a schedule's name, as in "S:", "H1.SI =" or "Schedule A".
	title = lazy.Regexp(`^(?:(?:(?i:schedule|history)[\t\pZ]+)?[\pL\pN][\pL\pN_{}'′’]*(?:[.-][\pL\pN]+)*[\t\pZ]*(?::=|[:=：＝])` +
		`|(?i:schedule|history)(?: [\pL\pN]+)?[ \t]*\n)`)
	// rule matches a line that only draws a table.
	rule = lazy.Regexp(`^(?:[-=+|:_\s─-╿]|\\(?:hline|toprule|midrule|bottomrule|(?:begin|end)\{.*\}))*$`)
	// heading matches a line above the steps that only names columns or counts time.
	heading = lazy.Regexp(`^(?i:time|steps?|transactions?|txn|operations?|actions?|item|t?\d+|[-|,;:#>→\s])*$`)
	// ordinal matches the number of a step, as in "1.", "(2)" or "Step 3:".
	ordinal = lazy.Regexp(`^(?:(?i:step|time) ?)?\(?(\d{1,9})([.):]*)`)
)

func titleLength(text string) int {
	name := title().FindString(text)
	if rest := (scanner{text: text, at: len(name)}); rest.take("=>") { // the "=" begins an arrow
		return 0
	}
	return len(name)
}

type parser struct {
	scanner
	steps     []step
	notes     []string
	spellings map[string]string // of each item, as it was first written
	counted   int               // the last number that a step was given
	assigned  map[string]bool   // the variables of local computation
	variables []span            // second arguments, which must be among those

	impliedCommits bool
}

// sequence reads the steps up to the end of the text. In a table's cell they belong to column.
func (p *parser) sequence(column int) error {
	owner, enclosed := column, false
	for first := true; ; first = false {
		before := p.at
		p.gap()
		fresh := first || strings.Contains(p.text[before:p.at], "\n")
		if fresh {
			owner = column
		}
		if p.at == len(p.text) {
			return nil
		}
		if fresh && column == unnumbered && p.skipDecoration() {
			continue
		}
		counted, err := p.ordinal(fresh)
		switch {
		case err != nil:
			return err
		case counted:
		case !enclosed && (len(p.steps) == 0 || column != unnumbered) && p.take("(["):
			enclosed = true
		case enclosed && p.take(")]"):
			enclosed = false
		default:
			owner, err = p.labelledStep(owner, column)
			if err != nil {
				return err
			}
		}
	}
}

// skipDecoration moves past the schedule's name, a table's rule or a heading.
func (p *parser) skipDecoration() bool {
	line, _, _ := strings.Cut(p.text[p.at:], "\n")
	start := p.at
	switch {
	case !strings.Contains(line, "(") && (rule().MatchString(line) || len(p.steps) == 0 && heading().MatchString(line)):
		p.at += len(line)
	case len(p.steps) == 0 && !p.startsSteps():
		length := titleLength(p.text[p.at:])
		p.at += len(strings.TrimSuffix(p.text[p.at:p.at+length], "\n"))
	}
	return p.at > start
}

// startsSteps reports whether what looks like a name here is a label or a variable instead.
func (p *parser) startsSteps() bool {
	probe := p.scanner
	if txn, _ := probe.label(); txn != unnumbered {
		return true
	}
	if probe.assignee() == "" {
		return false
	}
	next, _ := probe.peek()
	return isDigit(next) && !probe.numberedStep()
}

// numberedStep reports whether a step's number, such as "1.", is next.
func (s scanner) numberedStep() bool {
	s.run(isDigit)
	return s.take(".):") && s.run(isDigit) == ""
}

// ordinal moves past the number of a step. It needs no punctuation at the start of a line.
func (p *parser) ordinal(fresh bool) (found bool, err error) {
	rest := p.text[p.at:]
	if !strings.ContainsRune("0123456789(SsTt", rune(rest[0])) {
		return false, nil
	}
	m := ordinal().FindStringSubmatch(rest[:min(len(rest), 20)])
	if m == nil || m[2] == "" && !fresh {
		return false, nil
	}
	n, _ := strconv.Atoi(m[1])
	if n < p.counted {
		return false, p.fault(p.at, "step %d comes after step %d; put the steps in the order in which they run", n, p.counted)
	}
	p.counted, p.at = n, p.at+len(m[0])
	return true, nil
}

// label reads the "T1:" of "T1: R(x)". In lower case it may be a time instead.
func (s *scanner) label() (txn int, sure bool) {
	if first, _ := s.peek(); first != 'T' && first != 't' {
		return unnumbered, false
	}
	start := s.at
	word := s.run(unicode.IsLetter)
	switch strings.ToLower(strings.Map(plain, word)) {
	case "t", "tx", "txn", "transaction":
		txn = s.number()
		if next, _ := s.peek(); txn != unnumbered && !unicode.IsLetter(next) {
			after := s.at
			s.run(func(r rune) bool { return isBlank(r) || r == '*' || r == '$' })
			if !s.take(":") {
				s.at = after
			}
			return txn, word != "t"
		}
	}
	s.at = start
	return unnumbered, false
}

// labelledStep reads a step with its label, if any, and returns who owns the steps that follow it.
func (p *parser) labelledStep(owner, column int) (int, error) {
	how, sure := inherited, false
	for !sure && !p.assigns() {
		txn, capital := p.label()
		if txn == unnumbered {
			break
		}
		owner, how, sure = txn, labelled, capital
		p.run(func(r rune) bool { return r != '\n' && isSeparator(r) })
	}
	if next, _ := p.peek(); how == labelled && (next == '\n' || next == endOfText) {
		return owner, nil
	}
	start := p.at
	s, err := p.step(owner)
	if err != nil {
		return owner, err
	}
	s.span = span{start, p.at}
	if s.Txn == unnumbered || sure && s.Txn == owner {
		s.Txn, s.naming = owner, how
	}
	if column != unnumbered {
		owner, sure = column, true
	}
	if sure && s.Txn != owner {
		return owner, p.fault(start, "this step of T%d is written under the name T%d", s.Txn, owner)
	}
	p.steps = append(p.steps, s)
	return owner, nil
}

// number reads a transaction's number, as in 1, T1, _1 or _{1}, or nothing.
func (s *scanner) number() int {
	start := s.at
	s.run(func(r rune) bool { return isBlank(r) && r != '\t' })
	s.take("_")
	braced := s.take("{")
	s.take("Tt")
	s.take("_")
	digits := strings.Map(plain, s.run(isDigit))
	n, err := strconv.Atoi(digits)
	if err != nil || len(digits) > maxDigits || braced && !s.take("}") {
		s.at = start
		return unnumbered
	}
	return n
}

// name reads the name of a step: the longest run of words, joined by _ or - or as in "read lock", that is one.
func (s *scanner) name() (found step, known bool) {
	start, end := s.at, s.at
	for parts := 0; parts < 2 && s.run(unicode.IsLetter) != ""; parts++ {
		word := s.text[start:s.at]
		m, ok := meaning(word)
		if !ok && word[len(word)-1]|0x20 == 't' { // commitT1
			m, ok = meaning(word[:len(word)-1])
		}
		if ok {
			found, known, end = m, true, s.at
		}
		if next := s.text[s.at:]; len(next) >= 5 && strings.EqualFold(next[:5], " lock") {
			s.at++
		} else if !s.take("_-") {
			break
		}
	}
	s.at, found.word = end, s.text[start:end]
	return found, known
}

// step reads one step. Its transaction is unnumbered if it leaves that to owner.
func (p *parser) step(owner int) (step, error) {
	start := p.at
	if computed, err := p.assignment(owner); computed || err != nil {
		return step{Op: serial.Op{Txn: unnumbered}, action: compute}, err
	}
	s, known := p.name()
	if !known {
		return s, p.unknown()
	}
	if s.action == compute {
		s.Txn = unnumbered
		return s, p.expression()
	}
	if !s.needsItem() {
		p.skipWord("transaction", "work")
	}
	s.Txn = unnumbered
	if owner == unnumbered || !p.labelFollows() {
		s.Txn = p.number()
	}
	afterName := p.at
	if err := p.arguments(&s, owner); err != nil {
		return s, err
	}
	if s.Item == "" && strings.EqualFold(s.word, "s") {
		s.action = begin
	}
	switch next, _ := p.peek(); {
	case next == ':' && s.Item == "":
		p.at = start
		return s, p.unknown()
	case isDigit(next) && s.Txn == unnumbered:
		return s, p.fault(p.at, "a transaction's number has at most %d digits", maxDigits)
	case s.Txn == unnumbered && owner == unnumbered:
		return s, p.fault(afterName, "%q needs the number of its transaction; %s", s.word, operationForms)
	case s.Item == "" && s.needsItem():
		return s, p.fault(afterName, "%s needs an item in brackets, as in %[1]s(x)", p.text[start:afterName])
	}
	return s, nil
}

// labelFollows reports whether the next step's label is next, as after the name in "T1: commit T2: read x".
func (s scanner) labelFollows() bool {
	s.blanks()
	txn, _ := s.label()
	return txn != unnumbered && strings.HasSuffix(s.text[:s.at], ":")
}

// skipWord moves past the next word if it is one of those given, and is no variable.
func (s *scanner) skipWord(among ...string) {
	probe := *s
	probe.blanks()
	if probe.assigns() {
		return
	}
	word := probe.run(unicode.IsLetter)
	for _, w := range among {
		if strings.EqualFold(word, w) {
			*s = probe
		}
	}
}

func (p *parser) unknown() error {
	start := p.at
	word := p.run(unicode.IsLetter)
	switch {
	case len(p.steps) > 0 && titleLength(p.text[start:]) > 0:
		return p.fault(start, secondSchedule)
	case word == "":
		return p.fault(start, "expected an operation; %s", operationForms)
	}
	if near := words.Nearest(word, []string{"read", "write", "commit", "abort", "lock", "unlock"}); near != "" && len(word) > 2 {
		return p.fault(start, "unknown operation %.20q; did you mean %q?", word, near)
	}
	return p.fault(start, "unknown operation %.20q; %s", word, operationForms)
}
