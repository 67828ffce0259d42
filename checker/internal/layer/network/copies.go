package network

import (
	"mcheck/checker/internal/codec"
	"mcheck/checker/internal/layer"
)

// probes is the part of a machine that runs functions through codec.Run.
type probes struct {
	copies *codec.Copies
	idle   []*codec.Copies // for a function that is remembered while another is running
	// mayBeEmpty says, by part, that a cached value has had an empty map or slice.
	mayBeEmpty []bool
	// varied holds the parts that the current probe has been given in place of cached ones.
	varied    map[cacheKey]any
	variedRun int

	handlerInputs, worldInputs int
}

// Each worker probes so many inputs of handlers, and of functions of the whole world, and then one in so many.
const probedHandlerInputs, probedWorldInputs, probeEvery = 200_000, 10_000, 16

func probing(inputs *int, all int) codec.Probing {
	*inputs++
	if *inputs <= all || *inputs%probeEvery == 0 {
		return codec.ProbeFully
	}
	return codec.NoProbe
}

// faithfully runs a function of the whole world.
func faithfully[R any](m *machine, run func() R, same func(a, b R) bool) R {
	return codec.Run(m.copies, probing(&m.worldInputs, probedWorldInputs), run, same)
}

// apart is faithfully for a function that is remembered on its own, while another may be running.
func apart[V comparable](m *machine, run func() V) V {
	if len(m.idle) == 0 {
		m.idle = append(m.idle, layer.NewCopies(m.cursor))
	}
	outer, last := m.copies, len(m.idle)-1
	m.copies, m.idle, m.variedRun = m.idle[last], m.idle[:last], -1
	defer func() { m.copies, m.idle, m.variedRun = outer, append(m.idle, m.copies), -1 }()
	return faithfully(m, run, equal)
}

func equal[V comparable](a, b V) bool { return a == b }

// variant returns the value that a probe sees in place of a cached one, or else nil.
func (w *World) variant(part int) any {
	m := w.machine
	if !m.copies.Varied() {
		m.copies.Given()
		return nil
	}
	if m.variedRun != m.copies.Runs {
		m.varied, m.variedRun = map[cacheKey]any{}, m.copies.Runs
	}
	key := cacheKey{part, w.part(part)}
	if m.varied[key] == nil {
		m.varied[key] = m.decode(&codec.Reader{Copies: m.copies}, part, key.bytes)
	}
	return m.varied[key]
}

// decodeShared decodes a value for the cache.
func (m *machine) decodeShared(part int, bytes string) any {
	r := &m.cache.reader
	empties := r.Empties
	value := m.decode(r, part, bytes)
	if r.Empties > empties {
		m.mayBeEmpty[part] = true
		m.copies.Given()
	}
	return value
}

// Copy returns a pointer to a fresh value with some bytes, for a handler.
func (c *Context) Copy(t *codec.Type, bytes string) any { return c.machine.copy(t, bytes) }

func (m *machine) copy(t *codec.Type, bytes string) any {
	return (&codec.Reader{Rest: bytes, Copies: m.copies}).New(t)
}
