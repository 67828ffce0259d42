package checker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/strain"
	"mcheck/models/clocks"
	"mcheck/properties"
)

type (
	opening struct{ Left int }
	closing struct{}
)

// relay has n processes that each count to top by sending to themselves, and
// then say so. Each is idle, has one of top+1 messages in transit, or is done, so
// there are (top+3)^n states. Its messages' types are not all there at the start.
func relay(s *checker.Settings) checker.Checkable {
	type node struct{ Phase int }
	type self = process.Self[node, any]
	n, top := s.Int("n", 2, 1, 9, ""), s.Int("top", 3, 1, 99, "")
	sys := process.New[any](s)
	nodes := process.NewRole(sys, "p", n, node{})
	nodes.Action("begin", process.Obligatory, func(p *self) bool { return p.State.Phase == 0 }, func(p *self) {
		p.State.Phase = 1
		p.Send(p.ID, opening{top})
	})
	nodes.Receive(func(p *self, _ process.ID, m any) {
		switch m, counting := m.(opening); {
		case !counting:
			p.State.Phase = 2
		case m.Left > 1:
			p.Send(p.ID, opening{m.Left - 1})
		default:
			p.Send(p.ID, closing{})
		}
	})
	done := func(w *process.World) bool { return nodes.Count(w, func(n *node) bool { return n.Phase == 2 }) == n }
	sys.Require(
		properties.Invariant("true", always[process.World]),
		properties.Reachable("done", done),
		properties.Eventually("finishes", done),
		properties.InfinitelyOften("busy", func(w *process.World) bool { return !done(w) }),
	)
	return sys
}

// odometer is a plain system of 10^4 states, with a string and a slice that grows.
func odometer(*checker.Settings) checker.Checkable { return odometerWith("x", false) }

// odometerWith may have a slip, in the initial state alone. That breaks the invariant, as a mixed text would.
func odometerWith(letter string, slip bool) checker.Checkable {
	type state struct {
		Wheels []int8
		Text   string
		Log    []bool
	}
	sys := checker.New(state{Wheels: make([]int8, 2)})
	for i := range 2 {
		sys.Action(fmt.Sprint("turn", i), checker.Obligatory, func(s *state) bool { return s.Wheels[i] < 9 }, func(s *state) { s.Wheels[i]++ })
	}
	sys.Action("write", checker.Obligatory, func(s *state) bool { return len(s.Text) < 9 }, func(s *state) { s.Text += letter })
	sys.Action("log", checker.Obligatory, func(s *state) bool { return len(s.Log) < 9 }, func(s *state) { s.Log = append(s.Log, true) })
	if slip {
		fresh := func(s *state) bool { return len(s.Text)+len(s.Log)+int(s.Wheels[0]+s.Wheels[1]) == 0 }
		sys.Action("slip", checker.Optional, fresh, func(s *state) { s.Text = "slipped!!" })
	}
	sys.Require(properties.Invariant("true", func(s *state) bool { return s.Text != "slipped!!" && !strings.Contains(s.Text, "xy") }),
		properties.Reachable("full", func(s *state) bool { return len(s.Text)+len(s.Log) == 18 }))
	return sys
}

// summary is all of a result that must survive resuming.
func summary(t testing.TB, r *checker.Result) string {
	t.Helper()
	r.Elapsed, r.Resumed = 0, 0
	for i := range r.Properties {
		j := &r.Properties[i]
		j.Assumes = slices.DeleteFunc(j.Assumes, func(phrase string) bool { return strings.Contains(phrase, "checkpoint") })
		j.Assumes = append([]string{}, j.Assumes...)
	}
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func keptIn(dir string, o checker.Options) checker.Options {
	o.Checkpoint, o.Fingerprint = dir, "test"
	return o
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	names, _ := fs.Glob(os.DirFS(dir), "*")
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	return files
}

func TestResumingLosesNoState(t *testing.T) {
	sys := just(drawn("a 0>1", "b 1>2", "c 2>3", "d 3>2"))
	for first := 1; first <= 4; first++ {
		o := keptIn(t.TempDir(), checker.Options{LTL: "F G s3"})
		for o.MaxStates = first; o.MaxStates < 4; o.MaxStates++ {
			want(t, check(t, sys, o).Verdict(), checker.Unknown)
		}
		o.MaxStates = 0
		r := check(t, sys, o)
		want(t, story(r.Property("ltl")), "violated by 0 1 (2 3)")
		want(t, r.States, 4)
	}
}

func TestResumingAtEveryDepthGivesTheUnbrokenResult(t *testing.T) {
	unbroken := check(t, relay, checker.Options{}, "n=3")
	want(t, unbroken.States, 6*6*6)
	o := keptIn(t.TempDir(), checker.Options{})
	for o.MaxDepth = 1; o.MaxDepth < 15; o.MaxDepth++ {
		o.Workers = 1 + o.MaxDepth%3
		want(t, check(t, relay, o, "n=3").Cause, checker.DepthLimit)
	}
	o.MaxDepth = 0
	for range 2 { // the second time, it is finished already
		want(t, summary(t, check(t, relay, o, "n=3")), summary(t, unbroken))
	}
}

func TestResumingWithAnythingElseIsRefused(t *testing.T) {
	dir := t.TempDir()
	o := keptIn(dir, checker.Options{MaxStates: 20})
	check(t, relay, o)
	before := contents(t, dir)

	wantText(t, errOf(attempt(relay, o, "n=3")), "n=2, not n=3", "--set n=2")
	other := o
	other.Fingerprint = "edited"
	wantText(t, errOf(attempt(relay, other)), "other model code")
	other = o
	other.Properties = []string{"true"}
	wantText(t, errOf(attempt(relay, other)), "properties")
	other = o
	other.Search = checker.DepthFirst
	wantText(t, errOf(attempt(relay, other)), "only breadth-first")
	in, _ := checker.Model{Name: "another", Build: relay}.Configure(nil)
	wantText(t, errOf(in.Check(t.Context(), o)), `the model "test", not "another"`)
	want(t, maps.Equal(contents(t, dir), before), true)
}

// The same code builds another model from other inputs.
func TestResumingAModelThatBehavesOtherwiseIsRefused(t *testing.T) {
	type inputs struct{ start, top, bad, goal int }
	from := func(in inputs) build {
		sys := checker.New(in.start)
		sys.Action("inc", checker.Obligatory, func(n *int) bool { return *n < in.top }, func(n *int) { *n++ })
		sys.Require(properties.Invariant("good", func(n *int) bool { return *n != in.bad }), properties.Eventually("goal", is(in.goal)))
		return just(sys)
	}
	o := keptIn(t.TempDir(), checker.Options{})
	want(t, check(t, from(inputs{0, 500, 900, 400}), o).Resumed, 0)
	before := contents(t, o.Checkpoint)
	for _, other := range []inputs{{100, 600, 1000, 500}, {0, 901, 900, 400}, {0, 300, 900, 400}, {0, 500, 499, 400}, {0, 500, 900, 700}} {
		wantText(t, errOf(attempt(from(other), o)), "Build reads a file or a variable")
	}
	want(t, maps.Equal(contents(t, o.Checkpoint), before), true)
	r := check(t, from(inputs{0, 500, 900, 400}), o)
	want(t, r.Resumed, 501)
	want(t, len(r.Property("good").Assumes), 0)

	o = keptIn(t.TempDir(), checker.Options{Properties: []string{"good"}}) // past the states that are all compared
	check(t, from(inputs{0, 20_000, -1, 0}), o)
	wantText(t, errOf(attempt(from(inputs{0, 19_000, -1, 0}), o)), "Build reads a file or a variable")
	want(t, fmt.Sprint(check(t, from(inputs{0, 20_000, -1, 0}), o).Property("good").Assumes), "[the model that the checkpoint was made with]")
}

func TestResumingKeepsTheCountOfASearchThatEndsEarly(t *testing.T) {
	unbroken := check(t, clocks.MakeSkew.Build, checker.Options{}, "horizon=7", "gap=1")
	want(t, unbroken.States, 45)
	for limit := 1; limit < 45; limit += 7 {
		o := keptIn(t.TempDir(), checker.Options{MaxStates: limit})
		check(t, clocks.MakeSkew.Build, o, "horizon=7", "gap=1")
		o.MaxStates = 0
		for range 2 {
			want(t, summary(t, check(t, clocks.MakeSkew.Build, o, "horizon=7", "gap=1")), summary(t, unbroken))
		}
	}
}

func TestADamagedCheckpointIsRefusedAndLeftAlone(t *testing.T) {
	whole := t.TempDir()
	check(t, relay, keptIn(whole, checker.Options{MaxStates: 20}))
	harms := map[string]func(string) string{
		"flipped": func(s string) string { return s[:len(s)/2] + string(rune(s[len(s)/2]&0x7f^1)) + s[len(s)/2+1:] },
		"cut":     func(s string) string { return s[:len(s)/2] },
		"missing": nil,
	}
	for name, data := range contents(t, whole) {
		for harm, do := range harms {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(whole)); err != nil {
				t.Fatal(err)
			}
			err := os.Remove(filepath.Join(dir, name))
			if do != nil {
				err = os.WriteFile(filepath.Join(dir, name), []byte(do(data)), 0o666)
			}
			before := contents(t, dir)
			if _, refusal := attempt(relay, keptIn(dir, checker.Options{})); err != nil || refusal == nil || !strings.Contains(refusal.Error(), "damaged") {
				t.Errorf("%s %s: got %v, %v", name, harm, err, refusal)
			}
			want(t, maps.Equal(contents(t, dir), before), true)
		}
	}
}

func TestANewerCheckpointIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "checkpoint.json"), []byte(`{"version": 3}`), 0o666); err != nil {
		t.Fatal(err)
	}
	wantText(t, errOf(attempt(relay, keptIn(dir, checker.Options{}))), "format version 3")
}

func TestACheckpointInUseIsRefused(t *testing.T) {
	o := keptIn(t.TempDir(), checker.Options{})
	var second error
	sys := checker.New(0)
	sys.Require(properties.Invariant("true", func(*int) bool {
		_, second = attempt(relay, o)
		return true
	}))
	check(t, just(sys), o)
	wantText(t, second, "another run is using it")
}

// The fixtures were saved by format version 1, each with MaxDepth 6. They must open in every later release.
func TestVersion1CheckpointsResume(t *testing.T) {
	for name, fixture := range map[string]struct {
		build  build
		states int
	}{"relay": {relay, 36}, "odometer": {odometer, 10_000}} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "checkpoint-1", name))); err != nil {
			t.Fatal(err)
		}
		want(t, check(t, fixture.build, keptIn(dir, checker.Options{MaxDepth: 1})).Depth, 6)
		r := check(t, fixture.build, keptIn(dir, checker.Options{}))
		want(t, r.States, fixture.states)
		want(t, r.Resumed > 0 && r.Restarted, true)
		r.Restarted = false
		want(t, summary(t, r), summary(t, check(t, fixture.build, checker.Options{})))
	}
}

// The first release took other steps in some models, as with a sentinel error, and its checkpoints cannot show that.
func TestNothingHoldsOnTheWordOfAVersion1Checkpoint(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/checkpoint-1/odometer")); err != nil {
		t.Fatal(err)
	}
	today := func(*checker.Settings) checker.Checkable { return odometerWith("x", true) }
	want(t, check(t, today, keptIn(dir, checker.Options{MaxDepth: 8})).Property("true").Verdict, checker.Unknown)
	for range 2 {
		j := check(t, today, keptIn(dir, checker.Options{})).Property("true")
		want(t, j.Verdict, checker.Violated)
		want(t, len(j.Trace.Steps), 1)
	}
}

func TestUnreachableStatesInAVersion1CheckpointAreNoFaultOfTheModel(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/checkpoint-1/odometer")); err != nil {
		t.Fatal(err)
	}
	r := check(t, just(odometerWith("y", false)), keptIn(dir, checker.Options{}))
	want(t, r.Verdict(), checker.Holds)
	want(t, r.States, 10_000)
}

func TestOnDiskSafetyStaysExactAndLivenessIsUnknown(t *testing.T) {
	in, _ := checker.Model{Name: "test", Build: relay}.Configure(map[string]string{"n": "4", "top": "7"})
	r, err := in.Check(strain.HoldingOnly(t.Context(), 300), keptIn(t.TempDir(), checker.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	want(t, r.States, 10_000)
	want(t, r.Property("true").Verdict, checker.Holds)
	want(t, len(r.Property("done").Trace.Steps), 4*9)
	want(t, r.Property("finishes").Verdict, checker.Unknown)
	want(t, r.Property("finishes").Cause, checker.MemoryLimit)
}

func TestOnDiskADeepSearchAndAFaultInTheModel(t *testing.T) {
	sys := checker.New(0)
	sys.Action("count", checker.Obligatory, nil, func(n *int) { *n += 1 + 0/(20_000-*n) })
	sys.Require(properties.Invariant("true", always[int]))
	in, _ := checker.Model{Name: "test", Build: just(sys)}.Configure(nil)
	_, err := in.Check(strain.HoldingOnly(t.Context(), 500), keptIn(t.TempDir(), checker.Options{}))
	wantText(t, err, "divide by zero")
	want(t, len(err.(*checker.ModelError).Trace.Steps), 20_000) //nolint:errorlint // Check returns it unwrapped
}

// child is a search in a process of its own, which starts without knowing any dynamic type.
type child struct {
	Dir        string
	Properties []string
	Capacity   int
	Workers    int
	FileLimit  uint64
}

var childSettings = map[string]string{"n": "5", "top": "11"}

func (c child) command(t *testing.T) *exec.Cmd {
	orders, _ := json.Marshal(c)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledAtManyPoints$")
	cmd.Env = append(os.Environ(), "MCHECK_CHILD="+string(orders))
	return cmd
}

func runChild(t *testing.T, orders string) {
	var c child
	if err := json.Unmarshal([]byte(orders), &c); err != nil {
		t.Fatal(err)
	}
	limitFileSize(c.FileLimit)
	in, _ := checker.Model{Name: "test", Build: relay}.Configure(childSettings)
	r, err := in.Check(strain.HoldingOnly(context.Background(), c.Capacity), keptIn(c.Dir, checker.Options{Properties: c.Properties, Workers: c.Workers}))
	if err != nil {
		fmt.Print(err)
		os.Exit(2)
	}
	fmt.Print(summary(t, r))
	os.Exit(0)
}

func savedCount(dir string) int {
	var manifest struct {
		Body struct{ State struct{ Count int } }
	}
	data, _ := os.ReadFile(filepath.Join(dir, "checkpoint.json"))
	_ = json.Unmarshal(data, &manifest)
	return manifest.Body.State.Count
}

func TestKilledAtManyPoints(t *testing.T) {
	if orders := os.Getenv("MCHECK_CHILD"); orders != "" {
		runChild(t, orders)
	}
	if testing.Short() {
		t.Skip("it runs a large search many times")
	}
	for name, c := range map[string]child{"liveness": {}, "on disk": {Properties: []string{"true", "done"}, Capacity: 20_000}} {
		unbroken := check(t, relay, checker.Options{Properties: c.Properties}, "n=5", "top=11")
		want(t, unbroken.States, 14*14*14*14*14)
		c.Dir = t.TempDir()
		var counts []int
		for kill := range 12 {
			c.Workers = 1 + kill%3
			cmd := c.command(t)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Duration(5+17*kill) * time.Millisecond)
			_, _ = cmd.Process.Kill(), cmd.Wait()
			counts = append(counts, savedCount(c.Dir))
		}
		t.Logf("%s: states saved after each kill: %v", name, counts)
		want(t, slices.IsSorted(counts), true)
		out, err := c.command(t).Output()
		want(t, err, nil)
		want(t, string(out), summary(t, unbroken))
	}
}
