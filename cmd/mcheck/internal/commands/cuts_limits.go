package commands

import (
	"context"
	"runtime/debug"
	"time"

	"mcheck/internal/base/machine"
	"mcheck/internal/cli"
	"mcheck/properties/causality"
)

const (
	// leastMemory is the lowest limit that the process as a whole is held to, since it needs some to run at all.
	leastMemory = 48 << 20
	// codeMemory is about what the program's own code takes, which the runtime does not count.
	codeMemory = 16 << 20
)

// watch returns a context that ends when the time is up, unless timeout is 0,
// or when the process takes more than its memory.
func watch(ctx context.Context, timeout time.Duration, memory int64) (_ context.Context, stop func()) {
	memory = max(memory, leastMemory)
	ctx, cancel := context.WithCancelCause(ctx)
	before := debug.SetMemoryLimit((memory - codeMemory) / 10 * 9) // so that garbage is collected before it counts
	go func() {
		started := time.Now()
		for range time.Tick(2 * time.Millisecond) {
			switch {
			case ctx.Err() != nil:
				return
			case timeout > 0 && time.Since(started) > timeout:
				cancel(context.DeadlineExceeded)
			case memoryInUse() > memory:
				cancel(causality.ErrMemoryLimit)
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		debug.SetMemoryLimit(before)
	}
}

func memoryInUse() int64 { return codeMemory + machine.Held() }

// limited waits for work only as long as ctx lasts, and then returns the cause of its end.
func limited[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	var result T
	err = cli.Abandonable(ctx, func() (err error) {
		result, err = work()
		return err
	})
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return none, context.Cause(ctx)
	}
	return none, err
}
