// ABD: a multi-writer register on a majority of replicas, with three hand-made ways to judge linearizability.
package main

import (
	"slices"

	"mcheck"
	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

type ID = process.ID

type stamped struct{ Seq, Value int } // values are unique, so they break ties

func (a stamped) less(b stamped) bool { return a.Seq < b.Seq || a.Seq == b.Seq && a.Value < b.Value }

type msg struct {
	Kind string
	Op   int
	V    stamped
}
type replica struct{ V stamped }
type client struct {
	Op, Phase int // Phase: 0 idle, 1 query, 2 update
	Writes    int // 0 for a read
	Best      stamped
	Acks      process.Set
	Result    int
}

// event is a call or a return.
type event struct {
	Client ID
	Call   bool
	Value  int // of a call: what it writes, or 0; of a return: its result
}

// config is one way to have linearized the history so far.
type config struct {
	Value int
	Done  [8]int8 // 1 + the result of each pending operation that has taken effect
}
type monitor struct {
	Pending [8]int8 // 1 + the argument
	Configs []config
}

func (m *monitor) add(e event) {
	c := e.Client
	if e.Call {
		m.Pending[c] = int8(1 + e.Value)
		for i := 0; i < len(m.Configs); i++ {
			for d, arg := range m.Pending {
				k := m.Configs[i]
				if arg == 0 || k.Done[d] != 0 {
					continue
				}
				if arg > 1 {
					k.Value = int(arg - 1)
				}
				k.Done[d] = int8(1 + k.Value)
				if !slices.Contains(m.Configs, k) {
					m.Configs = append(m.Configs, k)
				}
			}
		}
	} else {
		m.Pending[c] = 0
		m.Configs = slices.DeleteFunc(m.Configs, func(k config) bool { return k.Done[c] != int8(1+e.Value) })
		for i := range m.Configs {
			m.Configs[i].Done[c] = 0
		}
	}
	slices.SortFunc(m.Configs, func(a, b config) int {
		if a.Value != b.Value {
			return a.Value - b.Value
		}
		return slices.Compare(a.Done[:], b.Done[:])
	})
	m.Configs = slices.Compact(m.Configs)
}

func build(s *checker.Settings) checker.Checkable {
	nc := s.Int("clients", 2, 1, 4, "clients; the first `writers` write, the rest read")
	writers := s.Int("writers", 1, 0, 4, "")
	ops := s.Int("ops", 2, 1, 4, "operations of each reader; a writer does one")
	bug := s.Choice("bug", "a planted bug", "none", "no-write-back")
	how := s.Choice("how", "how to judge linearizability", "log", "observer", "not")
	sys := process.New[msg](s)
	clients := process.NewRole(sys, "c", nc, client{})
	replicas := process.NewRole(sys, "r", 3, replica{})
	replicas.Symmetric()
	type self = process.Self[client, msg]

	record := func(*self, event) {}
	switch how {
	case "log":
		log := process.NewLog[event](sys, "history")
		record = func(p *self, e event) { log.Append(p, e) }
		sys.Require(properties.Invariant("linearizable", func(w *process.World) bool {
			m := monitor{Configs: []config{{}}}
			for _, e := range log.Entries(w) {
				m.add(e)
			}
			return len(m.Configs) > 0
		}))
	case "observer":
		// A handler cannot tell an observer anything, so calls and returns are inferred from the states.
		o := process.Observe(sys, "lin", monitor{Configs: []config{{}}}, func(m *monitor, e *process.Event[msg, struct{}]) {
			if e.Process == process.Nobody || !clients.IDs().Has(e.Process) {
				return
			}
			was, is := clients.State(e.Before, e.Process), clients.State(e.After, e.Process)
			if was.Phase == 0 && is.Phase != 0 {
				m.add(event{e.Process, true, is.Writes})
			} else if was.Phase != 0 && is.Phase == 0 {
				m.add(event{e.Process, false, is.Result})
			}
		})
		sys.Require(properties.Invariant("linearizable", func(w *process.World) bool { return len(o.State(w).Configs) > 0 }))
	default:
		sys.Require(properties.Invariant("linearizable", func(w *process.World) bool { return true }))
	}

	clients.Action("call", process.Optional,
		func(p *self) bool {
			return p.State.Phase == 0 && (p.State.Op == 0 || int(p.ID) >= writers && p.State.Op < ops)
		},
		func(p *self) {
			*p.State = client{Op: p.State.Op + 1, Phase: 1}
			if int(p.ID) < writers {
				p.State.Writes = int(p.ID) + 1
			}
			record(p, event{p.ID, true, p.State.Writes})
			p.Multicast(replicas.IDs(), msg{Kind: "query", Op: p.State.Op})
		})
	clients.Receive(func(p *self, from ID, m msg) {
		c := p.State
		if m.Op != c.Op || !(c.Phase == 1 && m.Kind == "value" || c.Phase == 2 && m.Kind == "ack") {
			return
		}
		if c.Best.less(m.V) {
			c.Best = m.V
		}
		if c.Acks.Add(from); c.Acks.Len() < 2 {
			return
		}
		if c.Phase == 1 && (c.Writes != 0 || bug == "none") {
			if c.Writes != 0 {
				c.Best = stamped{c.Best.Seq + 1, c.Writes}
			}
			c.Phase, c.Acks = 2, 0
			p.Multicast(replicas.IDs(), msg{"update", c.Op, c.Best})
			return
		}
		*c = client{Op: c.Op, Result: c.Best.Value}
		record(p, event{p.ID, false, c.Result})
	})
	replicas.Receive(func(p *process.Self[replica, msg], from ID, m msg) {
		if m.Kind == "query" {
			p.Send(from, msg{"value", m.Op, p.State.V})
			return
		}
		if p.State.V.less(m.V) {
			p.State.V = m.V
		}
		p.Send(from, msg{Kind: "ack", Op: m.Op})
	})
	return sys
}

func main() { mcheck.Main(checker.Model{Name: "abd", Build: build}) }
