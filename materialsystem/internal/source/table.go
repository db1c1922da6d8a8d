package source

import (
	"maps"
	"slices"
	"sync"
	"weak"
)

// table holds values by key. If it has a limit, it keeps that many alive, and
// still finds the others for as long as something else holds them. Its methods
// may be called concurrently.
type table[K comparable, V any] struct {
	limit int
	// swept, if set, is called under the lock with the values that remain, whenever collected ones are dropped.
	swept func(remaining []*V)

	mu      sync.Mutex
	kept    map[K]*V
	evicted map[K]weak.Pointer[V]
	sweepAt int
}

// find returns a key's value, or nil.
func (t *table[K, V]) find(key K) *V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lookUp(key)
}

// claim returns a key's value, which is zero if it is new.
func (t *table[K, V]) claim(key K) *V {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := t.kept[key]
	if v == nil {
		v = t.evicted[key].Value()
		if v == nil {
			v = new(V)
		}
		t.keep(key, v)
	}
	return v
}

// replace gives a key a value, and reports true, unless it has another than old.
func (t *table[K, V]) replace(key K, old, v *V) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now := t.lookUp(key); now != nil && now != old {
		return false
	}
	t.keep(key, v)
	return true
}

// all returns the values that the table keeps alive.
func (t *table[K, V]) all() map[K]*V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.kept)
}

// The methods from here on need the lock.

func (t *table[K, V]) lookUp(key K) *V {
	if v := t.kept[key]; v != nil {
		return v
	}
	return t.evicted[key].Value()
}

func (t *table[K, V]) keep(key K, v *V) {
	if t.kept == nil {
		t.kept = map[K]*V{}
	}
	if t.limit > 0 && len(t.kept) >= t.limit {
		t.evictOne()
	}
	delete(t.evicted, key)
	t.kept[key] = v
	if len(t.evicted) > t.sweepAt {
		t.sweep()
	}
}

func (t *table[K, V]) evictOne() {
	if t.evicted == nil {
		t.evicted = map[K]weak.Pointer[V]{}
	}
	for key, v := range t.kept {
		t.evicted[key] = weak.Make(v)
		delete(t.kept, key)
		return
	}
}

// sweep runs each time that the evicted have doubled, so its cost for each is constant.
func (t *table[K, V]) sweep() {
	remaining := slices.Collect(maps.Values(t.kept))
	for key, pointer := range t.evicted {
		if v := pointer.Value(); v != nil {
			remaining = append(remaining, v)
		} else {
			delete(t.evicted, key)
		}
	}
	t.sweepAt = 2*len(t.evicted) + t.limit
	if t.swept != nil {
		t.swept(remaining)
	}
}
