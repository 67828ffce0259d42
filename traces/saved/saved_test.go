package saved_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"mcheck/traces"
	"mcheck/traces/format"
	"mcheck/traces/internal/sample"
	"mcheck/traces/saved"
)

func checkRead(t rapid.TB, data []byte, want *traces.Trace) {
	t.Helper()
	got, err := saved.Read(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Transformer("fields", func(v traces.Value) plainValue { return plainValue(v) })); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// plainValue has no Equal method, so that go-cmp looks at every field.
type plainValue traces.Value

func TestRoundTrip(t *testing.T) {
	for _, trace := range sample.All() {
		checkRead(t, sample.Written(t, saved.Write, trace), trace)
	}
}

func TestAnyValueComesBack(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "a", "1", "a#2", "#type", "#value", "channels", "NaN", "é\"\n"})
	var value *rapid.Generator[traces.Value]
	value = rapid.Custom(func(t *rapid.T) traces.Value {
		v := traces.Value{Kind: traces.Kind(rapid.IntRange(0, int(traces.Record)).Draw(t, "kind"))}
		switch v.Kind {
		case traces.None:
		case traces.Bool:
			v.Text = strconv.FormatBool(rapid.Bool().Draw(t, "bool"))
		case traces.Int:
			v.Text = strconv.Itoa(rapid.Int().Draw(t, "int"))
		case traces.Float:
			v.Text = rapid.SampledFrom([]string{"1", "-0", "2.5", "1e-07", "+Inf"}).Draw(t, "float")
		case traces.String, traces.Name:
			v.Text = text.Draw(t, "text") + rapid.SampledFrom([]string{"", "", "\xff", "\xfe"}).Draw(t, "byte")
		case traces.Map:
			v.Items = rapid.SliceOfN(value, 0, 4).Draw(t, "entries")
			v.Items = v.Items[:len(v.Items)&^1]
		default:
			v.Items = rapid.SliceOfN(value, 0, 3).Draw(t, "items")
		}
		if v.Kind == traces.Record {
			v.Text = text.Draw(t, "type")
			for i := range v.Items {
				v.Items[i].Field = text.Draw(t, "field")
			}
		}
		return v
	})
	for seed := range 500 {
		trace := &traces.Trace{Outcome: traces.Walk, Initial: traces.State{Value: value.Example(seed)}}
		if seed%2 == 0 {
			trace.Processes = []string{"a"}
		}
		checkRead(t, sample.Written(t, saved.Write, trace), trace)
	}
}

// These files are never regenerated: every release must read them.
func TestReadsVersion1(t *testing.T) {
	for name, want := range map[string]*traces.Trace{"processes": sample.Faults(), "cycle": sample.Livelock(), "values": sample.AwkwardTable()} {
		got, err := saved.ReadFile(filepath.Join("testdata", "v1-"+name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestReadsAFileThatAnotherToolSaved(t *testing.T) {
	var tree any
	if err := json.Unmarshal(sample.Written(t, saved.Write, sample.Faults()), &tree); err != nil {
		t.Fatal(err)
	}
	sorted, err := json.MarshalIndent(tree, "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	checkRead(t, []byte("\ufeff\r\n"+strings.ReplaceAll(string(sorted), "\n", "\r\n")), sample.Faults())
}

func TestReport(t *testing.T) {
	data, err := json.Marshal(saved.Report(sample.Livelock()))
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		Initial json.RawMessage
		Loop    int
		Steps   []struct {
			Action, Process string
			State           json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	want := `{"p0":{"phase":"waiting","received":0},"p1":{"phase":"idle","received":0},` +
		`"channels":[{"from":"p0","to":"p1","messages":[{"kind":"REQ","stamp":0}]}],"crashed":[]}`
	if first := got.Steps[0]; got.Loop != 2 || len(got.Steps) != 10 || first.Action != "request" || first.Process != "p0" || string(first.State) != want {
		t.Errorf("got %s", data)
	}
	data, _ = json.Marshal(saved.Report(sample.All()["no-steps"]))
	if string(data) != `{"initial":"idle","steps":[],"loop":0}` {
		t.Errorf("got %s", data)
	}
}

func TestRefusals(t *testing.T) {
	good := string(sample.Written(t, saved.Write, sample.Faults()))
	edit := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	deep := `{"format":"mcheck-trace","version":1,"types":[{"kind":"none"}`
	for i := range saved.MaxNesting + 1 {
		deep += `,{"kind":"list","items":[` + strconv.Itoa(i) + `]}`
	}
	for _, c := range [][2]string{
		{"", "not a saved trace"},
		{"digraph {}", "not a saved trace"},
		{`{"#meta":{},"vars":[],"states":[]}`, "not a saved trace"},
		{`{"format":"mcheck-trace","version":2,"steps":"other"}`, "has version 2, but this mcheck reads up to version 1"},
		{good[:len(good)/2], "the file ends too soon"},
		{good + good, "more text after the trace"},
		{edit(`"version":1,`, `"version":1`), "line 4: invalid character"},
		{edit(`"version":1,`, ""), "it has no version"},
		{edit(`"cut":[1,4,-1]`, `"cut":"none"`), `"cut" cannot be a JSON string`},
		{edit(`"cut":[1,4,-1]`, `"cut":[1,40,-1]`), "cut: step 40 does not exist"},
		{edit(`"cut":[1,4,-1]`, `"loop":15`), "loop: step 15 does not exist"},
		{edit(`"marked":[3]`, `"marked":[-1]`), "marked message -1 does not exist"},
		{edit(`"process":"a"`, `"process":"z"`), `step 1: process "z" does not exist`},
		{edit(`"received":0`, `"received":"0"`), `initial state: "a": "received": not the int`},
		{edit(`"received":0`, `"received":0.5`), `initial state: "a": "received": not the int`},
		{edit(`"received":0`, `"heard":0`), `"received" is missing`},
		{edit(`"received":0`, `"received":0,"extra":1`), "not the record"},
		{edit(`"kind":"timeout"`, `"kind":"nap"`), `step 11: unknown kind "nap"`},
		{deep + "]}", "nested deeper than the limit of 1000 levels"},
		{`{"initial":` + strings.Repeat("[", 100_000), "exceeded max depth"},
	} {
		if _, err := saved.Read(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %q", err, c[1])
		}
	}
}

// TestDamageIsRefusedOrHarmless changes one word or number at a time. Whatever
// is still read must be fit for every format.
func TestDamageIsRefusedOrHarmless(t *testing.T) {
	rng, token := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`-?\d+|"[a-z-]+"`)
	refused := 0
	for _, trace := range []*traces.Trace{sample.Faults(), sample.Livelock(), sample.Schedule()} {
		good := string(sample.Written(t, saved.Write, trace))
		places := token.FindAllStringIndex(good, -1)
		for range 120 {
			at, from := places[rng.IntN(len(places))], places[rng.IntN(len(places))]
			other := []string{good[from[0]:from[1]], "-1", "99", "null"}[rng.IntN(4)]
			damaged, err := saved.Read(strings.NewReader(good[:at[0]] + other + good[at[1]:]))
			if err != nil {
				refused++
				continue
			}
			for _, f := range format.All() {
				if err := f.Write(io.Discard, damaged); err != nil {
					t.Errorf("%s: %v", f.Name, err)
				}
			}
		}
	}
	if refused < 180 {
		t.Errorf("only %d of 360 damaged files were refused", refused)
	}
}
