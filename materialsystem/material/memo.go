package material

import (
	"context"
	"encoding/binary"
	"maps"
	"sync"
	"sync/atomic"
	"weak"
)

// hash identifies content.
type hash = [16]byte

// dep is one version of one file.
type dep struct {
	name    string
	version hash
	via     []string // the symbolic links on the way, and their target
}

// deps lists the files that something was made from, perhaps with repeats.
type deps []dep

// memo makes each value once, however many goroutines ask, and remembers the
// files that went into it. Errors are remembered too.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
	// limit, if not 0, is how many entries the memo itself keeps alive. It still
	// finds the others for as long as something holds their values.
	limit   int
	evicted map[K]weak.Pointer[entry[V]]
	sweepAt int
}

type entry[V any] struct {
	once  sync.Once
	turn  chan struct{} // await's lock, which once makes
	done  atomic.Bool
	value V
	err   error
	deps  deps
}

// anchor is embedded in the values of a memo that has a limit. It keeps a
// value's entry alive with the value.
type anchor struct{ entry *deps }

// get returns the value for a key, and adds its files to d if that is not nil.
// compute is handed the list of its own files, which is part of its entry.
func (m *memo[K, V]) get(key K, d *deps, compute func(*deps) (V, error)) (V, error) {
	e := m.entry(key)
	e.once.Do(func() {
		e.value, e.err = compute(&e.deps)
		e.done.Store(true)
	})
	if d != nil {
		*d = append(*d, e.deps...)
	}
	return e.value, e.err
}

// await is get for a memo whose values may take for ever. It gives up when ctx
// ends, as compute must, and then leaves the work to the next caller.
func (m *memo[K, V]) await(ctx context.Context, key K, d *deps, compute func(*deps) (V, error)) (V, error) {
	e := m.entry(key)
	if !e.done.Load() && !e.finish(ctx, compute) {
		var none V
		return none, ctx.Err()
	}
	if d != nil {
		*d = append(*d, e.deps...)
	}
	return e.value, e.err
}

// finish reports false if ctx ends before the entry is complete.
func (e *entry[V]) finish(ctx context.Context, compute func(*deps) (V, error)) bool {
	e.once.Do(func() { e.turn = make(chan struct{}, 1) })
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return false
	}
	if e.done.Load() {
		return true
	}
	e.deps = nil
	e.value, e.err = compute(&e.deps)
	e.done.Store(e.err == nil || ctx.Err() == nil)
	return e.done.Load()
}

func (m *memo[K, V]) entry(key K) *entry[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	if e != nil {
		return e
	}
	if e = m.evicted[key].Value(); e == nil {
		e = new(entry[V])
	}
	delete(m.evicted, key)
	if m.entries == nil {
		m.entries = map[K]*entry[V]{}
	}
	if m.limit > 0 && len(m.entries) >= m.limit {
		m.evict()
	}
	m.entries[key] = e
	return e
}

// evict lets go of any one entry.
func (m *memo[K, V]) evict() {
	if m.evicted == nil {
		m.evicted = map[K]weak.Pointer[entry[V]]{}
	}
	if len(m.evicted) > m.sweepAt {
		maps.DeleteFunc(m.evicted, func(_ K, p weak.Pointer[entry[V]]) bool { return p.Value() == nil })
		m.sweepAt = 2*len(m.evicted) + m.limit
	}
	for key, e := range m.entries {
		m.evicted[key] = weak.Make(e)
		delete(m.entries, key)
		return
	}
}

func (m *memo[K, V]) has(key K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	return e != nil && e.done.Load()
}

// finished returns the entries that are complete, in a memo without a limit.
func (m *memo[K, V]) finished() map[K]*entry[V] {
	var all memo[K, V]
	all.inherit(m, func(deps) bool { return true })
	return all.entries
}

// inherit starts a memo, which is not yet shared, with the complete entries of
// another whose files are current.
func (m *memo[K, V]) inherit(from *memo[K, V], current func(deps) bool) {
	from.mu.Lock()
	defer from.mu.Unlock()
	drop := func(e *entry[V]) bool { return e == nil || !e.done.Load() || !current(e.deps) }
	m.entries, m.evicted = map[K]*entry[V]{}, maps.Clone(from.evicted)
	maps.Copy(m.entries, from.entries)
	maps.DeleteFunc(m.entries, func(_ K, e *entry[V]) bool { return drop(e) })
	maps.DeleteFunc(m.evicted, func(_ K, p weak.Pointer[entry[V]]) bool { return drop(p.Value()) })
}

// appendNumbers and appendTexts build the bytes of a key.
func appendNumbers(key []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		key = binary.AppendUvarint(key, n)
	}
	return key
}

func appendTexts(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = append(appendNumbers(key, uint64(len(text))), text...)
	}
	return key
}
