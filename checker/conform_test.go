package checker_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/models/exclusion"
	"mcheck/properties"
)

func ExampleInstance_Conform() {
	in, _ := exclusion.Attempt3.Configure(nil)
	r, _ := in.Conform(context.Background(), checker.ConformOptions{}, checker.Log{Name: "run.log", Text: strings.NewReader(`
		{"process": "p1", "action": "request"}
		{"process": "p0", "action": "receive", "from": "p1", "message": "REQ"}
		{"process": "p1", "action": "enter"}`)})
	fmt.Println(r.Conforms, r.Explained, r.Mismatch.Stuck[0].Place)
	// Output: false 2 run.log:4
}

func logsOf(texts ...string) (logs []checker.Log) {
	for i, text := range texts {
		logs = append(logs, checker.Log{Name: string(rune('a' + i)), Text: strings.NewReader(text)})
	}
	return logs
}

// conformance tells what comes of some logs, which are named a, b and so on.
func conformance(t testing.TB, in *checker.Instance, o checker.ConformOptions, texts ...string) string {
	r, err := in.Conform(t.Context(), o, logsOf(texts...)...)
	switch {
	case err != nil:
		return err.Error()
	case r.Limit != "":
		return "unknown: " + r.Limit
	case !r.Conforms:
		return "fails at " + r.Mismatch.Stuck[0].String()
	}
	verdict := "conforms"
	for _, i := range r.Invariants {
		if i.Violated {
			verdict += fmt.Sprintf(", violates %s by %s", i.Name, i.Place)
		}
	}
	return verdict
}

type (
	edge struct {
		action   string
		from, to int
	}
	// logged is an event whose state is -1 if the log does not give it.
	logged struct {
		action string
		state  int
	}
)

// mostExplained tries every interleaving, with no memory but of the hidden steps in a row.
func mostExplained(edges []edge, hidden string, state int, logs [][]logged, passed []int) (most int) {
	for _, e := range edges {
		if e.from != state {
			continue
		}
		if e.action == hidden && !slices.Contains(passed, e.to) {
			most = max(most, mostExplained(edges, hidden, e.to, logs, append(slices.Clip(passed), state)))
		}
		for i, log := range logs {
			if len(log) > 0 && log[0].action == e.action && (log[0].state < 0 || log[0].state == e.to) {
				rest := slices.Clone(logs)
				rest[i] = log[1:]
				most = max(most, 1+mostExplained(edges, hidden, e.to, rest, nil))
			}
		}
	}
	return most
}

func TestConformAgreesWithTryingEveryInterleaving(t *testing.T) {
	dice, verdicts := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for range 300 {
		var edges []edge
		var actions []string
		for _, action := range []string{"a", "b", "c"} {
			text := action
			for range 3 {
				e := edge{action, dice.IntN(4), dice.IntN(4)}
				edges, text = append(edges, e), text+fmt.Sprintf(" %d>%d", e.from, e.to)
			}
			actions = append(actions, text)
		}
		logs, events := make([][]logged, 1+dice.IntN(3)), 0
		texts := make([]string, len(logs))
		for i := range logs {
			for range 1 + dice.IntN(5-len(logs)) {
				e, state := logged{edges[dice.IntN(len(edges))].action, -1}, "null"
				if dice.IntN(4) == 0 {
					e.state = dice.IntN(4)
					state = fmt.Sprint(e.state)
				}
				logs[i], events = append(logs[i], e), events+1
				texts[i] += fmt.Sprintf(`{"action": %q, "state": %s}`+"\n", e.action, state)
			}
		}
		hidden := []string{"", "c"}[dice.IntN(2)]
		r, err := instance(t, just(drawn(actions...))).Conform(t.Context(), checker.ConformOptions{Hidden: strings.Fields(hidden)}, logsOf(texts...)...)
		most := mostExplained(edges, hidden, 0, logs, nil)
		if err != nil || r.Limit != "" || r.Explained != most || r.Conforms != (most == events) {
			t.Fatalf("%q hiding %q explains %d events of %q, but: %+v %v", actions, hidden, most, texts, r, err)
		}
		verdicts[r.Conforms]++
	}
	want(t, min(verdicts[true], verdicts[false]) > 50, true)
}

type (
	ping      struct{ N, Round int }
	pong      struct{ N int }
	inventory struct {
		Name   string
		Big    int64
		Ratio  float64
		None   []int
		List   []ping
		Owners checker.Set
		Stock  map[string]int
		Pairs  map[ping]bool
		Pings  map[ping]struct{}
		Each   checker.PerID[int]
		Any    any
	}
)

func TestAStateMayLeaveOutFieldsButNotMembers(t *testing.T) {
	sys := checker.New(inventory{
		Name: "x", Big: 1<<53 + 1, Ratio: 0.5, List: []ping{{1, 2}, {3, 4}}, Owners: checker.SetOf(0, 1),
		Stock: map[string]int{"a": 1, "b": 2}, Pairs: map[ping]bool{{1, 2}: true}, Pings: map[ping]struct{}{{1, 1}: {}, {1, 2}: {}},
		Each: checker.PerID[int]{5, 6}, Any: pong{7},
	})
	sys.NameIDs("p0", "p1")
	sys.Action("look", checker.Optional, nil, nil)
	in := instance(t, just(sys))
	for verdict, states := range map[string][]string{
		"conforms": {
			``, `"Name": "x"`, `"name": "x"`, `"Big": 9007199254740993`, `"Big": "9007199254740993"`, `"Ratio": 5e-1`, `"None": null`, `"None": []`,
			`"List": [{"N": 1.0}, {}]`, `"Owners": ["p1", "p0"]`, `"Stock": {"b": 2, "a": 1}`, `"Pairs": [[{"Round": 2}, true]]`,
			`"Pings": [{"N": 1}, {"Round": 1}]`, `"Each": {"p1": 6}`, `"Each": {"P1": 6}`, `"Any": "pong"`, `"Any": {"N": 7}`, `"Any": {"#type": "pong"}`,
		},
		"fails at a:1": {
			`"Name": "X"`, `"Name": null`, `"Name": {}`, `"Big": 9007199254740992`, `"Ratio": 1e999`, `"None": [0]`,
			`"List": [{"N": 1}]`, `"List": [{"N": 3}, {"N": 1}]`, `"List": null`, `"Owners": ["p0"]`, `"Owners": ["p0", "p0"]`,
			`"Stock": {"a": 1}`, `"Stock": {}`, `"Stock": {"a": 1, "c": 2}`, `"Pairs": [[{}, false]]`, `"Pairs": {}`,
			`"Pings": [{"Round": 1}, {"Round": 1}]`, `"Each": {"p1": 5}`, `"Any": "ping"`, `"Any": {"Round": 7}`, `"Any": {"#type": "ping"}`,
		},
		`a:1: in state, unknown field "Namy"; did you mean "Name"?`:         {`"Big": 0, "Namy": "x"`},
		`a:1: in state.Any, unknown field "Rond"; did you mean "Round"?`:    {`"Any": {"Rond": 7}`, `"Any": {"Pairs": 1, "Rond": 7}`},
		`a:1: in state.Each, unknown process "nobody"; choose from p0, p1`:  {`"Each": {"nobody": 5}`},
		`a:1: in state.List.1, unknown field "Rond"; did you mean "Round"?`: {`"List": [{}, {"Rond": 4}]`},
	} {
		for _, state := range states {
			if got := conformance(t, in, checker.ConformOptions{}, `{"action": "look", "state": {`+state+`}}`); got != verdict {
				t.Errorf("%s: got %s, want %s", state, got, verdict)
			}
		}
	}
}

func TestAFieldMayBeOfAnotherTypeInAnInterface(t *testing.T) {
	type (
		first  struct{ Body pong }
		second struct{ Body ping }
		third  struct{ Late int }
	)
	sys := checker.New(inventory{})
	sys.ActionWith("pick", checker.Optional, nil, func(s *inventory, step *checker.Step) {
		s.Any = []any{first{}, second{}}[step.Choose(2)]
	})
	sys.Action("later", checker.Optional, func(s *inventory) bool { return s.Any == second{} }, func(s *inventory) { s.Any = third{} })
	for value, verdict := range map[string]string{
		`{"Body": {"Round": 0}}`: "conforms",
		`{"Late": 0}`:            "fails at a:1",
		`{"Body": {"Rond": 0}}`:  `a:1: in state.Any.Body, unknown field "Rond"; did you mean "Round"?`,
	} {
		want(t, conformance(t, instance(t, just(sys)), checker.ConformOptions{}, `{"action": "pick", "state": {"Any": `+value+`}}`), verdict)
	}
}

func TestAMistakeInALogHasItsLine(t *testing.T) {
	in := instance(t, adder)
	const send = `{"process": "p0", "action": "send"}` + "\n"
	for text, says := range map[string]string{
		"":                                   "a:1: the log is empty",
		"\n \n":                              "a:1: the log is empty",
		`{"msg": "hi"}`:                      "a:1: the log ends with no event",
		send + "\nstarting up":               "a:3: this is not a JSON object",
		send + `{"action": "send"`:           "a:2: this is not JSON",
		send + `{} {}`:                       "a:2: this is not JSON",
		`{"action": 3}`:                      `a:1: "action" must be a name in quotes, not 3`,
		`{"action": "send"}`:                 `a:1: "process" is missing`,
		`{"process":"p0","action":"sedn"}`:   `a:1: unknown action "sedn"; did you mean "send"?`,
		`{"process":"p9","action":"send"}`:   `a:1: unknown process "p9"`,
		`{"process":"p0","action":"lose"}`:   `a:1: "lose" is a step of no process`,
		`{"action":"lose","from":"nowhere"}`: `a:1: unknown process "nowhere"`,
		`{"process":"p0","action":"send","message":1}`:                   `a:1: "send" acts on no message`,
		send + send + send + `{"action":"lose","state":{"p7":0}}`:        `a:4: in state, unknown field "p7"`,
		`{"action":"lose","state":` + strings.Repeat("[", 100_000) + `}`: "exceeded max depth",
	} {
		_, err := in.Conform(t.Context(), checker.ConformOptions{}, logsOf(text)...)
		wantText(t, err, says)
		_, isLogError := errors.AsType[*checker.LogError](err)
		want(t, isLogError, true)
	}
	want(t, conformance(t, in, checker.ConformOptions{}, "", send, "\n"), "conforms")
	want(t, conformance(t, in, checker.ConformOptions{}, "", `{"process": "p1", "action": "receive"}`), "fails at b:1")
	want(t, conformance(t, in, checker.ConformOptions{}, "", "\n"), "a:1: the log is empty")
	want(t, conformance(t, in, checker.ConformOptions{}, send, `{"event": "receive"}`), `b:1: the log ends with no event: it has 1 line, and none with an "action"`)
	want(t, conformance(t, in, checker.ConformOptions{Hidden: []string{"sned"}}, send), `cannot hide an unknown action "sned"; did you mean "send"?`)

	r, err := in.Conform(t.Context(), checker.ConformOptions{}, logsOf("\ufeff"+`{"process": 7}`+"\r\n\r\n"+`{"Process": "P0", "Action": "Send", "time": 1}`+"\r\n")...)
	want(t, err, nil)
	want(t, fmt.Sprint(r.Conforms, r.Events, r.Skipped), "true 1 1")
}

func TestHiddenStepsAndFaultsAreNeverAssumed(t *testing.T) {
	in, err := checker.Model{Name: "adder", Build: adder}.Configure(map[string]string{"losses": "1", "crashes": "1"})
	want(t, err, nil)
	const send, second = `{"process": "p0", "action": "send"}` + "\n", `{"process": "p1", "action": "receive", "message": 2}`
	hiding := func(names ...string) checker.ConformOptions { return checker.ConformOptions{Hidden: names} }
	want(t, conformance(t, in, hiding(), send+send, second), "fails at b:1")
	want(t, conformance(t, in, hiding("lose"), send+send, second), "conforms")
	want(t, conformance(t, in, hiding("p0 receive"), send+send, second), "fails at b:1")
	want(t, conformance(t, in, hiding("p1 receive", "send"), second), "conforms")
	want(t, conformance(t, in, hiding(), send+`{"process": "p1", "action": "crash"}`+"\n"+`{"process": "p1", "action": "receive"}`), "fails at a:3")
}

func TestALimitLeavesConformanceUnknown(t *testing.T) {
	sys := checker.New(0)
	sys.Action("tick", checker.Optional, nil, func(n *int) { *n++ })
	sys.Action("ring", checker.Optional, is(1500), nil)
	in, ring := instance(t, just(sys)), `{"action": "ring"}`
	o := checker.ConformOptions{Hidden: []string{"tick"}}
	want(t, conformance(t, in, o, ring), "unknown: the search reached its limit of 1,000 hidden steps in a row (--max-hidden)")
	o.MaxHidden = 1500
	want(t, conformance(t, in, o, ring), "conforms")
	o.MaxStates = 100
	want(t, conformance(t, in, o, ring), "unknown: the search reached its limit of 100 states (--max-states)")

	over, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	r, err := in.Conform(over, o, logsOf(ring)...)
	want(t, fmt.Sprint(r.Conforms, r.Limit, err), "falsetime ran out (--timeout)<nil>")
}

func TestInvariantsAreJudgedOnARunThatKeepsThemIfThereIsOne(t *testing.T) {
	for _, a := range []string{"a 0>1 0>2", "a 0>2 0>1"} {
		sys := drawn(a, "b 1>3 2>3", "c 1>3")
		sys.Require(properties.Invariant("not-one", func(s *int) bool { return *s != 1 }))
		in := instance(t, just(sys))
		want(t, conformance(t, in, checker.ConformOptions{}, `{"action": "a"}`, `{"action": "b"}`), "conforms")
		want(t, conformance(t, in, checker.ConformOptions{}, `{"action": "a"}`, `{"action": "c"}`), "conforms, violates not-one by a:1")
	}
}

// A program's clocks grow, while the model's are renamed.
func TestALogMayHaveTheProgramsOwnTimes(t *testing.T) {
	sys := checker.New(checker.Time(1))
	sys.Action("tick", checker.Optional, nil, func(now *checker.Time) { *now++ })
	sys.ShiftTimes()
	in := instance(t, just(sys))
	ticks := func(times ...int) (text string) {
		for _, now := range times {
			text += fmt.Sprintf(`{"action": "tick", "state": %d}`+"\n", now)
		}
		return text
	}
	want(t, conformance(t, in, checker.ConformOptions{}, ticks(2, 3, 4)), "conforms")
	want(t, conformance(t, in, checker.ConformOptions{}, ticks(1, 1, 1)), "conforms")
	want(t, conformance(t, in, checker.ConformOptions{}, ticks(2, 3, 5)), "fails at a:3")
	want(t, conformance(t, in, checker.ConformOptions{}, ticks(2, 1)), "fails at a:2")

	// Where no time is in question, the renamed states are enough, and there are few of them.
	in, _ = exclusion.RicartAgrawala.Configure(map[string]string{"n": "2", "rounds": "0"})
	all := checker.ConformOptions{Hidden: []string{"request", "receive", "enter", "exit"}}
	want(t, conformance(t, in, all, `{"process": "p0", "action": "enter", "state": {"p0": {"Phase": "idle"}}}`), "fails at a:1")
}

// randomLogs returns a random run as one log, or as one for each process.
func randomLogs(t testing.TB, in *checker.Instance, events int, split bool) (texts []string) {
	initial, _ := checker.Start[process.World](in)
	c, dice, logs := initial[0], rand.New(rand.NewPCG(1, 2)), make([]bytes.Buffer, len(in.Processes()))
	for range events {
		next, err := c.Next()
		if len(next) == 0 {
			t.Fatal("the run ends", err)
		}
		c = next[dice.IntN(len(next))]
		e, log := c.Event(), &logs[0]
		if split {
			log = &logs[slices.Index(in.Processes(), e.Process)]
		}
		fmt.Fprintf(log, `{"time":"2026-01-01T12:00:00Z","level":"INFO","process":%q,"action":%q`, e.Process, e.Action)
		if kind, _, _ := strings.Cut(e.Message, "("); kind != "" {
			fmt.Fprintf(log, `,"from":%q,"message":%q`, e.From, kind)
		}
		log.WriteString("}\n")
	}
	for _, log := range logs {
		if log.Len() > 0 {
			texts = append(texts, log.String())
		}
	}
	return texts
}

func TestKnownStepsTakeAStateOrTwoForEachEvent(t *testing.T) {
	in, _ := exclusion.RicartAgrawala.Configure(map[string]string{"n": "3", "rounds": "0"})
	const events = 1000
	want(t, conformance(t, in, checker.ConformOptions{MaxStates: events + 1}, randomLogs(t, in, events, false)...), "conforms")
	want(t, conformance(t, in, checker.ConformOptions{MaxStates: 3 * events}, randomLogs(t, in, events, true)...), "conforms")
}

// The time for an event should be the same for a short log as for a long one.
func BenchmarkConform(b *testing.B) {
	in, _ := exclusion.RicartAgrawala.Configure(map[string]string{"n": "3", "rounds": "0"})
	for _, files := range []int{1, 3} {
		for _, events := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("files=%d/events=%d", files, events), func(b *testing.B) {
				texts := randomLogs(b, in, events, files > 1)
				for b.Loop() {
					want(b, conformance(b, in, checker.ConformOptions{}, texts...), "conforms")
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*events), "ns/event")
			})
		}
	}
}
