package strain

import (
	"context"
	"time"
)

// Steps is how many steps a search has made, and how long it took to make and store them.
type Steps struct {
	Made int
	Time time.Duration

	began time.Time
}

type stepsKey struct{}

// Counting returns a context in which a search keeps count of its steps.
func Counting(ctx context.Context, steps *Steps) context.Context {
	steps.began = time.Now()
	return context.WithValue(ctx, stepsKey{}, steps)
}

// Counter returns what was given to Counting, or nil.
func Counter(ctx context.Context) *Steps {
	steps, _ := ctx.Value(stepsKey{}).(*Steps)
	return steps
}

// Add counts some more steps. It does nothing to a nil counter.
func (s *Steps) Add(made int) {
	if s != nil {
		s.Made, s.Time = s.Made+made, time.Since(s.began)
	}
}
