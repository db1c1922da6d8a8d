package material

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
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
	limit   int // if not 0, entries past it push others out
}

type entry[V any] struct {
	once  sync.Once
	done  atomic.Bool
	value V
	err   error
	deps  deps
}

// get returns the value for a key, and adds its files to d if that is not nil.
func (m *memo[K, V]) get(key K, d *deps, compute func(*deps) (V, error)) (V, error) {
	m.mu.Lock()
	e := m.entries[key]
	if e == nil {
		if m.entries == nil {
			m.entries = map[K]*entry[V]{}
		}
		if m.limit > 0 && len(m.entries) >= m.limit {
			for victim := range m.entries {
				delete(m.entries, victim)
				break
			}
		}
		e = new(entry[V])
		m.entries[key] = e
	}
	m.mu.Unlock()
	e.once.Do(func() {
		e.value, e.err = compute(&e.deps)
		e.done.Store(true)
	})
	if d != nil {
		*d = append(*d, e.deps...)
	}
	return e.value, e.err
}

func (m *memo[K, V]) has(key K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	return e != nil && e.done.Load()
}

// finished returns the entries that are complete and that keep accepts.
func (m *memo[K, V]) finished(keep func(deps) bool) map[K]*entry[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := make(map[K]*entry[V], len(m.entries))
	for key, e := range m.entries {
		if e.done.Load() && (keep == nil || keep(e.deps)) {
			kept[key] = e
		}
	}
	return kept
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
