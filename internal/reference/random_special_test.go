package reference

import (
	"slices"

	"mcheck/checker"
	"mcheck/checker/sets"
)

// widening is a state that needs more and more bits as the search gets deeper.
type widening struct {
	Dials [3]uint8
	Cells [7]uint64
	// Late changes only once the cells are full, so its bits come last in a key.
	Late int8
}

// randomWidening fills each cell once the dials add up to enough.
func randomWidening(d *dice, s size) *trial {
	top := 3
	for (top+1)*(top+1)*(top+1) < s.least {
		top++
	}
	var fillAt, fill [len(widening{}.Cells)]uint64
	cells := oneOf(d, 1, 1, 2, 2, 3, len(fill))
	for i := range cells {
		fillAt[i], fill[i] = uint64(d.between(top, 2*top)), oneOf(d, 1<<64-1, 1<<55-1, d.next())
	}
	p := &program[widening]{start: func(chooser) widening { return widening{} }}
	sum := func(w *widening) uint64 { return uint64(w.Dials[0] + w.Dials[1] + w.Dials[2]) }
	for dial := range 3 {
		p.add(d, false, false, func(w *widening, _ chooser) {
			w.Dials[dial] = (w.Dials[dial] + 1) % uint8(top+1)
			for i := range cells {
				w.Cells[i] = fill[i] * uint64(count(sum(w) >= fillAt[i]))
			}
		})
	}
	p.add(d, true, true, func(w *widening, c chooser) {
		if sum(w) >= uint64(2*top) {
			w.Late = int8(c.Choose(2))
		}
	})
	return p.trial(d, s)
}

// tickets is a state of logical times, of which only the order matters.
type tickets [3]checker.Time

func (t *tickets) rank() {
	order := slices.Compact(slices.Sorted(slices.Values(append([]checker.Time{0}, t[:]...))))
	for i := range t {
		t[i] = checker.Time(slices.Index(order, t[i]))
	}
}

// randomTickets has steps that draw, copy and give up times without end.
func randomTickets(d *dice, s size) *trial {
	p := &program[tickets]{
		start:   func(c chooser) tickets { return tickets{checker.Time(5 * c.Choose(2))} },
		declare: (*checker.System[tickets]).RankTimes, represent: (*tickets).rank,
	}
	for range d.between(2, 6) {
		to, from, kind := d.below(3), d.below(3), d.below(3)
		p.add(d, d.oneIn(2), false, func(t *tickets, _ chooser) {
			t[to] = []checker.Time{0, t[from], slices.Max(t[:]) + 7}[kind]
		})
	}
	return p.trial(d, s)
}

// diary has logical times wherever a state can: in words, at a fixed length, in a slice that grows, and in a set.
type diary struct {
	Now   checker.Time
	Fixed []checker.Time
	Log   []checker.Time
	Seen  sets.Set[checker.Time]
}

// relabel replaces each time other than zero by its rank.
func (s *diary) relabel() {
	order := slices.Compact(slices.Sorted(slices.Values(slices.Concat([]checker.Time{0, s.Now}, s.Fixed, s.Log, slices.Collect(s.Seen.All())))))
	rank := func(t checker.Time) checker.Time { return checker.Time(slices.Index(order, t)) }
	s.Now = rank(s.Now)
	for _, times := range [][]checker.Time{s.Fixed, s.Log} {
		for i := range times {
			times[i] = rank(times[i])
		}
	}
	var seen sets.Set[checker.Time]
	for t := range s.Seen.All() {
		seen.Add(rank(t))
	}
	s.Seen = seen
}

func randomDiary(d *dice, s size) *trial {
	p := &program[diary]{
		start:   func(chooser) diary { return diary{Now: 3, Fixed: []checker.Time{0, 2}} },
		declare: (*checker.System[diary]).RankTimes, represent: (*diary).relabel,
	}
	steps := []func(*diary){
		func(s *diary) { s.Now += 2 },
		func(s *diary) { copy(s.Fixed, []checker.Time{s.Now}) },
		func(s *diary) { s.Fixed = []checker.Time{s.Now}[:len(s.Fixed)%2] },
		func(s *diary) { s.Fixed = []checker.Time{0, s.Now} },
		func(s *diary) { s.Log = append(s.Log, s.Now)[len(s.Log)/2:] },
		func(s *diary) { s.Log = nil },
		func(s *diary) { s.Seen = sets.Of(s.Now) },
	}
	for range d.between(1, 3) {
		step := oneOf(d, steps...)
		p.add(d, d.oneIn(3), false, func(s *diary, _ chooser) { step(s) })
	}
	p.add(d, false, false, func(s *diary, _ chooser) { steps[0](s) })
	return p.trial(d, s)
}
