package source

import (
	"context"
	"sync"
	"sync/atomic"
)

// Cache makes each value once, however many goroutines ask, for keys that say all
// that goes into it. Errors are remembered too. The zero value keeps everything.
type Cache[K comparable, V any] struct{ entries table[K, cached[V]] }

type cached[V any] struct {
	once  sync.Once
	value V
	err   error
}

// Anchor is put in a value of a [Cache], so that the cache finds the value for as long as it is in use.
type Anchor struct{ entry *sync.Once }

// Limit says how many values to keep that nothing uses. Call it before Get.
func (c *Cache[K, V]) Limit(values int) { c.entries.limit = values }

// Get returns the value for a key.
func (c *Cache[K, V]) Get(key K, compute func(Anchor) (V, error)) (V, error) {
	e := c.entries.claim(key)
	e.once.Do(func() { e.value, e.err = compute(Anchor{&e.once}) })
	return e.value, e.err
}

// Memo remembers one kind of thing that is made from files, by name. Each
// [Snapshot] has a memo of its own for each kind, which makes each value once,
// however many goroutines ask. Errors are remembered too.
type Memo[V any] struct {
	files   *Snapshot
	entries table[string, entry[V]]
	pool    *Pool[V]
}

// Pool holds the newest values of the memos of a [Live]'s snapshots: those that
// some [Deps] keeps, and a few more. The zero value is ready.
type Pool[V any] struct {
	once    sync.Once
	entries table[string, Result[V]]
}

// keptResults bounds what a pool keeps that nothing uses.
const keptResults = 128

// Result is the outcome of making one value. It never changes.
type Result[V any] struct {
	Value V
	Err   error
	Deps  Deps
}

type entry[V any] struct {
	once   sync.Once
	turn   chan struct{} // a lock that a context can give up on, which once makes
	result atomic.Pointer[Result[V]]
}

// Start ties a memo to its snapshot. Only snapshots of a [Live] use the pool.
func (m *Memo[V]) Start(files *Snapshot, pool *Pool[V]) {
	m.files = files
	if files.live != nil {
		pool.once.Do(func() { pool.entries.limit = keptResults })
		m.pool = pool
	}
}

// Inherit gives a memo, which is not yet shared, the results of another whose files are the same.
func (m *Memo[V]) Inherit(from *Memo[V]) {
	for name, result := range from.Results() {
		if !m.files.differs(result.Deps.Files) {
			m.entries.claim(name).result.Store(result)
		}
	}
}

// Get returns the value for a name, and adds what it was made from to d. compute
// adds the same to its argument. Get gives up when ctx ends, as compute must, and
// then leaves the work to the next caller.
func (m *Memo[V]) Get(ctx context.Context, name string, d *Deps, compute func(*Deps) (V, error)) (V, error) {
	e := m.entries.claim(name)
	result := e.result.Load()
	if result == nil {
		result = m.finish(ctx, name, e, compute)
	}
	if result == nil {
		var none V
		return none, ctx.Err()
	}
	d.addWork(&result.Deps)
	return result.Value, result.Err
}

// finish returns nil if ctx ends first.
func (m *Memo[V]) finish(ctx context.Context, name string, e *entry[V], compute func(*Deps) (V, error)) *Result[V] {
	if result, isCurrent := m.pooled(name); isCurrent {
		e.result.CompareAndSwap(nil, result)
		return e.result.Load()
	}
	e.once.Do(func() { e.turn = make(chan struct{}, 1) })
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return nil
	}
	if result := e.result.Load(); result != nil {
		return result
	}
	result := new(Result[V])
	result.Value, result.Err = compute(&result.Deps)
	if result.Err != nil && ctx.Err() != nil {
		return nil
	}
	e.result.CompareAndSwap(nil, m.share(name, result))
	return e.result.Load()
}

// pooled returns the pool's result, if any, and whether its files are this snapshot's.
func (m *Memo[V]) pooled(name string) (result *Result[V], isCurrent bool) {
	if m.pool == nil {
		return nil, false
	}
	result = m.pool.entries.find(name)
	return result, result != nil && !m.files.differs(result.Deps.Files)
}

// share offers a success to other snapshots. If one of them has made the same
// meanwhile, it returns theirs, so that what is keyed by the value is shared too.
func (m *Memo[V]) share(name string, result *Result[V]) *Result[V] {
	for m.pool != nil && result.Err == nil {
		other, isCurrent := m.pooled(name)
		if isCurrent {
			return other
		}
		if m.pool.entries.replace(name, other, result) {
			break
		}
	}
	return result
}

// Has reports whether Get would have nothing to compute.
func (m *Memo[V]) Has(name string) bool {
	if e := m.entries.find(name); e != nil && e.result.Load() != nil {
		return true
	}
	_, isCurrent := m.pooled(name)
	return isCurrent
}

// Results returns all that the memo has finished.
func (m *Memo[V]) Results() map[string]*Result[V] {
	results := map[string]*Result[V]{}
	for name, e := range m.entries.all() {
		if result := e.result.Load(); result != nil {
			results[name] = result
		}
	}
	return results
}
