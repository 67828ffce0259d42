package process_test

import (
	"container/list"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/internal/strain"
	"mcheck/properties"
)

// An election, in which each process votes once and a majority makes a leader.
type (
	ask   struct{ Urgent bool }
	grant struct{}

	// elector is a process as plain data.
	elector struct {
		Voted  process.ID
		Votes  process.Set
		Urgent bool
	}

	// voter is the same as an object, with all that a state may not have.
	voter struct {
		sync.Mutex
		logger *log.Logger
		self   *voter
		handle func(*process.Self[voter, message], process.ID, message)
		voted  *process.ID
		votes  map[process.ID]*list.Element
		order  list.List
		urgent bool
		hits   int
		strict bool
	}
	standing struct {
		Voted  process.ID
		Leader bool
	}
)

var impossibleGrants atomic.Int32

func (v *voter) receive(p *process.Self[voter, message], from process.ID, m message) {
	v.Lock()
	defer v.Unlock()
	v.hits++
	switch m := m.(type) {
	case ask:
		if v.voted == nil {
			v.voted, v.urgent = &from, m.Urgent
			p.Send(from, grant{})
		}
	case grant:
		if v.strict && (v.voted == nil || *v.voted != p.ID) {
			impossibleGrants.Add(1)
			panic("a vote that was not asked for")
		}
		v.votes[from] = v.order.Front()
	}
}

func (v *voter) view() standing {
	if v.voted == nil {
		return standing{process.Nobody, len(v.votes) >= 2}
	}
	return standing{*v.voted, len(v.votes) >= 2}
}

var election = checker.Model{Name: "election", Build: func(s *checker.Settings) checker.Checkable {
	real, forget, strict := s.Bool("objects", false, ""), s.Bool("forget", false, ""), s.Bool("strict", false, "")
	sys := process.New[message](s)
	stood := process.NewMonitor(sys, "stood", 0, func(n *int, _ process.ID) { *n++ })
	stand := func(p process.Process, step *checker.Step, id process.ID, isUp bool) ask {
		stood.Report(p, id)
		step.Assert("first-is-up", isUp)
		return ask{Urgent: id == 0 && step.Either()}
	}
	var leaders process.Local
	if real {
		voters := process.NewObjects(sys, "p", 3, func(process.ID) *voter {
			v := &voter{logger: log.Default(), votes: map[process.ID]*list.Element{}, strict: strict}
			v.self, v.handle = v, v.receive
			v.order.PushBack("vote")
			return v
		}, (*voter).view, "voter.hits")
		voters.Action("stand", process.Optional, func(v *standing) bool { return v.Voted == process.Nobody }, func(p *process.Self[voter, message]) {
			p.State.voted, p.State.votes[p.ID] = new(p.ID), p.State.order.Front()
			m := stand(p, p.Step, p.ID, p.IsUp(0))
			for id := range map[process.ID]bool{(p.ID + 1) % 3: true, (p.ID + 2) % 3: true} {
				p.Send(id, m)
			}
		}).AtMost(2)
		voters.Receive(func(p *process.Self[voter, message], from process.ID, m message) { p.State.self.handle(p, from, m) })
		if !forget {
			voters.Durable(func(fresh, old *voter) { fresh.voted = old.voted })
		}
		voters.Recover(func(p *process.Self[voter, message]) { p.State.urgent = true })
		leaders = voters.Local(func(v *standing) bool { return v.Leader })
	} else {
		type self = process.Self[elector, message]
		electors := process.NewRole(sys, "p", 3, elector{Voted: process.Nobody})
		electors.Action("stand", process.Optional, func(p *self) bool { return p.State.Voted == process.Nobody }, func(p *self) {
			p.State.Voted = p.ID
			p.State.Votes.Add(p.ID)
			p.Broadcast(stand(p, p.Step, p.ID, p.IsUp(0)))
		}).AtMost(2)
		electors.Receive(func(p *self, from process.ID, m message) {
			if m, isAsk := m.(ask); isAsk && p.State.Voted == process.Nobody {
				p.State.Voted, p.State.Urgent = from, m.Urgent
				p.Send(from, grant{})
			} else if !isAsk && strict && p.State.Voted != p.ID {
				panic("a vote that was not asked for")
			} else if !isAsk {
				p.State.Votes.Add(from)
			}
		})
		if !forget {
			electors.Durable(func(fresh, old *elector) { fresh.Voted = old.Voted })
		}
		electors.Recover(func(p *self) { p.State.Urgent = true })
		leaders = electors.Local(func(e *elector) bool { return e.Votes.Len() >= 2 })
	}
	sys.Require(
		properties.Invariant("one-leader", func(w *process.World) bool { return leaders.Count(w) <= 1 }),
		properties.Assertion[process.World]("first-is-up"),
		properties.Reachable("contest", func(w *process.World) bool { return leaders.Count(w) == 1 && *stood.State(w) == 2 }),
		properties.Invariant("two-stand", func(w *process.World) bool { return *stood.State(w) <= 2 }),
		properties.Eventually("elected", func(w *process.World) bool { return leaders.Count(w) > 0 }),
	)
	return sys
}}

// configure takes settings as in "crashes=1 forget=true".
func configure(t *testing.T, m checker.Model, settings string) *checker.Instance {
	t.Helper()
	values := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	instance, err := m.Configure(values)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// summary has a check's count, and each verdict with the length of its trace, which it replays.
func summary(t *testing.T, settings string, o checker.Options) string {
	t.Helper()
	result, err := configure(t, election, settings).Check(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprint(result.States, " states")
	for _, j := range result.Properties {
		text += fmt.Sprintf(", %s %s", j.Name, j.Verdict)
		if j.Trace == nil {
			continue
		}
		text += fmt.Sprint(" after ", len(j.Trace.Steps))
		if rerun, err := configure(t, election, settings).Replay(t.Context(), j.Trace); err != nil || len(rerun.Trace.Steps) != len(j.Trace.Steps) {
			t.Errorf("the trace of %s does not replay: %v", j.Name, err)
		}
	}
	return text
}

func TestObjectsAgreeWithPlainProcesses(t *testing.T) {
	for settings, verdict := range map[string]string{
		"strict=true duplicates=1":           "one-leader holds",
		"network=unordered losses=1":         "one-leader holds",
		"crashes=1 recoveries=1":             "one-leader holds",
		"crashes=1 recoveries=1 forget=true": "one-leader violated after 8",
	} {
		for _, o := range []checker.Options{
			{Search: checker.BreadthFirst, Workers: 4},
			{Search: checker.Reduced}, {Search: checker.Symbolic}, {Search: checker.Random, Seed: 1, MaxStates: 500},
		} {
			want, got := summary(t, settings, o), summary(t, settings+" objects=true", o)
			if got != want || o.Search == checker.BreadthFirst && !strings.Contains(got, verdict) {
				t.Errorf("%s by %q:\nobjects: %s\nplain:   %s", settings, o.Search, got, want)
			}
		}
	}
	if impossibleGrants.Load() == 0 {
		t.Error("reduced search has tried no input on which an object panics")
	}
}

func TestAutoFeedsAnObjectOnlyWhatItGets(t *testing.T) {
	before := impossibleGrants.Load()
	result, err := configure(t, election, "objects=true strict=true duplicates=1").Check(strain.JoiningAfter(t.Context(), 5), checker.Options{})
	if err != nil || result.Properties[0].Verdict != checker.Holds || impossibleGrants.Load() != before {
		t.Errorf("%d inputs that never arise, and %v", impossibleGrants.Load()-before, err)
	}
}

func TestObjectsCanBeStepped(t *testing.T) {
	plain, objects := configure(t, election, "crashes=1 recoveries=1"), configure(t, election, "crashes=1 recoveries=1 objects=true")
	labels := func(in *checker.Instance, path checker.Path) (all []string) {
		here, err := in.At(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		for _, move := range here.Moves {
			all = append(all, move.Process+" "+move.Label)
		}
		return all
	}
	path := checker.Path{0}
	for want := labels(plain, path); len(want) > 0; want = labels(plain, path) {
		if got := labels(objects, path); !slices.Equal(got, want) {
			t.Fatalf("after %v the moves are %q, not %q", path, got, want)
		}
		path = append(path, len(path)%len(want))
	}
	if len(path) < 6 {
		t.Errorf("the run is only %v", path)
	}
}

// Each process is sent a message at the start, and takes over at a timeout.
func TestAnObjectsTimeoutCanBePrematureOrAccurate(t *testing.T) {
	impatient := checker.Model{Name: "impatient", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[message](s)
		voters := process.NewObjects(sys, "p", 2, func(process.ID) *voter { return &voter{} },
			func(v *voter) standing { return standing{Leader: v.urgent} })
		voters.Start(func(p *process.Self[voter, message]) { p.Send(1-p.ID, grant{}) })
		voters.Receive(func(p *process.Self[voter, message], _ process.ID, _ message) { p.State.hits++ })
		voters.Timeout("take over", func(v *standing) bool { return !v.Leader }, func(p *process.Self[voter, message]) {
			p.Assert("heard-first", p.State.hits > 0)
			p.State.urgent = true
		})
		leaders := voters.Local(func(v *standing) bool { return v.Leader })
		sys.Require(
			properties.Assertion[process.World]("heard-first"),
			properties.Eventually("fires", func(w *process.World) bool { return leaders.Count(w) == 2 }),
		)
		return sys
	}}
	for timeouts, want := range map[string]checker.Verdict{"premature": checker.Violated, "accurate": checker.Holds} {
		result, err := configure(t, impatient, "timeouts="+timeouts).Check(t.Context(), checker.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if heard, fires := result.Property("heard-first").Verdict, result.Property("fires").Verdict; heard != want || fires != checker.Holds {
			t.Errorf("with %s timeouts: heard-first %s, fires %s", timeouts, heard, fires)
		}
	}
}

// late is a message whose type a process meets only far into the search.
type late struct{ By int }

// climb has an object that counts to 100 and then on for 8 more in one of 16 branches, beside one with 200 states. One branch has a message.
var climb = checker.Model{Name: "climb", Build: func(s *checker.Settings) checker.Checkable {
	sys := process.New[message](s)
	role := process.NewObjects(sys, "g", 2, func(process.ID) *voter { return &voter{} }, func(v *voter) standing { return standing{Leader: v.hits%1000 == 108} })
	role.Start(func(p *process.Self[voter, message]) { p.State.hits = p.Choose(1 + 199*int(p.ID)) })
	role.Action("count", process.Optional, func(v *standing) bool { return !v.Leader }, func(p *process.Self[voter, message]) {
		if p.State.urgent {
			p.Reject()
			return
		}
		p.State.hits++
		if p.State.hits == 101 {
			p.State.hits += 1000 * p.Choose(16)
		}
		if p.State.hits == 5102 {
			p.State.urgent = true
			p.Send(0, late{1})
		}
	}).Only(checker.SetOf(0))
	role.Receive(func(p *process.Self[voter, message], _ process.ID, m message) {
		p.State.hits, p.State.urgent = p.State.hits+m.(late).By, false
	})
	sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
	return sys
}}

// A resumed search takes its first 16,384 states again, and a sample of the rest. Only other objects have to come from the checkpoint.
func TestObjectsResumeInANewProcess(t *testing.T) {
	resume := func(dir string, maxStates int) string {
		result, err := configure(t, climb, "").Check(t.Context(), checker.Options{Checkpoint: dir, Fingerprint: "climb", MaxStates: maxStates})
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintln(result.Resumed > 0, result.States, result.Verdict())
	}
	if dir := os.Getenv("OBJECTS_CHECKPOINT"); dir != "" {
		fmt.Print(resume(dir, 0))
		return
	}
	dir := t.TempDir()
	resume(dir, 35_000)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
	child.Env = append(os.Environ(), "OBJECTS_CHECKPOINT="+dir)
	if got, err := child.CombinedOutput(); err != nil || !strings.HasPrefix(string(got), fmt.Sprintln(true, (101+16*8)*200, checker.Holds)) {
		t.Errorf("got %s, %v", got, err)
	}
}
