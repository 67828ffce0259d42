package schedule

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mcheck/internal/base/words"
	"mcheck/properties/serial"
)

const (
	operationForms = "write r1(x), w1(x), c1 or a1"
	unnumbered     = -1
	maxDigits      = 9
	maxItemBytes   = 200
)

var kinds = map[string]serial.Kind{
	"r": serial.Read, "read": serial.Read,
	"w": serial.Write, "write": serial.Write,
	"c": serial.Commit, "com": serial.Commit, "commit": serial.Commit,
	"a": serial.Abort, "abort": serial.Abort, "rollback": serial.Abort,
}

// label matches a schedule's name, as in "S:", "S1 =" or "Schedule A:".
var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?i:schedule|history)[\t\pZ]+)?[\pL\pN][\pL\pN_{}'′’]*[\t\pZ]*(?::=|[:=：＝])`)
})

func labelLength(text string) int {
	name := label().FindString(text)
	if rest := (scanner{text: text, at: len(name)}); rest.take("=>") { // the "=" begins an arrow
		return 0
	}
	return len(name)
}

type parser struct {
	scanner
	history   serial.History
	offsets   []int             // of each operation
	spellings map[string]string // of each item, as it was first written
}

func (p *parser) schedule() error {
	p.gap()
	if start := p.at; p.owner() == unnumbered {
		p.at += labelLength(p.text[p.at:])
	} else {
		p.at = start
	}
	p.gap()
	enclosed := p.take("([")
	for p.gap(); p.at < len(p.text); p.gap() {
		if enclosed && p.take(")]") {
			enclosed = false
			continue
		}
		start := p.at
		o, err := p.operation()
		if err != nil {
			return err
		}
		p.history, p.offsets = append(p.history, o), append(p.offsets, start)
	}
	if len(p.history) == 0 {
		return p.fault(len(strings.TrimRightFunc(p.text, unicode.IsSpace)), "the schedule is empty; write operations such as r1(x) w2(x) c1 c2")
	}
	return nil
}

// owner reads the "T1:" of "T1: R(x)".
func (p *parser) owner() int {
	start := p.at
	if p.take("Tt") {
		txn := p.number()
		if p.blanks(); txn != unnumbered && p.take(":") {
			p.blanks()
			return txn
		}
	}
	p.at = start
	return unnumbered
}

// number reads a transaction's number, as in 1, T1, _1 or _{1}, or nothing.
func (p *parser) number() int {
	start := p.at
	p.blanks()
	p.take("_")
	braced := p.take("{")
	p.take("Tt")
	p.take("_")
	digits := strings.Map(plain, p.run(isDigit))
	n, err := strconv.Atoi(digits)
	if err != nil || len(digits) > maxDigits || braced && !p.take("}") {
		p.at = start
		return unnumbered
	}
	return n
}

func (p *parser) operation() (serial.Op, error) {
	owner := p.owner()
	start := p.at
	word := p.run(unicode.IsLetter)
	name := strings.ToLower(strings.Map(plain, word))
	kind, known := kinds[name]
	if shorter, ok := kinds[strings.TrimSuffix(name, "t")]; !known && ok { // commitT1
		kind, known = shorter, true
	}
	if !known {
		return serial.Op{}, p.unknown(start, word)
	}
	o := serial.Op{Kind: kind, Txn: owner}
	if owner == unnumbered {
		o.Txn = p.number()
	}
	afterName := p.at
	if err := p.arguments(&o); err != nil {
		return o, err
	}
	switch next, _ := p.peek(); {
	case isDigit(next) && owner != unnumbered:
		return o, p.fault(start, "name the transaction once, as in r%d(x) or T%[1]d: r(x), with the operations in the order in which they run", owner)
	case isDigit(next) && o.Txn == unnumbered:
		return o, p.fault(p.at, "a transaction's number has at most %d digits", maxDigits)
	case o.Txn == unnumbered:
		return o, p.fault(afterName, "%q needs the number of its transaction; %s", word, operationForms)
	case o.Item == "" && (kind == serial.Read || kind == serial.Write):
		return o, p.fault(afterName, "%s%d needs an item in brackets, as in %[1]s%[2]d(x)", word, o.Txn)
	}
	return o, nil
}

func (p *parser) unknown(start int, word string) error {
	switch {
	case len(p.history) > 0 && labelLength(p.text[start:]) > 0:
		return p.fault(start, "a second schedule seems to start here; give one at a time")
	case word == "":
		return p.fault(start, "expected an operation; %s", operationForms)
	}
	if near := words.Nearest(word, []string{"read", "write", "commit", "abort"}); near != "" && len(word) > 2 {
		return p.fault(start, "unknown operation %.20q; did you mean %q?", word, near)
	}
	return p.fault(start, "unknown operation %.20q; %s", word, operationForms)
}

// arguments reads what follows in brackets, if anything: the transaction
// unless it is known, as in r(T1, x) or commit(1), and then the item.
func (p *parser) arguments(o *serial.Op) error {
	start := p.at
	p.blanks()
	closer := ")"
	if p.take("[") {
		closer = "]"
	} else if !p.take("(") {
		p.at = start
		return nil
	}
	ends := o.Kind == serial.Commit || o.Kind == serial.Abort
	if inside := p.at; o.Txn == unnumbered {
		o.Txn = p.number()
		if p.blanks(); !ends && !p.take(",") {
			o.Txn, p.at = unnumbered, inside
		}
	}
	if !ends {
		if err := p.item(o); err != nil {
			return err
		}
	}
	switch p.blanks(); {
	case p.take(closer):
		return nil
	case ends:
		return p.fault(p.at, "a commit or an abort names only its transaction, as in c1 or a1")
	}
	return p.fault(p.at, "expected %q after the item %s", closer, o.Item)
}

// item reads x, or x@2 for a version, or "x, 5" with a value that is ignored.
func (p *parser) item(o *serial.Op) error {
	p.blanks()
	start := p.at
	name := p.run(isItemPart)
	switch {
	case name == "":
		return p.fault(start, "expected the name of an item, such as x")
	case len(name) > maxItemBytes:
		return p.fault(start, "an item's name has at most %d bytes", maxItemBytes)
	}
	key := strings.ToLower(strings.ToUpper(norm.NFKC.String(name)))
	if o.Item = p.spellings[key]; o.Item == "" {
		o.Item, p.spellings[key] = name, name
	}
	if p.blanks(); o.Kind == serial.Read && p.take("@") {
		return p.version(o)
	}
	if mark := p.at; p.take(",=") {
		p.blanks()
		p.take("+-")
		if p.run(isDigit) == "" {
			return p.fault(mark, "an operation has one item, and only a number may follow it")
		}
		p.take(".")
		p.run(isDigit)
	}
	return nil
}

func (p *parser) version(o *serial.Op) error {
	p.blanks()
	start := p.at
	if o.Kind, o.Version = serial.ReadVersion, p.number(); o.Version != unnumbered {
		return nil
	}
	if word := strings.ToLower(p.run(unicode.IsLetter)); word != "init" && word != "initial" {
		return p.fault(start, "a version is its writer's number or init, as in r1(x@2) or r1(x@init)")
	}
	o.Version = serial.Initial
	return nil
}
