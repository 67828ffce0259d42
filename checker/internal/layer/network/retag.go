package network

import (
	"fmt"

	"mcheck/checker/internal/guard"
)

// Retagger changes one tag by a value of the same type. Unlike a loop over the
// messages in transit, it can be remembered channel by channel.
type Retagger struct {
	guard.Site
	Change func(tag, by any) // both are pointers
}

// retagOrder has a retagger change the tags of all that is in transit to one process.
type retagOrder struct {
	retagger *Retagger
	observer *Record
	to       int
	by       string
}

// Retag has the tags of the messages to a process changed, once all observers have seen the step.
func (e *Event) Retag(r *Retagger, to int, by any) {
	m := e.After.machine
	m.exists("retags the messages to", to)
	e.orders = append(e.orders, retagOrder{r, e.observer, to, m.encode(e.observer.Tag, by, "")})
}

// retagLetters carries out an order on the letters of one channel.
func (m *machine) retagLetters(order retagOrder, letters []letter) {
	o := order.observer
	for i := range letters {
		before, tag, after := m.splitTags(o, letters[i].tags)
		m.cursor.At = &order.retagger.Site
		changed := faithfully(m, func() string {
			fresh := m.copy(o.Tag, tag)
			order.retagger.Change(fresh, m.copy(o.Tag, order.by))
			return m.encode(o.Tag, fresh, tag)
		}, equal)
		letters[i].tags = before + changed + after
	}
}

// numberedOrder is an order with a number, which is the same for equal orders.
type numberedOrder struct {
	retagOrder
	number uint32
}

func (e *expander) numberOrders(orders []retagOrder) []*numberedOrder {
	numbered := make([]*numberedOrder, len(orders))
	for i, order := range orders {
		if e.watchers.orders[order] == nil {
			name := fmt.Sprintf("%p %d %d %s", order.retagger, order.observer.tag, order.to, order.by)
			e.watchers.orders[order] = &numberedOrder{order, e.names.Intern(name)}
		}
		numbered[i] = e.watchers.orders[order]
	}
	return numbered
}

// carryOut writes the channels that an order changes.
func (e *expander) carryOut(order *numberedOrder) {
	first := e.channelPart(0, order.to)
	for part := first; part < first+len(e.Processes); part++ {
		id := e.Fields[part]
		if id == e.cache.empty[part] {
			continue
		}
		input := id<<32 | uint64(order.number)
		result := e.watchers.retagged.Find(input, uint64(part))
		if result == nil {
			letters := lettersOf(e.world.part(part))
			e.retagLetters(order.retagOrder, letters)
			result = e.watchers.retagged.Put(input, uint64(part), e.Tables[part].Intern(e.seal(letters)))
		}
		if uint64(*result) != id {
			e.write(uint32(part), *result)
		}
	}
}
