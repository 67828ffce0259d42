package serial

import (
	"fmt"

	"mcheck/properties"
)

// Invariant asks that a model's history meet a criterion in every reachable
// state. history picks it out of the state; for a message-passing model, pass
// the Entries method of a process.Log of [Op].
//
// A counterexample gives the cycle or the offending operation. If the view test
// gives up, the verdict is unknown. An invalid history is a fault in the model.
func Invariant[S any, H ~[]Op](name string, c Criterion, history func(*S) H) properties.Property[S] {
	judge := func(s *S) Answer {
		h := History(history(s))
		answer := c.Judge(h)
		if answer.Verdict == Unknown && h.Validate() != nil {
			panic(answer.Reason())
		}
		return answer
	}
	serializability := c == ConflictSerializable || c == ViewSerializable
	holds := func(s *S) bool {
		return serializability && History(history(s)).inCommitOrder() || judge(s).Verdict == Yes
	}
	doubt := func(s *S) string {
		if answer := judge(s); answer.Verdict == Unknown {
			return "the view test gave up: " + answer.Reason()
		}
		return ""
	}
	return properties.Invariant(name, holds).
		Meaning(fmt.Sprintf("The history is always %v.", c)).
		Explain(func(s *S) string { return fmt.Sprintf("The history is not %v: %s.", c, judge(s).Reason()) }).
		Doubt(doubt)
}
