package sample

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"mcheck/traces"
)

// All returns a trace of each sort, by name.
func All() map[string]*traces.Trace {
	return map[string]*traces.Trace{
		"livelock": Livelock(), "faults": Faults(), "schedule": Schedule(), "awkward": Awkward(),
		"awkward-table": AwkwardTable(), "random": Random(1, 4, 60), "crowded": Crowded(),
		"no-steps": {Model: "graph", Outcome: traces.Witness, Property: "idle", Initial: traces.State{Value: Name("idle")}, Loop: new(0)},
	}
}

// Livelock has two processes that reject each other in steps 3 to 10, for ever.
func Livelock() *traces.Trace {
	r := newRun("retry", "p0", "p1")
	ask := func(action string) {
		r.act(traces.Action, 0, action, "waiting").send(0, 1, Message("REQ", 0))
		r.act(traces.Action, 1, action, "waiting").send(1, 0, Message("REQ", 0))
	}
	ask("request")
	r.handle(traces.Delivery, 1).send(0, 1, Message("REJECT", 0)).handle(traces.Delivery, 0).send(1, 0, Message("REJECT", 0))
	r.handle(traces.Delivery, 3).handle(traces.Delivery, 2)
	r.act(traces.Action, 0, "abort", "backed-off").act(traces.Action, 1, "abort", "backed-off")
	ask("retry")
	r.Settings = []traces.Setting{{Name: "n", Value: "2"}, {Name: "network", Value: "fifo"}}
	r.Property, r.Kind, r.Reason, r.Loop = "no-livelock", "liveness", "Both want the section and neither enters", new(2)
	r.Fairness = []traces.Obligation{
		{Name: "p0 abort", Taken: 7}, {Name: "p1 retry", Strong: true, Taken: 10}, {Name: "p0 yield", Disabled: 4},
		{Name: "p0 enter", Disabled: -1}, {Name: "p1 enter", Disabled: -1},
	}
	return &r.Trace
}

// Faults has every kind of step, an overtaken message, one to its own sender, and a cut.
func Faults() *traces.Trace {
	r := newRun("faults", "a", "b", "c").send(2, 0, Message("HELLO", 0))
	r.act(traces.Action, 0, "request", "waiting").send(0, 1, Message("REQ", 1)).send(0, 2, Message("REQ", 1))
	r.act(traces.Action, 0, "cancel", "idle").send(0, 1, Message("CANCEL", 0))
	r.handle(traces.Duplication, 2).handle(traces.Delivery, 3).handle(traces.Delivery, 1).send(1, 0, Message("OK", 0))
	r.handle(traces.Loss, 5).act(traces.Crash, 2, "crash", "idle").handle(traces.Drop, 2)
	r.act(traces.Recovery, 2, "recover", "idle").handle(traces.Delivery, 4)
	r.act(traces.Timeout, 1, "give-up", "waiting").send(1, 1, Message("REQ", 0)).handle(traces.Delivery, 6)
	r.handle(traces.Delivery, 0).act(traces.Action, 1, "enter", "critical").send(1, 2, Message("BYE", 0))
	r.Steps[13].Note, r.Steps[13].Choices = "b has heard enough", []int{1, 0}
	r.Property, r.Kind, r.Reason = "consistent-cut", "invariant", "A message crosses the cut backwards."
	r.Cut, r.Marked = []int{1, 4, -1}, []int{3}
	return &r.Trace
}

// Schedule is a run of a model without processes.
func Schedule() *traces.Trace {
	var history []traces.Value
	state := func(owner string) traces.State {
		locks := Of(traces.Map)
		if owner != "" {
			locks = Of(traces.Map, Name("x"), Name(owner))
		}
		return traces.State{Value: Of(traces.Record, Field("locks", locks), Field("history", Of(traces.List, slices.Clip(history)...)))}
	}
	t := &traces.Trace{
		Model: "locking", Outcome: traces.Counterexample, Property: "serializable", Kind: "invariant",
		Reason: "T1 and T2 each come before the other.", Initial: state(""),
	}
	for _, line := range []string{"T1 read T1", "T2 read T2", "T1 write T1", "T2 write T2", "T2 commit "} {
		parts := strings.Split(line, " ")
		history = append(history, Name(parts[1][:1]+parts[0][1:]))
		t.Steps = append(t.Steps, traces.Step{Kind: traces.Action, Process: parts[0], Action: parts[1], Message: -1, State: state(parts[2])})
	}
	return t
}

// Crowded has seven processes and thirty steps, with long names throughout.
func Crowded() *traces.Trace {
	var names []string
	for p := range 7 {
		names = append(names, "storage-replica"+strconv.Itoa(p))
	}
	transfer := func(n int) traces.Value {
		return Of(traces.Record, Field("Kind", Name("transferOwnership")), Field("SequenceNumber", Int(n)),
			Field("PreviousOwner", traces.Value{Kind: traces.String, Text: "amsterdam"}), Field("ConfigurationEpoch", Int(7)))
	}
	r := newRun("lease-transfer", names...)
	r.act(traces.Action, 0, "begin-reconfiguration", "reconfiguring").send(0, 3, transfer(1))
	for n := 1; n < 30; n++ {
		r.handle(traces.Delivery, n-1).send(3*n%7, 3*(n+1)%7, transfer(n+1))
		r.Visible = append(r.Visible, n+1)
	}
	r.Property, r.Kind, r.Causes = "sequence-numbers-stay-bounded", "invariant", r.Past(30)
	r.Reason = "After step 30, the invariant sequence-numbers-stay-bounded is false."
	return &r.Trace
}

// AwkwardTexts means something to one format or another.
var AwkwardTexts = []string{
	"</script><b>x</b>", "a&b &beta;", "50%_#35;", `"it's" \N \`, "two\nlines\x1b[31m", "进程 Жук é λ", "end", "wrap: %%{init}%%",
	"$x^2$ ~{[|]}", "]]> <!-- `$$a$$`",
}

// Awkward has each of AwkwardTexts as an action, a message and a phase, and some
// of them everywhere else that text can be.
func Awkward() *traces.Trace {
	all := strings.Join(AwkwardTexts, " ")
	r := newRun(AwkwardTexts[0], AwkwardTexts[0], AwkwardTexts[4], AwkwardTexts[5], AwkwardTexts[6])
	for i, text := range AwkwardTexts {
		from, to := i%4, (i+1)%4
		r.act(traces.Action, from, text, text).send(from, to, Message(text, 0)).handle(traces.Delivery, i)
	}
	r.Steps[0].Note, r.Property, r.Reason, r.Renaming, r.Loop = all, AwkwardTexts[2], all, AwkwardTexts[3], new(16)
	r.Settings = []traces.Setting{{Name: AwkwardTexts[1], Value: AwkwardTexts[9]}}
	r.Fairness = []traces.Obligation{{Name: AwkwardTexts[0], Taken: 17}}
	return &r.Trace
}

// AwkwardTable has no processes, and a value of every kind.
func AwkwardTable() *traces.Trace {
	t := &traces.Trace{Model: "values", Outcome: traces.Failure, Initial: traces.State{Value: Name("start")}}
	for i, text := range AwkwardTexts {
		quoted := traces.Value{Kind: traces.String, Text: text}
		t.Steps = append(t.Steps, traces.Step{Kind: traces.Action, Action: text, Message: -1, State: traces.State{Value: Of(traces.Record,
			Field(text, quoted), Field("#type", traces.Value{}), Field("twice", Int(-i)), Field("twice", traces.Value{Kind: traces.Float, Text: "NaN"}),
			Field("big", traces.Value{Kind: traces.Int, Text: "18446744073709551615"}), Field("bytes", traces.Value{Kind: traces.String, Text: "\xff\x00"}),
			Field("mixed", Of(traces.List, traces.Value{Kind: traces.Bool, Text: "true"}, traces.Value{Kind: traces.Float, Text: "1e+21"}, Of(traces.Set, quoted))),
			Field("numbered", Of(traces.Map, Int(2), quoted, Int(10), traces.Value{Kind: traces.Record, Text: "ping"})),
			Field("paired", Of(traces.Map, Of(traces.List, Int(i)), Name(text))),
		)}})
	}
	return t
}

// Random returns a run with every kind of step, decided by a seed.
func Random(seed uint64, processes, steps int) *traces.Trace {
	rng := rand.New(rand.NewPCG(seed, 0))
	var names []string
	for p := range processes {
		names = append(names, "p"+strconv.Itoa(p))
	}
	r := newRun("random", names...)
	for len(r.Steps) < steps {
		r.randomStep(rng)
	}
	r.Property = "anything"
	if seed%2 == 0 {
		r.Loop = new(rng.IntN(steps + 1))
	}
	return &r.Trace
}

func (r *run) randomStep(rng *rand.Rand) {
	pick := func(texts ...string) string { return texts[rng.IntN(len(texts))] }
	p, roll := rng.IntN(len(r.Processes)), rng.IntN(40)
	switch {
	case rng.IntN(8) < len(r.pending):
		i, kind := r.pending[rng.IntN(len(r.pending))], traces.Delivery
		if roll < 4 {
			kind = [...]traces.StepKind{traces.Loss, traces.Duplication}[roll%2]
		} else if slices.Contains(r.down, r.Messages[i].To) {
			kind = traces.Drop
		}
		r.handle(kind, i)
	case slices.Contains(r.down, p):
		r.act(traces.Recovery, p, "recover", "idle")
	case roll == 0:
		r.act(traces.Crash, p, "crash", "idle")
	default:
		r.act(traces.Action, p, pick("request", "enter", "start-election"), pick("idle", "waiting", "critical"))
		for range rng.IntN(3) {
			r.send(p, rng.IntN(len(r.Processes)), Message(pick("OK", "REQUEST", "COORDINATOR"), rng.IntN(2)))
		}
	}
}
