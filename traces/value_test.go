package traces_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/traces"
	"mcheck/traces/internal/sample"
)

var name, number, of, field = sample.Name, sample.Int, sample.Of, sample.Field

func numbers(kind traces.Kind, ns ...int) traces.Value {
	v := of(kind)
	for _, n := range ns {
		v.Items = append(v.Items, number(n))
	}
	return v
}

func TestTextAndJSON(t *testing.T) {
	for _, c := range []struct {
		value      traces.Value
		text, json string
	}{
		{traces.Value{}, "none", "null"},
		{traces.Value{Kind: traces.Bool, Text: "true"}, "true", "true"},
		{number(-3), "-3", "-3"},
		{traces.Value{Kind: traces.Float, Text: "-Inf"}, "-Inf", `"-Inf"`},
		{traces.Value{Kind: traces.String, Text: "é\n\u202e"}, `"é\n\u202e"`, "\"é\\n\u202e\""},
		{name("a\x1b[0m"), `a\x1b[0m`, `"a\u001b[0m"`},
		{numbers(traces.List, 2, 1), "[2, 1]", "[2,1]"},
		{numbers(traces.Set), "{}", "[]"},
		{numbers(traces.Map, 1, 5, 2, 6), "{1: 5, 2: 6}", `{"1":5,"2":6}`},
		{of(traces.Map, number(1), number(5), name("1"), number(6)), "{1: 5, 1: 6}", `[[1,5],["1",6]]`},
		{of(traces.Map, numbers(traces.List, 1), name("x")), "{[1]: x}", `[[[1],"x"]]`},
		{of(traces.Record, field("b", number(1)), field("a", name("x"))), "(b=1, a=x)", `{"b":1,"a":"x"}`},
		{of(traces.Record, field("a", number(1)), field("a", number(2))), "(a=1, a=2)", `{"a":1,"a#2":2}`},
		{traces.Value{Kind: traces.Record, Text: "ping"}, "ping", `{"#type":"ping"}`},
	} {
		data, err := json.Marshal(c.value)
		if got := c.value.String(); err != nil || got != c.text || string(data) != c.json {
			t.Errorf("got %s and %s (%v), want %s and %s", got, data, err, c.text, c.json)
		}
	}
}

func ExampleValue_Label() {
	fmt.Println(of(traces.Record, field("Kind", name("REQ")), field("Stamp", number(3))).Label())
	fmt.Println(of(traces.Record, field("Kind", name("OK")), field("Stamp", number(0))).Label())
	fmt.Println(of(traces.Record, field("Kind", name("PUT")), field("Key", number(0)), field("ID", number(7))).Label())
	fmt.Println(of(traces.Record, field("to", name("p1")), field("amount", number(0))).Label())
	// Output:
	// REQ(stamp=3)
	// OK
	// PUT(key=0, ID=7)
	// (to=p1, amount=0)
}

func ExampleTrace_Labeler() {
	t := traces.Trace{Messages: []traces.Message{
		{Value: sample.Message("REQ", 0)}, {Value: sample.Message("REQ", 1)}, {Value: sample.Message("OK", 0)},
	}}
	label := t.Labeler()
	fmt.Println(label(t.Messages[0].Value), label(t.Messages[1].Value), label(t.Messages[2].Value))
	// Output: REQ(stamp=0) REQ(stamp=1) OK
}

func TestChanges(t *testing.T) {
	process := func(phase string, clock int) traces.Value {
		return field("p0", of(traces.Record, field("phase", name(phase)), field("same", number(1)), field("clock", number(clock))))
	}
	for _, c := range []struct {
		before, after traces.Value
		want          []string
	}{
		{name("a"), name("a"), nil},
		{name("a"), name("b"), []string{"a → b"}},
		{name("1"), traces.Value{Kind: traces.String, Text: "1"}, []string{`1 → "1"`}},
		{of(traces.Record, process("idle", 0)), of(traces.Record, process("busy", 1)), []string{"p0.phase: idle → busy", "p0.clock: 0 → 1"}},
		{of(traces.Record, field("a", number(1))), of(traces.Record, field("b", number(1))), []string{"(a=1) → (b=1)"}},
		{numbers(traces.List, 1, 2), numbers(traces.List, 1, 3), []string{"[1]: 2 → 3"}},
		{numbers(traces.List, 1, 2), numbers(traces.List, 2, 1), []string{"[1, 2] → [2, 1]"}},
		{numbers(traces.List, 1, 2, 3), numbers(traces.List, 1, 2, 3, 4), []string{"appends [4]"}},
		{name("r1 r2 w1"), name("r1 r2 w1 c1"), []string{"appends c1"}},
		{numbers(traces.Set), numbers(traces.Set, 1), []string{"{} → {1}"}},
		{numbers(traces.Set, 1, 2, 3), numbers(traces.Set, 2, 3, 4), []string{"gains {4}, loses {1}"}},
		{
			numbers(traces.Map, 2, 0, 3, 0, 10, 0), numbers(traces.Map, 1, 5, 3, 0, 10, 1),
			[]string{"[1]: (absent) → 5", "[2]: 0 → (absent)", "[10]: 0 → 1"},
		},
	} {
		var got []string
		for _, change := range traces.Changes(c.before, c.after) {
			got = append(got, change.String())
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%v to %v (-want +got):\n%s", c.before, c.after, diff)
		}
	}
}
