// Package batch does one job for many materials, and reports each fault once: a
// broken library is one fault, however many materials meet it.
package batch

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Run calls do for 0 to n-1 in parallel. It returns their errors as [Join] does,
// or the context's.
func Run(ctx context.Context, n int, do func(i int) error) error {
	errs := make([]error, n)
	Each(ctx, n, func(i int) { errs[i] = do(i) })
	if err := ctx.Err(); err != nil {
		return err
	}
	return Join(errs...)
}

// Each calls do for 0 to n-1 in parallel, or for fewer if ctx ends.
func Each(ctx context.Context, n int, do func(i int)) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	work := func() {
		for i := int(next.Add(1) - 1); i < n && ctx.Err() == nil; i = int(next.Add(1) - 1) {
			do(i)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// Faults gathers errors in order, each once. It is for one goroutine.
type Faults struct {
	list []error
	seen map[string]bool
}

// Add records the errors in err, and reports whether there were any.
func (f *Faults) Add(err error) bool {
	if err == nil {
		return false
	}
	for _, one := range Split(err) {
		if text := one.Error(); !f.seen[text] {
			if f.seen == nil {
				f.seen = map[string]bool{}
			}
			f.seen[text], f.list = true, append(f.list, one)
		}
	}
	return true
}

// Err returns all the faults joined, or nil.
func (f *Faults) Err() error { return errors.Join(f.list...) }

// Join is errors.Join without repeats.
func Join(errs ...error) error {
	var f Faults
	for _, err := range errs {
		f.Add(err)
	}
	return f.Err()
}

// Split undoes errors.Join.
func Split(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, inner := range joined.Unwrap() {
		all = append(all, Split(inner)...)
	}
	return all
}
