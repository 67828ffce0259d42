package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcheck/properties/serial"
)

// suffixed splits a name such as x0, x_0 or x₀. The number is unnumbered if there is none.
func (p *parser) suffixed(item string) (base string, number int) {
	stem := strings.TrimRightFunc(item, func(r rune) bool { return isDigit(plain(r)) })
	base = strings.TrimSuffix(stem, "_")
	if stem == item || base == "" {
		return item, unnumbered
	}
	number, err := strconv.Atoi(strings.Map(plain, item[len(stem):]))
	if err != nil {
		return item, unnumbered
	}
	return p.spelling(base), number
}

// family is what is known of the items that differ only in a number at their end.
type family struct {
	writer map[int]int  // by number; unnumbered for an item that so far is only read
	wrote  map[int]bool // by transaction
	first  step         // that has a number

	written      bool
	reused       bool // a numbered item is written after it was read, or by two transactions
	readsInitial bool // an item with 0 is read
	misnumbered  bool // a number is not that of a writer
}

func (f *family) add(s step, number int) {
	if f.first.Item == "" && number != unnumbered {
		f.first = s
	}
	writer, met := f.writer[number]
	switch {
	case s.is(serial.Write):
		f.reused = f.reused || number != unnumbered && met && writer != s.Txn
		f.misnumbered = f.misnumbered || number != unnumbered && number != s.Txn
		f.writer[number], f.wrote[s.Txn], f.written = s.Txn, true, true
		return
	case number == 0:
		f.readsInitial = true
	case number != unnumbered && !f.wrote[number]:
		f.misnumbered = true
	}
	if !met {
		f.writer[number] = unnumbered
	}
}

func (p *parser) families() map[string]*family {
	all := map[string]*family{}
	for _, s := range p.steps {
		if s.is(serial.Read) || s.is(serial.Write) {
			base, number := p.suffixed(s.Item)
			if all[base] == nil {
				all[base] = &family{writer: map[int]int{}, wrote: map[int]bool{}}
			}
			all[base].add(s, number)
		}
	}
	return all
}

// numberedVersions decides whether x0 and x2 are versions of x, as in papers, or items of their own.
//
// They are items if one of them changes, as no version does. They are versions
// if each number is the writer's, and 0 is read. If the numbers fit versions
// only in part, it asks; if they fit both readings, it asks unless the answers agree.
func (p *parser) numberedVersions() error {
	hasNumber := func(s step) bool { _, n := p.suffixed(s.Item); return n != unnumbered }
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.is(serial.ReadVersion) }) || !slices.ContainsFunc(p.steps, hasNumber) {
		return nil
	}
	families := p.families()
	var example step
	items, initial, misnumbered := false, false, false
	for _, f := range families {
		switch {
		case len(f.writer) < 2 || !f.written: // both readings have the same conflicts
		case f.reused, f.misnumbered && !f.readsInitial:
			items = true
		default:
			initial, misnumbered = initial || f.readsInitial, misnumbered || f.misnumbered
			if example.Item == "" || f.first.from < example.from {
				example = f.first
			}
		}
	}
	if example.Item == "" || items && !initial {
		return nil
	}
	base, _ := p.suffixed(example.Item)
	versions := p.asVersions(families)
	switch {
	case initial && !items && !misnumbered:
		p.steps = versions
		p.notes = append(p.notes, fmt.Sprintf("Names such as %s are read as versions: the number is that of the writer, or 0 for the initial value.", example.Item))
	case !initial && sameVerdicts(p.steps, versions):
		p.notes = append(p.notes, fmt.Sprintf("Names such as %s are read as items of their own. As versions of %s they give the same answers.", example.Item, base))
	default:
		return p.fault(example.from, "%s may be a version of %s or an item of its own; for versions write w2(%[2]s), r1(%[2]s@2) for the one that T2 wrote "+
			"and r1(%[2]s@0) for the initial one, or else give the items names that do not end in a number", example.Item, base)
	}
	return nil
}

// noteInitialNames says of a name such as xinit, beside x or x2, that it is no version of x.
func (p *parser) noteInitialNames() {
	var families map[string]*family
	for _, s := range p.steps {
		name := strings.TrimSuffix(strings.ToLower(s.Item), "ial")
		stem, found := strings.CutSuffix(name, "init")
		if !found || !s.reads() {
			continue
		}
		if families == nil {
			families = p.families()
		}
		base := p.spelling(strings.TrimRight(stem, "_-."))
		if f := families[base]; f != nil && f.written {
			p.notes = append(p.notes, fmt.Sprintf("%s is read as an item of its own, and not as the initial value of %s. "+
				"For versions, write w2(%[2]s), r1(%[2]s@2) and r1(%[2]s@init).", s.Item, base))
			return
		}
	}
}

func (p *parser) asVersions(families map[string]*family) []step {
	steps := slices.Clone(p.steps)
	for i := range steps {
		s := &steps[i]
		base, number := p.suffixed(s.Item)
		if f := families[base]; f == nil || f.reused || f.misnumbered || number == unnumbered {
			continue
		}
		s.Item = base
		if s.is(serial.Read) {
			s.Kind, s.Version = serial.ReadVersion, number
		}
	}
	nameInitial(steps)
	return steps
}

// nameInitial makes version 0 the initial one, unless T0 has written the item.
func nameInitial(steps []step) {
	written := map[string]bool{}
	for i, s := range steps {
		if s.is(serial.Write) && s.Txn == 0 {
			written[s.Item] = true
		} else if s.is(serial.ReadVersion) && s.Version == 0 && !written[s.Item] {
			steps[i].Version = serial.Initial
		}
	}
}

func sameVerdicts(a, b []step) bool {
	return maps.EqualFunc(serial.JudgeAll(history(a)), serial.JudgeAll(history(b)), func(a, b serial.Answer) bool { return a.Verdict == b.Verdict })
}

// valuedVersions makes each read whose value contradicts the order a read of
// the one version that has that value. The history must be valid.
func (p *parser) valuedVersions() error {
	if !slices.ContainsFunc(p.steps, func(s step) bool { return s.valued && s.reads() }) {
		return nil
	}
	items, aborted, noted := map[string]*versions{}, map[int]bool{}, false
	for i, s := range p.steps {
		if items[s.Item] == nil {
			items[s.Item] = &versions{values: map[int]float64{}, writers: map[float64][]int{}}
		}
		v := items[s.Item]
		switch {
		case s.is(serial.Abort):
			aborted[s.Txn] = true
		case s.is(serial.Write):
			v.stack = append(v.stack, s.Txn)
			v.set(s.Txn, s)
		case s.reads() && s.valued:
			seen := v.seenBy(s, aborted)
			value, known := v.values[seen]
			if !known {
				v.set(seen, s)
			}
			if !known || value == s.value {
				continue
			}
			writer, found := v.only(s.value)
			if !found || s.is(serial.ReadVersion) {
				return p.fault(s.from, "the values and the order disagree: %v returns %v, but here %s is %v; for another version write %s@0 or %[5]s@ and its writer's number",
					s, s.value, s.Item, value, s.Item)
			}
			p.steps[i].Kind, p.steps[i].Version = serial.ReadVersion, writer
			if !noted {
				p.notes = append(p.notes, fmt.Sprintf("%v returns %v and not the latest value, %v, so it is read as %v.", s, s.value, value, p.steps[i]))
			}
			noted = true
		}
	}
	return nil
}

// versions is what is known of one item's values so far. A version goes by its writer, or is serial.Initial.
type versions struct {
	stack   []int // the writers, in order
	values  map[int]float64
	writers map[float64][]int // those who have had each value
}

func (v *versions) set(writer int, s step) {
	delete(v.values, writer)
	if s.valued {
		v.values[writer] = s.value
		if !slices.Contains(v.writers[s.value], writer) && len(v.writers[s.value]) < 2 {
			v.writers[s.value] = append(v.writers[s.value], writer)
		}
	}
}

func (v *versions) seenBy(read step, aborted map[int]bool) int {
	if read.is(serial.ReadVersion) {
		return read.Version
	}
	for ; len(v.stack) > 0; v.stack = v.stack[:len(v.stack)-1] {
		if top := v.stack[len(v.stack)-1]; !aborted[top] {
			return top
		}
	}
	return serial.Initial
}

// only returns the version with a value, if there is just one.
func (v *versions) only(value float64) (writer int, found bool) {
	if len(v.writers[value]) != 1 {
		return 0, false
	}
	writer = v.writers[value][0]
	latest, known := v.values[writer]
	return writer, known && latest == value
}
