package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"mcheck/internal/base/machine"
	"mcheck/internal/base/words"
	"mcheck/traces"
)

// Limits bounds the writing of a trace. A zero field is no limit.
type Limits struct {
	Memory   int64 // in bytes, for the whole program
	Deadline time.Time
}

// LimitsAfter returns the limits for the traces of a check that has run for a while,
// from its own. They get part of a second past the timeout, so that a late find is still written.
func LimitsAfter(elapsed, timeout time.Duration, memory int64) Limits {
	const grace, least = 600 * time.Millisecond, 300 * time.Millisecond
	limits := Limits{Memory: memory}
	if memory == 0 {
		limits.Memory = machine.SpareMemory()
	}
	if timeout > 0 {
		limits.Deadline = time.Now().Add(max(timeout+grace-elapsed, least))
	}
	return limits
}

// ErrLimit is the error for a trace that cannot be written within its [Limits].
var ErrLimit = errors.New("past a limit")

// cost bounds the bytes that a format holds, for each step or message of a trace
// and for each byte of its states.
type cost struct{ event, state int64 }

// These are the measured peaks, with a third to spare.
var textCost, dataCost, pictureCost = cost{200, 8}, cost{600, 14}, cost{4000, 36}

// trifle is so little memory that it is worth taking under any limit.
const trifle = 4 << 20

// WriteWithin is Write, except that it refuses a trace that would take too much
// memory, and gives up at the deadline. It sets the runtime's memory limit meanwhile.
func (f Format) WriteWithin(limits Limits, w io.Writer, t *traces.Trace) error {
	if need := f.cost.of(t); limits.Memory > 0 && need > trifle {
		debug.FreeOSMemory()
		if room := limits.Memory - limits.Memory/8 - machine.Held(); need > room {
			return fmt.Errorf("%w: a run of %s may take %s MiB more as %s (--max-memory)",
				ErrLimit, words.Count(len(t.Steps), "step"), words.Number(need>>20), f.Name)
		}
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(limits.Memory - limits.Memory/8))
	}
	if limits.Deadline.IsZero() {
		return f.Write(w, t)
	}
	// A format may work for long before it writes, so it is left behind, to end at its next write.
	ctx, cancel := context.WithDeadline(context.Background(), limits.Deadline)
	defer cancel()
	late := fmt.Errorf("%w: time ran out (--timeout)", ErrLimit)
	if ctx.Err() != nil {
		return late
	}
	from, to := io.Pipe()
	context.AfterFunc(ctx, func() { to.CloseWithError(late) })
	go func() { to.CloseWithError(f.Write(to, t)) }()
	_, err := io.Copy(w, from)
	return err
}

func (c cost) of(t *traces.Trace) int64 {
	var bytes int64
	for k := range len(t.Steps) + 1 {
		state := t.At(k)
		bytes += size(state.Value)
		for _, channel := range state.Channels {
			bytes += size(traces.Value{Items: channel.Messages})
		}
	}
	return c.event*int64(len(t.Steps)+len(t.Messages)) + c.state*bytes
}

// size is about the length of a value as text.
func size(v traces.Value) int64 {
	bytes := int64(len(v.Field) + len(v.Text) + 8)
	for _, item := range v.Items {
		bytes += size(item)
	}
	return bytes
}
