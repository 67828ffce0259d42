package transactions

import (
	"fmt"

	"mcheck/checker"
	"mcheck/properties"
)

// WriteAheadLog is one transaction with an undo log, on a machine that may crash.
var WriteAheadLog = checker.Model{
	Name:    "write-ahead-log",
	Summary: "an undo log keeps a transaction atomic across crashes",
	Doc: "One transaction runs x := x+1, y := y+2, x := y*y in place, and logs each old and new value. " +
		"After a crash, recovery puts the old values back unless the log ends in COMMIT. " +
		"That works only if a record reaches the log before its store, and the records are undone from the newest to the oldest.\n" +
		"Try order=write-first and undo=forward to break each rule, and crashes=3 to see that recovery survives crashes of its own.",
	Build: writeAheadLog,
}

type mode string

const (
	working    mode = "running"
	down       mode = "down"
	recovering mode = "recovering"
	done       mode = "done"
)

type record struct {
	Variable variable
	Old, New int
}

func (r record) String() string {
	if r == (record{}) {
		return "none"
	}
	return fmt.Sprintf("(%s,%d,%d)", r.Variable, r.Old, r.New)
}

type machine struct {
	Disk         both[int]
	Log          []record
	CommitLogged bool // the log ends in COMMIT

	// These two are lost in a crash.
	Position int // the steps taken in the program, or in recovery
	Pending  record

	Mode    mode
	Crashes int
}

var assignments = []func(both[int]) record{
	func(v both[int]) record { return record{"x", v.x, v.x + 1} },
	func(v both[int]) record { return record{"y", v.y, v.y + 2} },
	func(v both[int]) record { return record{"x", v.x, v.y * v.y} },
}

func writeAheadLog(settings *checker.Settings) checker.Checkable {
	type state = machine
	order := settings.Choice("order", "whether an assignment logs its record or stores its value first", "log-first", "write-first")
	undo := settings.Choice("undo", "whether recovery starts from the newest record or the oldest", "backward", "forward")
	crashes := settings.Int("crashes", 1, 0, 1000, "the most crashes in a run")

	sys := checker.New(state{Mode: working})
	length := 0
	then := func(action string, do func(*state)) { // adds the program's next step
		position := length
		length++
		sys.Action(action, checker.Obligatory,
			func(s *state) bool { return s.Mode == working && s.Position == position },
			func(s *state) { do(s); s.Position++ }).By("T1")
	}
	halves := map[string]func(*state){
		"log":   func(s *state) { s.Log = append(s.Log, s.Pending) },
		"store": func(s *state) { *s.Disk.of(s.Pending.Variable) = s.Pending.New },
	}
	first, second := "log", "store"
	if order == "write-first" {
		first, second = second, first
	}
	for _, assignment := range assignments {
		then(first, func(s *state) { s.Pending = assignment(s.Disk); halves[first](s) })
		then(second, func(s *state) { halves[second](s); s.Pending = record{} })
	}
	then("log COMMIT", func(s *state) { s.CommitLogged = true })
	then("finish", func(s *state) { s.Mode = done })

	sys.Action("crash", checker.Optional,
		func(s *state) bool { return (s.Mode == working || s.Mode == recovering) && s.Crashes < crashes },
		func(s *state) { s.Mode, s.Position, s.Pending, s.Crashes = down, 0, record{}, s.Crashes+1 }).By("machine")
	sys.Action("restart", checker.Obligatory,
		func(s *state) bool { return s.Mode == down },
		func(s *state) { s.Mode = recovering }).By("machine")

	recovered := func(s *state) bool { return s.CommitLogged || s.Position == len(s.Log) }
	sys.ActionWith("undo", checker.Obligatory,
		func(s *state) bool { return s.Mode == recovering && !recovered(s) },
		func(s *state, step *checker.Step) {
			r := s.Log[s.Position]
			if undo == "backward" {
				r = s.Log[len(s.Log)-1-s.Position]
			}
			*s.Disk.of(r.Variable) = r.Old
			s.Position++
			step.Notef("record %v", r)
		}).By("recovery")
	sys.Action("finish", checker.Obligatory,
		func(s *state) bool { return s.Mode == recovering && recovered(s) },
		func(s *state) { s.Mode = done }).By("recovery")

	for _, m := range []mode{working, down, recovering, done} {
		sys.Predicate(string(m), func(s *state) bool { return s.Mode == m })
	}
	sys.Predicate("committed", func(s *state) bool { return s.CommitLogged })
	sys.Require(
		never("atomic", (*state).halfDone).Meaning("In the end (x,y) is (4,2) if the log has COMMIT, and (0,0) if not."),
		properties.Reachable("can-roll-back", func(s *state) bool { return s.Mode == done && len(s.Log) == len(assignments) && !s.CommitLogged }).
			Meaning("Recovery can finish after undoing all three records.").
			Explain(func(*state) string { return "The crash came before COMMIT, and recovery has undone all three records." }),
		properties.Eventually("finishes", func(s *state) bool { return s.Mode == done }).
			Meaning("The transaction, or the recovery from it, comes to an end."),
	)
	return sys
}

func (s *machine) halfDone() string {
	has, want := "no COMMIT", both[int]{}
	if s.CommitLogged {
		has, want = "COMMIT", both[int]{4, 2}
	}
	if s.Mode != done || s.Disk == want {
		return ""
	}
	return fmt.Sprintf("The log has %s, so (x,y) should end as (%d,%d), but it is (%d,%d).", has, want.x, want.y, s.Disk.x, s.Disk.y)
}
