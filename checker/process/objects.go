package process

import (
	"fmt"
	"reflect"

	"mcheck/checker"
	"mcheck/checker/internal/contents"
	"mcheck/checker/internal/guard"
	"mcheck/checker/internal/layer/network"
)

// Objects is a role whose processes are real objects of type O, such as the nodes of a
// library that does no I/O of its own. A handler is given the object, as its Self's State.
// Guards, properties and traces see only its view, of type V, which is what the methods of Role give.
type Objects[O, V, M any] struct {
	*Role[V, M]
	construct func(ID) *O
}

// NewObjects adds count processes, named as by [NewRole]. construct makes a new object, and view
// returns plain data that says what may be seen of one. It must not change the object.
//
// An object need not be plain data, for it is never copied: it is made anew and fed one history
// of its inputs. Two are the same state if all that they reach is equal, but for loggers and
// locks of the standard library, and the fields in leaveOut. Name each with its struct type, as in
// "node.hits". If two such objects are seen to behave differently, the model is at fault.
func NewObjects[O, V, M any](sys *System[M], name string, count int, construct func(ID) *O, view func(*O) V, leaveOut ...string) *Objects[O, V, M] {
	if construct == nil || view == nil {
		guard.Failf("has a role %q of objects without a constructor or a view", name)
	}
	r := &Objects[O, V, M]{newRole[V](sys, name, count), func(id ID) *O {
		object := construct(id)
		if object == nil {
			guard.Failf("has a constructor of role %q that returns nil", name)
		}
		return object
	}}
	r.def.Objects = &network.Objects{
		Site: guard.Here(fmt.Sprintf("an object of role %q", name)), Shape: contents.NewShape(reflect.TypeFor[O](), leaveOut),
		New:  func(id int) any { return r.construct(ID(id)) },
		View: func(object any) any { return new(view(object.(*O))) },
	}
	for id := r.first; id < r.end; id++ {
		sys.def.Construct(int(id))
	}
	return r
}

// feeding is the role as handlers see it.
func (r *Objects[O, V, M]) feeding() *Role[O, M] {
	return &Role[O, M]{sys: r.sys, def: r.def, members: r.members}
}

// Action is [Role.Action], with a guard on the view.
func (r *Objects[O, V, M]) Action(name string, fairness checker.Fairness, when func(*V) bool, do func(*Self[O, M])) *Action {
	a := r.feeding().Action(name, fairness, nil, do)
	if when != nil {
		a.def.When = func(c *network.Context) bool { return when(c.State.(*V)) }
	}
	return a
}

// Timeout is [Role.Timeout], with a guard on the view.
func (r *Objects[O, V, M]) Timeout(name string, when func(*V) bool, do func(*Self[O, M])) *Action {
	a := r.Action(name, Obligatory, when, do)
	a.def.Timeout = true
	return a
}

// Receive sets the handler for messages.
func (r *Objects[O, V, M]) Receive(handle func(p *Self[O, M], from ID, m M)) {
	r.feeding().Receive(handle)
}

// Start is [Role.Start].
func (r *Objects[O, V, M]) Start(start func(*Self[O, M])) { r.feeding().Start(start) }

// Recover sets what a process does in the step in which it restarts.
func (r *Objects[O, V, M]) Recover(restart func(*Self[O, M])) { r.feeding().Recover(restart) }

// Durable says what survives a crash, which otherwise leaves a new object. keep moves it from the old one to that.
func (r *Objects[O, V, M]) Durable(keep func(fresh, old *O)) {
	r.feeding().durable(func(p *Self[O, M]) *O { return r.construct(p.ID) }, keep)
}
