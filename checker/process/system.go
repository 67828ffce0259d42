// Package process builds systems out of processes that exchange messages.
//
// A step is one process handling one event and sending its messages, atomically.
// Every ordered pair of processes has a channel, and so does a process with
// itself. A system declares these settings for its model:
//
//	network     fifo keeps each channel in order, and delivery is weakly fair per
//	            channel; unordered makes it a multiset, fair per distinct message
//	losses      how often, in a whole run, a message in transit may vanish, or any
//	duplicates  how often one may get a copy directly behind it, or any if unordered
//	crashes     how often a process may lose its state and stop
//	recoveries  how often one that is down may restart
//	timeouts    premature or accurate, if the model has a [Role.Timeout]
//
// Local states and messages are plain Go data, as package checker describes. A
// handler must be a function of what it is given: it is run a few times for each
// distinct input, and the outcome is remembered.
package process

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"mcheck/checker"
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/graph"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer"
	"mcheck/checker/internal/layer/network"
	"mcheck/checker/internal/model"
	"mcheck/internal/base/hidden"
	"mcheck/properties"
	"mcheck/traces"
)

// ID, Set and Time are those of package checker.
type (
	ID   = checker.ID
	Set  = checker.Set
	Time = checker.Time
)

// These are those of package checker.
const (
	Optional     = checker.Optional
	Obligatory   = checker.Obligatory
	StronglyFair = checker.StronglyFair
	Nobody       = checker.Nobody
)

// Fault is a kind of fault, by the name of its setting.
type Fault string

// The kinds of fault.
const (
	Losses     Fault = "losses"
	Duplicates Fault = "duplicates"
	Crashes    Fault = "crashes"
	Recoveries Fault = "recoveries"
)

// Option changes which settings a system declares.
type Option func(*options)

type options struct {
	excluded map[Fault]string
	accurate bool
}

// AccurateTimeouts says that the algorithm assumes that a timeout never fires while
// a message can still arrive. That becomes the default of the setting timeouts.
func AccurateTimeouts() Option { return func(o *options) { o.accurate = true } }

// Without rules out some faults, or all if none is named. Asking for one is
// then refused with this reason, unless the model has its own setting of that name.
func Without(reason string, faults ...Fault) Option {
	if len(faults) == 0 {
		faults = []Fault{Losses, Duplicates, Crashes, Recoveries}
	}
	return func(o *options) {
		for _, fault := range faults {
			o.excluded[fault] = reason
		}
	}
}

// System is a set of processes whose messages have type M. For a struct per
// kind of message, let M be an interface.
type System[M any] struct {
	compiler
	def      network.Definition
	spec     layer.Spec[World]
	settings *checker.Settings
	options  options
}

// New returns a system with no processes yet; see [NewRole].
func New[M any](s *checker.Settings, with ...Option) *System[M] {
	sys := &System[M]{settings: s}
	sys.compiler = hidden.Hide(sys.compile)
	sys.def.Message, sys.def.Wrap = typeOf[M](new(codec.Scope), "message"), func(w *network.World) any { return (*World)(w) }
	sys.def.Unordered = s.Choice("network", "whether a channel keeps its messages in order", "fifo", "unordered") == "unordered"
	sys.options.excluded = map[Fault]string{}
	for _, option := range with {
		option(&sys.options)
	}
	for _, fault := range [network.Faults][2]string{
		{"losses", "how many messages may vanish"}, {"duplicates", "how many messages may be copied"},
		{"crashes", "how many times a process may crash"}, {"recoveries", "how many times a crashed process may restart"},
	} {
		budget := network.Budget{Name: fault[0]}
		if reason, ok := sys.options.excluded[Fault(fault[0])]; ok {
			s.Exclude(fault[0], "0", reason)
		} else if len(sys.def.Budgets) <= network.Duplicates {
			budget.Limit, budget.Endless = s.IntOrAny(fault[0], 0, 0, 1_000_000, fault[1])
		} else {
			budget.Limit = s.Int(fault[0], 0, 0, 1_000_000, fault[1])
		}
		sys.def.Budgets = append(sys.def.Budgets, budget)
	}
	if losses := &sys.def.Budgets[network.Losses]; losses.Endless {
		losses.Limit = 1
	}
	sys.def.Sets = sys.def.Budgets[network.Duplicates].Endless
	if sys.def.Sets && !sys.def.Unordered {
		s.Refuse("duplicates", "a channel in order would grow without end; set network=unordered too")
	}
	return sys
}

func typeOf[T any](scope *codec.Scope, what string) *codec.Type {
	t, err := scope.Of(reflect.TypeFor[T]())
	if err != nil {
		guard.Failf("has a %s that cannot be stored: %v", what, err)
	}
	return t
}

func bytesOf[T any](t *codec.Type, value T) string {
	e := codec.Encoder{Copies: new(codec.Copies)}
	return codec.Run(e.Copies, codec.NoProbe, func() string { return string(e.Encode(t, codec.Pointer(&value))) }, nil)
}

// Global adds a step of no process, such as a clock's tick. It is enabled where
// when is true, or everywhere if when is nil. do may change any process's state
// and any message in transit, but cannot send.
func (sys *System[M]) Global(name string, fairness checker.Fairness, when func(*World) bool, do func(*World, *checker.Step)) {
	g := &network.Global{
		Action: model.Action{
			Site: guard.Here(fmt.Sprintf("action %q", name)), Name: name, Kind: traces.Action,
			Fairness: graph.Fairness(fairness), Obligation: name, Declared: true,
		},
		Do: func(w *network.World, c *layer.Chooser) { do((*World)(w), (*checker.Step)(c)) },
	}
	if when != nil {
		g.When = guard.Steady("a guard", func(w *network.World) bool { return when((*World)(w)) })
	}
	sys.def.Globals = append(sys.def.Globals, g)
}

// StopWhen ends a run in any state where a condition is true: no step follows,
// not even a delivery or a fault.
func (sys *System[M]) StopWhen(over func(*World) bool) {
	sys.def.Stops = append(sys.def.Stops, &network.Global{
		Action: model.Action{Site: guard.Here("the condition of StopWhen")},
		When:   guard.Steady("the condition of StopWhen", func(w *network.World) bool { return over((*World)(w)) }),
	})
}

// Envelope is a message in transit.
type Envelope[M any] struct {
	From, To ID
	Message  *M
}

// InTransit yields the messages in transit in a world, channel by channel, next first.
func (sys *System[M]) InTransit(w *World) iter.Seq[Envelope[M]] {
	return func(yield func(Envelope[M]) bool) {
		for l := range w.inner().Letters {
			if !yield(Envelope[M]{ID(l.From), ID(l.To), l.Message.(*M)}) {
				return
			}
		}
	}
}

// Require adds properties.
func (sys *System[M]) Require(ps ...properties.Property[World]) { sys.spec.Require(ps) }

// Predicate names a condition, for LTL formulas.
func (sys *System[M]) Predicate(name string, holds func(*World) bool) { sys.spec.Name(name, holds) }

// Measure adds a measure, which is computed when it is asked for.
func (sys *System[M]) Measure(m properties.Measure[World]) { sys.spec.Measure(m) }

// Bound is [checker.System.Bound].
func (sys *System[M]) Bound(name string, within func(*World) bool) { sys.spec.Bound(name, within) }

// BoundChannels is a bound on the number of messages in each channel.
func (sys *System[M]) BoundChannels(most int) {
	sys.Bound(fmt.Sprintf("channels hold at most %d", most), func(w *World) bool { return w.inner().Longest() <= most })
}

// ShiftTimes is [checker.System.ShiftTimes], for the Times of processes that are
// up and of messages in transit.
func (sys *System[M]) ShiftTimes() { sys.def.Times = layer.ShiftTimes }

// RankTimes is [checker.System.RankTimes], for the same Times as ShiftTimes.
func (sys *System[M]) RankTimes() { sys.def.Times = layer.RankTimes }

// Represent is [checker.System.Represent]. It may change what a Global step may.
func (sys *System[M]) Represent(represent func(*World)) {
	sys.def.Represent = &network.Global{
		Action: model.Action{Site: guard.Here("the Represent function")},
		Do:     func(w *network.World, _ *layer.Chooser) { represent((*World)(w)) },
	}
}

type compiler = model.Compiler

func (sys *System[M]) compile() *model.Program {
	def, s := &sys.def, sys.settings
	if slices.ContainsFunc(def.Processes, func(p network.Process) bool {
		return slices.ContainsFunc(p.Actions, func(a *network.Action) bool { return a.Timeout && !a.Accurate })
	}) {
		timings := []string{"premature", "accurate"}
		if sys.options.accurate {
			slices.Reverse(timings)
		}
		def.Premature = s.Choice("timeouts", "whether a timeout waits until no message is in flight", timings[0], timings[1]) == "premature"
	} else {
		s.Exclude("timeouts", "accurate", "it has no timeout that could be premature")
	}
	if def.Budgets[network.Recoveries].Limit > 0 {
		sys.checkRecoveries()
	}
	prog := &model.Program{}
	def.Fill(prog)
	prog.Fields = def.ShownFields(func(view any) *network.World { return view.(*World).inner() })
	sys.spec.Fill(prog)
	return prog
}

func (sys *System[M]) checkRecoveries() {
	def := &sys.def
	if def.Budgets[network.Crashes].Limit == 0 && !slices.ContainsFunc(def.Processes, func(p network.Process) bool { return p.StartsDown }) {
		sys.settings.Refuse("recoveries", "no process is ever down; set crashes too")
	}
	for _, p := range def.Processes {
		if def.Times != layer.KeepTimes && (codec.Renaming{Time: func(int) int { return 0 }}).Apply(p.Type, p.Initial) != p.Initial {
			sys.settings.Refuse("recoveries", "a process would restart at a fixed logical time, which has no meaning once times are renamed")
		}
	}
}

// World is a whole state, as properties and global steps see it. Reach into it
// with [Role.State] and [System.InTransit].
type World network.World

func (w *World) inner() *network.World { return (*network.World)(w) }

// N returns the number of processes.
func (w *World) N() int { return len(w.inner().Definition().Processes) }

// Name returns a process's name, as traces show it.
func (w *World) Name(id ID) string { return w.inner().Definition().Names[id] }

// IsUp reports whether a process is up.
func (w *World) IsUp(id ID) bool { return w.inner().IsUp(int(id)) }

// InFlight returns the number of messages in transit.
func (w *World) InFlight() int { return w.inner().InFlight() }
