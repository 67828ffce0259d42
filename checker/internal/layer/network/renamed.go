package network

import (
	"encoding/binary"
	"slices"

	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/model"
	"mcheck/checker/internal/tables"
)

// renamed wraps the expander in what replaces states by their representatives, as machine.rename does.
func (e *expander) renamed() model.Expander {
	var wrapped model.Expander = e
	wrap := func() *layer.Rewriter {
		r := &layer.Rewriter{Expander: wrapped, Successor: tables.NewParts(e.Space, e.prog.Parts, len(e.Key))}
		wrapped = r
		return r
	}
	if e.Represent != nil {
		r, represent := wrap(), e.newGlobalStep(e.Represent)
		world := &World{machine: e.machine, ids: r.Successor.Fields}
		r.Rewrite = func(key []uint64) {
			for _, w := range e.globalMoves(represent, world)[0].writes {
				r.Successor.Flip(key, int(w.part), world.ids[w.part]^uint64(w.id))
			}
		}
	}
	if e.Times != layer.KeepTimes {
		r := wrap()
		t := &timeTables{
			machine: e.machine, state: &r.Successor, ofPart: make([]tables.Row[uint32], e.prog.Parts),
			unions: tables.NewCache[uint32](), renamings: tables.NewCache[uint32](),
		}
		t.number(nil)
		t.number([]int{1})
		r.Rewrite = t.normalise
	}
	return wrapped
}

// timeTables shifts or ranks times by look-ups. It numbers each set of the times
// that decide a renaming: a part's, and those of several parts together.
type timeTables struct {
	machine *machine
	state   *tables.Parts

	numbers   tables.Table
	sets      []timeSet
	ofPart    []tables.Row[uint32]
	unions    tables.Cache[uint32]
	renamings tables.Cache[uint32] // by a part with its number, and the whole state's set
	timed     []int
}

type timeSet struct {
	times    []int
	renaming codec.Renaming
	changes  bool
}

// The numbers of the empty set, and of the set that has only 1.
const noTimes, onlyOne = 0, 1

func (t *timeTables) number(times []int) uint32 {
	slices.Sort(times)
	times = slices.Compact(times)
	if t.machine.Times == layer.ShiftTimes {
		times = times[:min(1, len(times))]
	}
	var name []byte
	for _, time := range times {
		name = binary.AppendUvarint(name, uint64(time))
	}
	number := t.numbers.Intern(string(name))
	if int(number) == len(t.sets) {
		renaming, changes := t.machine.Times.Renaming(times)
		t.sets = append(t.sets, timeSet{times, renaming, changes})
	}
	return number
}

func (t *timeTables) normalise(key []uint64) {
	fields, numbers, down := t.state.Fields, t.state.Tables, ""
	if t.machine.anyDown {
		down = numbers[t.machine.downPart()].Value(uint32(fields[t.machine.downPart()]))
	}
	all := uint32(noTimes)
	t.timed = t.timed[:0]
	for part, id := range fields {
		if part >= t.machine.channels && id == t.machine.cache.empty[part] || !t.machine.hasTimes(part, down) {
			continue
		}
		set := t.ofPart[part].Find(id)
		if set == nil {
			set = t.ofPart[part].Put(id, t.number(t.machine.timesIn(part, numbers[part].Value(uint32(id)))))
		}
		if *set == noTimes {
			continue
		}
		if *set == onlyOne && t.machine.Times == layer.ShiftTimes {
			return
		}
		all, t.timed = t.union(all, *set), append(t.timed, part)
	}
	if !t.sets[all].changes {
		return
	}
	for _, part := range t.timed {
		input := uint64(part)<<32 | fields[part]
		id := t.renamings.Find(input, uint64(all))
		if id == nil {
			renamed := t.machine.renameValue(part, numbers[part].Value(uint32(fields[part])), t.sets[all].renaming)
			id = t.renamings.Put(input, uint64(all), numbers[part].Intern(renamed))
		}
		t.state.Flip(key, part, fields[part]^uint64(*id))
	}
}

func (t *timeTables) union(a, b uint32) uint32 {
	if a == noTimes || a == b {
		return b
	}
	if known := t.unions.Find(uint64(a), uint64(b)); known != nil {
		return *known
	}
	return *t.unions.Put(uint64(a), uint64(b), t.number(slices.Concat(t.sets[a].times, t.sets[b].times)))
}
