package schedule

import (
	"fmt"
	"strings"

	"mcheck/properties/serial"
)

// action says what a step does.
type action uint8

const (
	operate   action = iota // read, write, commit or abort: an operation of the history
	lock                    // also upgrades
	unlock                  // every mode, or the one that it names
	downgrade               // from exclusive to shared
	begin
	end
	compute // on local variables
)

// mode is a set of modes of a lock.
type mode uint8

const (
	shared mode = 1 << iota
	exclusive
)

// step is anything that a transaction does in the text.
type step struct {
	serial.Op // its Kind counts only for operate
	action    action
	mode      mode
	naming    naming
	valued    bool
	value     float64 // what is read or written, if valued
	word      string  // the step's name as written
	span
}

// span is a range of bytes of the text.
type span struct{ from, to int }

// naming says where a step's transaction is named.
type naming uint8

const (
	numbered  naming = iota // r1(x)
	labelled                // T1: r(x)
	inherited               // by an earlier label on its line, or by its column
)

func (s step) is(kind serial.Kind) bool { return s.action == operate && s.Kind == kind }

func (s step) reads() bool { return s.is(serial.Read) || s.is(serial.ReadVersion) }

func (s step) finishes() bool { return s.is(serial.Commit) || s.is(serial.Abort) }

func (s step) locks() bool { return s.action == lock || s.action == unlock || s.action == downgrade }

func (s step) needsItem() bool { return s.locks() || s.action == operate && !s.finishes() }

func (s step) String() string {
	if s.action == operate {
		return s.Op.String()
	}
	return fmt.Sprintf("%s%d(%s)", strings.ToLower(s.word), s.Txn, s.Item)
}

// meanings has each name of a step, in lower case and without what joins its words.
var meanings = func() map[string]step {
	all := map[string]step{}
	for names, s := range map[string]step{
		"r rd read reads readitem":                 {Op: serial.Op{Kind: serial.Read}},
		"w wr write writes writeitem":              {Op: serial.Op{Kind: serial.Write}},
		"c com commit commits committransaction":   {Op: serial.Op{Kind: serial.Commit}},
		"a abort aborts rollback aborttransaction": {Op: serial.Op{Kind: serial.Abort}},

		"b st bot begin begins start starts begintransaction starttransaction": {action: begin},
		"e eot end ends endtransaction":                                        {action: end},
		"display print":                                                        {action: compute},

		"l lock lockitem x xl lx wl lw xlock lockx wlock writelock exclusivelock upgrade": {action: lock, mode: exclusive},
		"s sl ls rl lr slock locks rlock readlock sharedlock":                             {action: lock, mode: shared},

		"u ul unlock unlocks unlockitem rel release": {action: unlock},
		"ru ur su us runlock unlockr":                {action: unlock, mode: shared},
		"wu uw xu ux wunlock unlockw unlockx":        {action: unlock, mode: exclusive},
		"downgrade":                                  {action: downgrade},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = s
		}
	}
	return all
}()

// meaning returns the step that a word names.
func meaning(word string) (step, bool) {
	if word == "locks" { // the verb, which lock-S is not
		word = "lock"
	}
	name := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return plain(r)
	}, word)
	s, known := meanings[strings.ToLower(name)]
	return s, known
}
