package process_test

import (
	"container/list"
	"fmt"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// word cannot be stored by its fields, and points into itself.
type word struct {
	Author  process.ID
	letters list.List
}

func (w *word) MarshalBinary() ([]byte, error) {
	data := []byte{byte(w.Author)}
	for e := w.letters.Front(); e != nil; e = e.Next() {
		data = append(data, e.Value.(byte))
	}
	return data, nil
}

func (w *word) UnmarshalBinary(data []byte) error {
	w.Author = process.ID(data[0])
	for _, letter := range data[1:] {
		w.letters.PushBack(letter)
	}
	return nil
}

func TestAMarshalledTypeIsAMessageAndAState(t *testing.T) {
	m := checker.Model{Name: "words", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[*word](s)
		type self = process.Self[word, *word]
		role := process.NewRole(sys, "p", 2, word{})
		role.Action("write", process.Optional, func(p *self) bool { return p.ID == 0 && p.State.letters.Len() < 2 }, func(p *self) {
			p.State.letters.PushBack(byte('a' + p.Choose(2)))
			if p.State.letters.Len() == 2 {
				p.Send(1, p.State)
			}
		})
		role.Receive(func(p *self, _ process.ID, m *word) { p.State.letters.PushBackList(&m.letters) })
		role.Symmetric()
		sys.Require(
			properties.Reachable("read", func(w *process.World) bool { return role.State(w, 1).letters.Len() == 2 }),
			properties.Invariant("short", func(w *process.World) bool { return role.State(w, 1).letters.Len() <= 2 }),
		)
		return sys
	}}
	result := mustCheck(m, nil)
	if result.States != 1+2+4+4 || result.Verdict() != checker.Holds {
		t.Errorf("%s, with %d states", result.Verdict(), result.States)
	}
	if got := result.Trace().Messages[0].Value.String(); got != "(Author=p0, bytes=0x006161)" {
		t.Errorf("the message is shown as %s", got)
	}
	if _, err := configure(t, m, "").Check(t.Context(), checker.Options{Symmetry: true}); err == nil || !strings.Contains(err.Error(), "cannot be renamed") {
		t.Errorf("with symmetry: %v", err)
	}
}

func TestAMarshalledTypeIsInAPlainState(t *testing.T) {
	type state struct {
		Here  word
		There *word
	}
	result := mustCheck(checker.Model{Name: "words", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{There: &word{}})
		for i, of := range []func(*state) *word{func(s *state) *word { return &s.Here }, func(s *state) *word { return s.There }} {
			sys.ActionWith(fmt.Sprint("write", i), checker.Optional, func(s *state) bool { return of(s).letters.Len() < 3 }, func(s *state, step *checker.Step) {
				of(s).letters.PushBack(byte(step.Choose(2)))
			})
			sys.Action(fmt.Sprint("erase", i), checker.Optional, func(s *state) bool { return of(s).letters.Len() > 0 }, func(s *state) {
				of(s).letters.Remove(of(s).letters.Front())
			})
		}
		sys.Require(properties.Invariant("short", func(s *state) bool { return s.Here.letters.Len() <= 3 }))
		return sys
	}}, nil)
	if words := 1 + 2 + 4 + 8; result.States != words*words || result.Verdict() != checker.Holds {
		t.Errorf("%s, with %d states", result.Verdict(), result.States)
	}
}

type (
	// stamped has the methods of its time, which would leave the rest out.
	stamped struct {
		time.Time
		Then func()
	}
	// lossy is plain data, so its methods are not asked.
	lossy struct{ A, B int }
	// drifting does not come back as it was.
	drifting struct {
		text string
		Then func()
	}
)

// ring points to itself, and is made to use its methods.
type ring struct {
	_    func()
	next *ring
	n    byte
}

func (r *ring) MarshalBinary() ([]byte, error) { return []byte{r.n}, nil }
func (r *ring) UnmarshalBinary(data []byte) error {
	r.next, r.n = r, data[0]
	return nil
}

func ringOf(n byte) *ring {
	r := &ring{n: n}
	r.next = r
	return r
}

func (lossy) MarshalText() ([]byte, error)      { return nil, nil }
func (*lossy) UnmarshalText([]byte) error       { return nil }
func (d drifting) MarshalText() ([]byte, error) { return []byte(d.text + "!"), nil }
func (d *drifting) UnmarshalText(text []byte) error {
	d.text = string(text)
	return nil
}

func TestMarshallingLosesNothingUnseen(t *testing.T) {
	for want, sent := range map[string][]message{
		"is a func":                          {stamped{}},
		"equal values must give equal bytes": {drifting{}},
		"4 states":                           {ringOf(1), ringOf(2), ringOf(3)},
		"3 states":                           {lossy{B: 1}, lossy{B: 2}},
	} {
		result, err := configure(t, checker.Model{Name: "sender", Build: func(s *checker.Settings) checker.Checkable {
			sys := process.New[message](s)
			role := process.NewRole(sys, "p", 1, elector{})
			role.Start(func(p *process.Self[elector, message]) { p.Send(0, sent[p.Choose(len(sent))]) })
			role.Receive(func(*process.Self[elector, message], process.ID, message) {})
			sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
			return sys
		}}, "").Check(t.Context(), checker.Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(result.States, " states")
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
