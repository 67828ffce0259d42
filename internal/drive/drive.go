// Package drive takes an implementation through runs of a model, and shortens one that fails.
package drive

import (
	"context"
	"fmt"

	"mcheck/checker"
)

// Driver drives the implementations of one model.
type Driver[S any] struct {
	Initial []checker.Cursor[S]
	// Try takes a fresh implementation through a run. With an error it returns how many positions it came to.
	Try func(run []checker.Cursor[S]) (reached int, err error)
}

// Failure is a run at whose last position the implementation fails.
type Failure struct {
	Path checker.Path
	Err  error
	// Shortest says that every shorter run passes, and Flaky that this one has passed too.
	Shortest, Flaky bool
}

// run is a cursor for each position.
type run[S any] []checker.Cursor[S]

// Drive takes the runs until one fails, and shortens that. It returns nil if none does.
func (d *Driver[S]) Drive(ctx context.Context, paths []checker.Path) (*Failure, error) {
	for _, path := range paths {
		r, err := d.follow(path)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if failed, err := d.try(r); err != nil {
			return d.shorten(ctx, failed, err), nil
		}
	}
	return nil, nil
}

// Repeat takes just one run, as it is.
func (d *Driver[S]) Repeat(path checker.Path) (*Failure, error) {
	r, err := d.follow(path)
	if err != nil {
		return nil, err
	}
	if failed, err := d.try(r); err != nil {
		return failed.failure(err), nil
	}
	return nil, nil
}

func (r run[S]) failure(err error) *Failure { return &Failure{Path: r[len(r)-1].Path(), Err: err} }

// next returns the cursors that can extend a run, which may be empty.
func (d *Driver[S]) next(r run[S]) ([]checker.Cursor[S], error) {
	if len(r) == 0 {
		return d.Initial, nil
	}
	return r[len(r)-1].Next()
}

func (d *Driver[S]) follow(path checker.Path) (r run[S], err error) {
	for position, i := range path {
		next, err := d.next(r)
		if err != nil {
			return nil, err
		}
		if i < 0 || i >= len(next) {
			return nil, fmt.Errorf("the model has no such run: at position %d there is no move number %d", position, i)
		}
		r = append(r, next[i])
	}
	return r, nil
}

// try returns, with an error, the run as far as that.
func (d *Driver[S]) try(r run[S]) (failed run[S], err error) {
	reached, err := d.Try(r)
	return r[:reached], err
}
