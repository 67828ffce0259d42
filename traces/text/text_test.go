package text_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/traces"
	"mcheck/traces/internal/sample"
	"mcheck/traces/text"
)

func written(t *testing.T, trace *traces.Trace, o text.Options) string {
	t.Helper()
	var b strings.Builder
	if err := text.Write(&b, trace, o); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestLongCycleKeepsItsEnds(t *testing.T) {
	want := `retry: no-livelock is violated
n=2, network=fifo

 start  p0: phase=idle, received=0
        p1: phase=idle, received=0
     1  p0  request; sends REQ to p1
              phase: idle → waiting
        … 1 step left out; --trace FILE.txt writes them all
┌─ cycle: steps 3 to 10 repeat for ever
│    3  p0  receives REQ from p1 (sent at step 2); sends REJECT to p1
│             received: 0 → 1
│       … 6 steps left out; --trace FILE.txt writes them all
│   10  p1  retry; sends REQ to p0
│             phase: backed-off → waiting
└─ back to the state after step 2

Both want the section and neither enters.
The cycle is fair, since it neglects no obligatory action:
  taken: p0 abort (step 7), p1 retry [strong] (step 10)
  disabled at times: p0 yield (after step 4)
  disabled all along: p0 enter, p1 enter
`
	if diff := cmp.Diff(want, written(t, sample.Livelock(), text.Options{Heading: true, Limit: 2})); diff != "" {
		t.Error(diff)
	}
}

func TestTellsEverything(t *testing.T) {
	for name, lines := range map[string][]string{
		"faults": {
			"c → a: HELLO", "1 a request; sends REQ(stamp=1) to b and c", "3 network duplicates REQ(stamp=1) from a to c",
			"6 network loses OK from b to a (sent at step 5)", "7 c crashes", "8 c is down and misses REQ(stamp=1) from a",
			"9 c recovers", "10 c receives REQ(stamp=1) from a (copied at step 3)", "11 b give-up (timeout)", "b has heard enough",
			"Look at CANCEL from a to b", "The cut crosses a after step 1 and b after step 4, and has not reached c.",
		},
		"schedule": {"2 T2 read locks[x]: T1 → T2", "end locks: {} history: [r1, r2, w1, w2, c2]"},
		"no-steps": {"start idle The run stays in its last state for ever"},
		"awkward":  {`back to the state after step 16, up to "it's" \N \`, `two\nlines\x1b[31m`, "进程"},
	} {
		got := strings.Join(strings.Fields(written(t, sample.All()[name], text.Options{})), " ")
		for _, line := range lines {
			if !strings.Contains(got, line) {
				t.Errorf("%s lacks %q:\n%s", name, line, got)
			}
		}
	}
}

func TestOwnVariablesGoWithoutTheName(t *testing.T) {
	state := func(first, second, shared int) traces.State {
		entry := func(n int) traces.Value {
			return sample.Of(traces.Record, sample.Field("at", sample.Int(n)), sample.Field("turn", sample.Int(n)))
		}
		all := sample.Of(traces.Map, sample.Name("T1"), entry(first), sample.Name("T2"), entry(second))
		return traces.State{Value: sample.Of(traces.Record, sample.Field("all", all), sample.Field("turn", sample.Int(shared)))}
	}
	got := written(t, &traces.Trace{Initial: state(0, 0, 0), Steps: []traces.Step{{Process: "T1", State: state(1, 2, 3)}}}, text.Options{})
	for _, want := range []string{"all[T2]: at=0, turn=0\n", " at: 0 → 1; all[T1].turn: 0 → 1; all[T2].at: 0 → 2; all[T2].turn: 0 → 2; turn: 0 → 3"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestColorOnlyAddsColor(t *testing.T) {
	colors := regexp.MustCompile(`\x1b\[[0-9;]+m`)
	for name, trace := range sample.All() {
		plain, colored := written(t, trace, text.Options{}), written(t, trace, text.Options{Color: true})
		if strings.Contains(plain, "\x1b") || plain == colored || colors.ReplaceAllString(colored, "") != plain {
			t.Errorf("%s:\n%q\n%q", name, plain, colored)
		}
	}
}

func TestLongSentencesAreWrapped(t *testing.T) {
	sentence := strings.Repeat("every word stays ", 20) + "in order."
	trace := sample.Livelock()
	trace.Reason, trace.Steps[0].Note = sentence, sentence
	got := written(t, trace, text.Options{})
	for line := range strings.Lines(got) {
		if len([]rune(line)) > 101 {
			t.Errorf("too long: %s", line)
		}
	}
	if n := strings.Count(strings.Join(strings.Fields(got), " "), sentence); n != 2 {
		t.Errorf("the sentence is there %d times, want 2:\n%s", n, got)
	}
}
