package cuts

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcheck/properties/causality"
)

// request returns the events of the sample log, without its header.
func request(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/request.log")
	if err != nil {
		t.Fatal(err)
	}
	return strings.SplitN(strings.ReplaceAll(string(data), "\r", ""), "\n", 3)[2]
}

func mustRead(tb testing.TB, text string, options Options) *Log {
	tb.Helper()
	log, err := Read([]File{{Text: text}}, options)
	if err != nil {
		tb.Fatal(err)
	}
	return log
}

func TestEveryLayoutGivesTheSameExecution(t *testing.T) {
	body := request(t)
	rewrite := func(template string) string {
		return regexp.MustCompile(`(?m)^(\S+) ({.*})\n(.*)$`).ReplaceAllString(body, template)
	}
	const oneLine = `\[(?<host>\w+)\] (?<event>.*) @ (?<clock>{.*})`
	const other = "q {\"q\":1}\nalone\n"
	for name, c := range map[string]struct {
		text    string
		options Options
		skipped int
	}{
		"header":                   {text: clockFirst + "\n\n" + body},
		"header of one line":       {text: clockFirst + "\n" + body},
		"header after blank lines": {text: "\n\n" + clockFirst + " \n\n" + body},
		"no header":                {text: body},
		"no final line break":      {text: strings.TrimSpace(body)},
		"one blank line first":     {text: "\n" + body},
		"two blank lines first":    {text: "\n\n" + body},
		"double spaced":            {text: strings.ReplaceAll(body, "\n", "\n\n")},
		"tabs and padding":         {text: rewrite("  $1\t$2 \n\t$3 ")},
		"noise":                    {text: "starting\n" + body + "done\n\nbye\n", skipped: 3},
		"blank header":             {text: "\n\n" + rewrite("$3\n$1 $2")},
		"text first":               {text: textFirst + "\n\n" + rewrite("$3\n$1 $2")},
		"text first, no header":    {text: rewrite("$3\n$1 $2")},
		"text first, noise":        {text: "\n\nbanner\n" + rewrite("$3\n$1 $2"), skipped: 1},
		"text first, blank header": {text: "\n\n" + rewrite("$3\n$1 $2") + "bye\n", skipped: 1},
		"timestamps, no header":    {text: rewrite("1700000000123456789 $1 $2\n$3")},
		"own pattern":              {text: oneLine + "\n\nnoise\n" + rewrite("[$1] $3 @ $2") + "noise", skipped: 2},
		"own pattern, one line":    {text: oneLine + "\n" + rewrite("[$1] $3 @ $2")},
		"pattern with many lines":  {text: "noise\n" + rewrite("$1\n\n$2 $3"), options: Options{Pattern: `(?P<host>p\d)\s+(?P<clock>{[^}]*}) (?P<event>.*)`}, skipped: 1},
		"option":                   {text: rewrite("[$1] $3 @ $2"), options: Options{Pattern: oneLine}},
		"option over header":       {text: clockFirst + "\n\n" + rewrite("[$1] $3 @ $2"), options: Options{Pattern: oneLine}},
		"escaped quotes":           {text: strings.ReplaceAll(body, `"`, `\"`)},
		"roomy JSON":               {text: strings.NewReplacer(`":`, `" : `, "}", `.0, "gh\u006fst":0 }`).Replace(body)},
		"one labelled execution":   {text: clockFirst + "\n=== (?<trace>.*) ===\n=== a ===\n" + body},
		"execution by label":       {text: clockFirst + "\n=== (?<trace>.*) ===\n=== a ===\n" + other + "=== b ===\n" + body, options: Options{Execution: "b"}},
		"execution by number":      {text: clockFirst + "\n-+\n" + body + "---\n" + other, options: Options{Execution: "1"}},
		"separator, blank pattern": {text: "\n=== (?<trace>.*) ===\n=== a ===\n" + rewrite("$3\n$1 $2")},
		"banners, no header":       {text: "=== a ===\n" + other + "=== b ===\n" + body, options: Options{Execution: "b"}},
		"banners, text first":      {text: "=== a ===\nalone\nq {\"q\":1}\n=== b ===\n" + rewrite("$3\n$1 $2"), options: Options{Execution: "2"}},
		"GoVector appends":         {text: " \n=== Execution #Mon  ===\n" + other + " \n=== Execution #Tue  ===\n" + body, options: Options{Execution: "2"}},
		"GoVector appends once":    {text: " \n=== Execution #Mon  ===\n" + body, skipped: 1},
		"GoVector appends, timed":  {text: "17 \n=== Execution #Mon  ===\n" + rewrite("18 $1 $2\n$3"), skipped: 2},
		"banners within one run":   {text: "=== p0 ===\n" + strings.Replace(body, "p1 {", "=== p1 ===\np1 {", 1), skipped: 2},
		"prefixed":                 {text: rewrite("12:00 [INFO] $1 $2\n$3")},
		"prefixed, text first":     {text: rewrite("$3\n[INFO] $1 $2")},
		"pattern inside lines":     {text: "noise\n" + rewrite(".[$1] $3 @ $2;") + "a [b] c @ {d}.\n", options: Options{Pattern: oneLine}, skipped: 2},
		"events in any order":      {text: strings.Join(slices.Concat(strings.SplitAfter(body, "\n")[6:], strings.SplitAfter(body, "\n")[:6]), "")},
	} {
		t.Run(name, func(t *testing.T) {
			log := mustRead(t, c.text, c.options)
			var got []string
			for _, m := range log.describe(log.Execution.Messages()) {
				got = append(got, m.Send.Text+" > "+m.Receive.Text)
			}
			want := []string{"send the reply > receive the reply", "send the request > receive the request"}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			counts, err := log.Execution.Count(t.Context(), causality.Limits{})
			if got := fmt.Sprint(log.Hosts, counts.Cuts, counts.Linearizations, err); got != "[p0 p1] 11 7 <nil>" {
				t.Errorf("got %s", got)
			}
			if log.skipped.count != c.skipped {
				t.Errorf("skipped %d lines, want %d", log.skipped.count, c.skipped)
			}
		})
	}
}

func TestFaultsNameTheirFile(t *testing.T) {
	a := File{"a.log", "a {\"a\":1}\nsend"}
	for text, want := range map[string]string{
		"\n\na {\"a\":1}\nagain": "b.log, line 3: the clock of a repeats 1, which it had on line 1 of a.log",
		"hello":                  "b.log, line 1: nothing from here on matches",
		"(?<host>.*)":            "b.log, line 1: the pattern has no group",
	} {
		if _, err := Read([]File{a, {"b.log", text}}, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAProcessMayHaveLoggedNothing(t *testing.T) {
	a := File{"a.log", "a {\"a\":1}\nsend"}
	for _, text := range []string{"", "\n \n", clockFirst + "\n\n"} {
		empty := File{"b.log", text}
		for _, files := range [][]File{{a, empty}, {empty, a}, {empty, a, empty}} {
			if log, err := Read(files, Options{}); err != nil || log.Report(nil).Events != 1 {
				t.Errorf("%q: got %v, want one event", files, err)
			}
		}
		if _, err := Read([]File{empty, empty}, Options{}); err == nil || !strings.Contains(err.Error(), "without any event") {
			t.Errorf("%q twice: got %v", text, err)
		}
	}
	_, err := Read([]File{{"a.log", "a {\"a\":1,\"b\":1}\nreceive"}, {"b.log", ""}}, Options{})
	if err == nil || !strings.Contains(err.Error(), "event 1 of b, which logs 0 events") {
		t.Errorf("an empty log whose event another has heard of: got %v", err)
	}
}

func TestTextThatLooksLikeAClockIsText(t *testing.T) {
	for _, text := range []string{
		"a {\"a\":1}\ngot {\"key\":1}\na {\"a\":2}\nb {\"b\":7}\n",
		"\n\ngot {\"key\":1}\na {\"a\":1}\nb {\"b\":7}\na {\"a\":2}\n",
		"a {\"a\":1}\n\na {\"a\":2}\n",
	} {
		if r := mustRead(t, text, Options{}).Report(nil); r.Events != 2 || len(r.Hosts) != 1 || r.SkippedLines != 0 {
			t.Errorf("%q: got %+v", text, r)
		}
	}
}

func TestALogOfClocksAloneHasAnEventALine(t *testing.T) {
	text := "a {\"a\":1}\na {\"a\":2}\nb {\"b\":1}\nb {\"a\":1,\"b\":2}\n"
	if r := mustRead(t, text, Options{}).Report(nil); r.Events != 4 || len(r.Hosts) != 2 || r.SkippedLines != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestBadLogsNameTheLine(t *testing.T) {
	events := func(clocks ...string) string { return strings.Join(clocks, "\ntext\n") + "\ntext\n" }
	for _, c := range []struct{ text, want string }{
		{events(`a {"a":1}`, `a {"a":3}`), "line 3: the clock of a skips from 1 to 3"},
		{clockFirst + "\n\n" + events(`a {"a":1}`, `a {"a":1}`), "line 5: the clock of a repeats 1, which it had on line 3"},
		{events(`a {"a":2}`), "line 1: the clock of a starts at 2"},
		{events(`a {"a":1}`, `a {"a":2`, `a {"a":3}`), "line 5: the clock of a skips from 1 to 3 (the pattern skipped 2 lines, starting with line 3)"},
		{events(`a {"a":1}`, `b {"a":2,"b":1}`), "line 3: the clock refers to event 2 of a, which logs 1 event"},
		{events(`a {"a":1,"z":1}`), "line 1: the clock refers to event 1 of z, which logs 0 events"},
		{events(`a {"a":1}`, `b {"a":1}`), `line 3: the clock needs an entry of at least 1 for its own host, "b"`},
		{events(`a {"a":0}`), "line 1: the clock needs an entry"},
		{events(`a {"a":1,"a":2}`), "line 1: the clock has two entries for a"},
		{events(`a {"a":1,"b":0,"b":2}`), "line 1: the clock has two entries for b"},
		{events(`a {"a":1,"b":-1}`), "line 1: the clock's entry for b must be a whole number"},
		{events(`a {"a":1.5}`), "line 1: the clock's entry for a must be a whole number"},
		{events(`a {"a":4294967297}`), "line 1: the clock's entry for a must be a whole number"},
		{events(`a {"a":[1]}`), "line 1: the clock's entry for a must be a whole number"},
		{events(`a {a:1}`), "line 1: the clock must be a JSON object"},
		{events(`a {"a":1,"b":1}`, `b {"a":1,"b":1}`), "line 1: causal cycle"},
		{events(`a {"a":1,"b":1,"c":1}`, `b {"a":1,"b":1,"c":1}`, `c {"a":1,"b":1,"c":1}`), "line 1: causal cycle"},
		{events(`a {"a":1,"b":2}`, `a {"a":2}`, `b {"a":2,"b":1}`, `b {"b":2}`), "event 1 of a (line 1) knows of event 2 of b (line 7); event 1 of b (line 5) knows of event 2 of a (line 3)"},
		{"hello\nworld\n", "line 1: nothing from here on matches"},
		{"", "line 1: the log ends without any event"},
		{clockFirst + "\n\n", "line 2: the log ends without any event"},
		{`(?<host>\d) (?<clock>{.*}) (?<event>.*)` + "\n\n" + events(`a {"a":1}`), "line 3: nothing from here on matches the pattern"},
		{`(?<host>\S*) (?<event>.*)` + "\n\n", "line 1: the pattern has no group (?<clock>...)"},
		{`(?<host>\S* (?<clock>{.*})` + "\n\n", "line 1: error parsing regexp: missing closing )"},
		{`(?<host>\S*)(?= )` + "\n\n", "line 1: patterns cannot look ahead or behind"},
		{clockFirst + "\n(\n", "line 2: the separator of executions"},
		{clockFirst + "\n---\n" + events(`a {"a":1}`) + "---\n" + events(`a {"a":1}`), "line 5: a second execution starts here"},
		{"=== a ===\n" + events(`a {"a":1}`) + "=== b ===\n" + events(`b {"b":1}`), "line 4: a second execution starts here"},
		{events("\x1b[2J {\"\\u001b[2J\":2}"), `the clock of \x1b[2J starts`},
	} {
		if _, err := Read([]File{{Text: c.text}}, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

// simulate logs a random run with real vector clocks, and returns each host's stamps.
func simulate(r *rand.Rand, hosts, events int) (text string, stamps [][]causality.Vector) {
	var b strings.Builder
	stamps = make([][]causality.Vector, hosts)
	inbox := make([][]causality.Vector, hosts)
	for i := range events {
		p, clock := i, make(causality.Vector, hosts)
		if i >= hosts {
			p = r.IntN(hosts)
			copy(clock, stamps[p][len(stamps[p])-1])
		}
		for len(inbox[p]) > 0 && r.IntN(3) > 0 {
			k := r.IntN(len(inbox[p]))
			clock, inbox[p] = clock.Merge(inbox[p][k]), slices.Delete(inbox[p], k, k+1)
		}
		clock[p]++
		to := r.IntN(hosts)
		stamps[p], inbox[to] = append(stamps[p], clock), append(inbox[to], clock)
		var entries []string
		for q, n := range clock {
			entries = append(entries, fmt.Sprintf(`"p%d":%d`, q, n))
		}
		fmt.Fprintf(&b, "p%d {%s}\nevent %d of the run\n", p, strings.Join(entries, ", "), i)
	}
	return b.String(), stamps
}

func TestInferredMessagesReproduceTheClocks(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		text, stamps := simulate(r, 1+r.IntN(12), 12+r.IntN(60))
		log := mustRead(t, text, Options{})
		for p := range stamps {
			for i, want := range stamps[p] {
				if got := log.Execution.Vector(causality.Event{Process: p, Number: i + 1}); !slices.Equal(got, want) {
					t.Fatalf("seed %d: stamp %v, want %v", seed, got, want)
				}
			}
		}
		if log.backwards.count > 0 {
			t.Fatalf("seed %d: a correct clock is said to go down", seed)
		}
	}
}

func TestHearsayIsNoMessage(t *testing.T) {
	log := mustRead(t, "a {\"a\":1}\n\nb {\"a\":1,\"b\":1}\n\nc {\"a\":1,\"b\":1,\"c\":1}\n\nc {\"c\":2}\n", Options{})
	if got := fmt.Sprint(log.Execution.Messages()); got != "[p0#1 → p1#1 p1#1 → p2#1]" {
		t.Errorf("messages %s", got)
	}
	if want := (lineTally{count: 1, first: 7}); log.backwards != want {
		t.Errorf("clocks that go down: %+v, want %+v", log.backwards, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clockFirst + "\n-\na {\"a\":1}\nx\nb {\"a\":1,\"b\":1}\ny\n-\n")
	f.Add("(?<host>a)?(?<clock>{.*})?\\s*(?<event>x*)\n\na{\"a\":1}\n")
	f.Add("=== a ===\n. a {\"a\":1}\nx\n=== b ===\nb {\"b\":1}\ny\n")
	f.Add("(?<host>a) (?<clock>{.*?})(?<event>\n?)\n\n.a {\"a\":1}a {\"a\":2}\n.")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Read([]File{{Text: text}}, Options{}); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("no line number in %q", err)
		}
	})
}

func BenchmarkRead100000Events(b *testing.B) {
	text, _ := simulate(rand.New(rand.NewPCG(1, 1)), 8, 100_000)
	for name, pattern := range map[string]string{
		"usual":     "",
		"pattern":   `(?<host>\w+) (?<clock>{.*})\n(?<event>.*)`,
		"unbounded": `(?<host>\w+)\s+(?<clock>{.*})\n(?<event>.*)`,
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustRead(b, text, Options{Pattern: pattern})
			}
		})
	}
}
