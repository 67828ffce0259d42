package serial

import (
	"math/rand/v2"
	"testing"
)

func TestAHistoryInCommitOrderIsSerializable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	settled := 0
	for i := range 3000 {
		h := shape{txns: 4, items: 3, ops: 8, writes: 0.4, endings: true, versions: i%10 == 0}.draw(r)
		if i%7 == 0 {
			h.Read(r.IntN(4), "a") // most likely after its end
		}
		if !h.inCommitOrder() {
			continue
		}
		settled++
		if answers := JudgeAll(h); answers[ConflictSerializable].Verdict != Yes || answers[ViewSerializable].Verdict != Yes {
			t.Fatalf("%v: %v", h, answers)
		}
	}
	if settled < 500 || settled > 2500 {
		t.Errorf("%d histories were in commit order", settled)
	}
}
