package codec

import (
	"reflect"
	"testing"
)

func TestANilMapIsWritableThoughAnotherWorkerLearnsSoMeanwhile(t *testing.T) {
	type state struct{ Votes map[int]bool }
	plan, err := new(Scope).Of(reflect.TypeFor[state]())
	if err != nil {
		t.Fatal(err)
	}
	first := string(new(Encoder).Encode(plan, Pointer(&state{})))
	vote := func(meanwhile func()) int {
		copies := new(Copies)
		return Run(copies, NoProbe, func() int {
			s := (&Reader{Rest: first, Copies: copies}).New(plan).(*state)
			meanwhile()
			s.Votes[1] = true
			return len(s.Votes)
		}, func(a, b int) bool { return a == b })
	}
	if votes := vote(func() { vote(func() {}) }); votes != 1 {
		t.Errorf("got %d votes, want 1", votes)
	}
}
