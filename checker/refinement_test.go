package checker_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/traces/saved"
	told "mcheck/traces/story"
	"mcheck/traces/text"
)

// A clock with minutes implements one that has only hours, unless it forgets to wrap round.
func ExampleRefines() {
	type clock struct{ Hour, Minute int }
	for _, last := range []int{23, 24} {
		sys := checker.New(clock{Hour: 23, Minute: 58})
		sys.Action("tick", checker.Obligatory, nil, func(c *clock) {
			c.Minute = (c.Minute + 1) % 60
			if c.Minute == 0 {
				c.Hour = (c.Hour + 1) % (last + 1)
			}
		})

		hours := checker.New(23)
		hours.Action("strike", checker.Optional, nil, func(hour *int) { *hour = (*hour + 1) % 24 })
		sys.Require(checker.Refines("refines-hours", hours, func(c *clock) int { return c.Hour }))

		result, err := attempt(just(sys), checker.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Verdict())
		if trace := result.Trace(); trace != nil {
			fmt.Println(trace.Reason)
		}
	}
	// Output:
	// holds
	// violated
	// Step 2 takes the specification from 23 to 24, which none of its steps does. From there it can take only strike, with other results.
}

// refining is an endless counter, of which a specification sees half.
func refining(spec *checker.System[int], half func(*int) int) build {
	sys := checker.New(0)
	sys.Action("add", checker.Obligatory, nil, func(n *int) { *n++ })
	sys.Require(checker.Refines("refines", spec, half))
	return just(sys)
}

func half(n *int) int { return *n / 2 }

func TestARefinementShowsTheAbstractRun(t *testing.T) {
	trace := check(t, refining(drawn("one 0>1", "two 1>2", "back 2>0"), half), checker.Options{}).Trace()
	var stored, written strings.Builder
	want(t, saved.Write(&stored, trace), nil)
	trace, err := saved.Read(strings.NewReader(stored.String()))
	want(t, err, nil)
	want(t, text.Write(&written, trace, text.Options{}), nil)
	const columns = `
        The model │ The specification
 start            │ starts in 0
     1  add       │ stutters
     2  add       │ one → 1
     3  add       │ stutters
     4  add       │ two → 2
     5  add       │ stutters
     6  add       │ has no step to 3
`
	if !strings.Contains(written.String(), columns) {
		t.Errorf("want%sin\n%s", columns, &written)
	}
	want(t, told.Of(trace).Note(4), "the specification takes two to 2") // as the pictures have it
}

func TestARefinementJudgesTheInitialState(t *testing.T) {
	spec := checker.New(1)
	spec.Action("add", checker.Optional, nil, func(n *int) { *n++ })
	in, err := checker.Model{Name: "test", Build: refining(spec, half)}.Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	r, err := in.Check(t.Context(), checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want(t, story(r.Property("refines")), "violated by 0")
	want(t, r.Trace().Reason, "The initial state maps to 0, which is no initial state of the specification.")
	if again, err := in.Replay(t.Context(), r.Trace()); err != nil || !again.Stands {
		t.Errorf("the replay gives %+v, %v", again, err)
	}
}

func TestMistakesInARefinement(t *testing.T) {
	fragile := checker.New(0)
	fragile.Action("add", checker.Optional, nil, func(n *int) { *n = []int{1}[*n] })
	for _, c := range []struct {
		build
		says, run string
	}{
		{refining(fragile, half), `in the specification of "refines", action "add" panicked`, "0 1 2 3"},
		{refining(drawn("a 0>1"), func(n *int) int { return []int{0, 0, 1}[*n] }), `property "refines" panicked`, "0 1 2"},
		{refining(drawn("a 0>1"), func(n *int) int { return 1 / *n }), `property "refines" panicked`, "0"},
	} {
		_, err := attempt(c.build, checker.Options{})
		wantText(t, err, c.says, "refinement_test.go")
		if fault, ok := errors.AsType[*checker.ModelError](err); !ok || fault.Trace == nil || positions(fault.Trace) != c.run {
			t.Errorf("%v does not come with the run %s", err, c.run)
		}
	}
}
