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

// diary has logical times wherever a state can: in words, at a fixed length, in a
// slice that grows, in a set, behind a pointer, and in the keys and elements of maps.
type diary struct {
	Now      checker.Time
	Fixed    []checker.Time
	Log      []checker.Time
	Seen     *sets.Set[checker.Time] // nil where unused, since a state with such a set is always renamed as bytes
	Last     *checker.Time
	Heard    map[int]checker.Time
	Versions map[checker.Time]int
}

// replace changes every time.
func (s *diary) replace(by func(checker.Time) checker.Time) {
	s.Now = by(s.Now)
	for _, times := range [][]checker.Time{s.Fixed, s.Log} {
		for i := range times {
			times[i] = by(times[i])
		}
	}
	if s.Last != nil {
		*s.Last = by(*s.Last)
	}
	for from, t := range s.Heard {
		s.Heard[from] = by(t)
	}
	if s.Seen != nil {
		var seen sets.Set[checker.Time]
		for t := range s.Seen.All() {
			seen.Add(by(t))
		}
		*s.Seen = seen
	}
	versions := map[checker.Time]int{}
	for t, value := range s.Versions {
		versions[by(t)] = value
	}
	s.Versions = versions
}

// order returns zero and the diary's times, ascending.
func (s *diary) order() []checker.Time {
	order := []checker.Time{0}
	s.replace(func(t checker.Time) checker.Time {
		order = append(order, t)
		return t
	})
	slices.Sort(order)
	return slices.Compact(order)
}

// relabel replaces each time other than zero by its rank.
func (s *diary) relabel() {
	order := s.order()
	s.replace(func(t checker.Time) checker.Time { return checker.Time(slices.Index(order, t)) })
}

// diaryParts has the steps that fill or empty each part of a diary. The first of each may be in the first state.
var diaryParts = [][]func(*diary){
	{
		func(s *diary) { s.Fixed = []checker.Time{0, s.Now} },
		func(s *diary) { copy(s.Fixed, []checker.Time{s.Now}) },
		func(s *diary) { s.Fixed = []checker.Time{s.Now}[:len(s.Fixed)%2] },
	},
	{
		func(s *diary) { s.Log = append(s.Log, s.Now)[len(s.Log)/2:] },
		func(s *diary) { s.Log = nil },
	},
	{
		func(s *diary) { s.Seen = new(sets.Of(s.Now)) },
		func(s *diary) { s.Seen = new(sets.Set[checker.Time]) },
	},
	{
		func(s *diary) { s.Last = new(s.Now) },
		func(s *diary) { s.Last = nil },
	},
	{
		func(s *diary) { s.Heard = map[int]checker.Time{0: s.Now} },
		func(s *diary) { clear(s.Heard) },
	},
	{
		func(s *diary) { s.Versions = map[checker.Time]int{s.Now: 1} },
		func(s *diary) { clear(s.Versions) },
	},
}

// randomDiary uses a few parts, which may start with times before or after the clock's.
func randomDiary(d *dice, s size) *trial {
	p := &program[diary]{declare: (*checker.System[diary]).RankTimes, represent: (*diary).relabel}
	first := map[int]checker.Time{}
	for range d.between(1, 2) {
		part := d.below(len(diaryParts))
		first[part] = checker.Time(d.below(5))
		for _, step := range diaryParts[part] {
			if !d.oneIn(3) {
				p.add(d, d.oneIn(3), false, func(s *diary, _ chooser) { step(s) })
			}
		}
	}
	p.start = func(chooser) (s diary) {
		for part, steps := range diaryParts {
			if s.Now = first[part]; s.Now != 0 {
				steps[0](&s)
			}
		}
		s.Now = 2
		return s
	}
	p.add(d, false, false, func(s *diary, _ chooser) { s.Now = slices.Max(s.order()) + 2 })
	return p.trial(d, s)
}
