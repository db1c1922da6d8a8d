package materialsystem

import (
	"sync"
)

type closer interface{ Close() }

// cache shares objects by content. Each is made once, however many goroutines
// ask, and closed when its last claim is released. Failures are not kept.
type cache[K comparable, V closer] struct {
	mu      sync.Mutex
	entries map[K]*shared[K, V]
}

// shared is an object in a cache.
type shared[K comparable, V closer] struct {
	cache    *cache[K, V]
	key      K
	claims   int // guarded by cache.mu, like finished
	finished bool
	made     sync.WaitGroup
	value    V
	err      error
}

// claim keeps a shared object open.
type claim interface {
	retain()
	release()
}

// claim returns the object for a key, which the caller releases.
func (c *cache[K, V]) claim(key K, create func() (V, error)) (*shared[K, V], error) {
	c.mu.Lock()
	e, found := c.entries[key]
	if !found {
		if c.entries == nil {
			c.entries = map[K]*shared[K, V]{}
		}
		e = &shared[K, V]{cache: c, key: key}
		e.made.Add(1)
		c.entries[key] = e
	}
	e.claims++
	c.mu.Unlock()
	if !found {
		e.value, e.err = create()
		c.mu.Lock()
		if e.finished = true; e.err != nil {
			delete(c.entries, key)
		}
		c.mu.Unlock()
		e.made.Done()
	}
	if e.made.Wait(); e.err != nil {
		return nil, e.err
	}
	return e, nil
}

// has reports whether claim would return at once.
func (c *cache[K, V]) has(key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	return e != nil && e.finished
}

func (c *cache[K, V]) len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries)
}

func (e *shared[K, V]) retain() {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.claims++
}

// release does nothing on nil.
func (e *shared[K, V]) release() {
	if e == nil {
		return
	}
	e.cache.mu.Lock()
	e.claims--
	last := e.claims == 0
	if last {
		delete(e.cache.entries, e.key)
	}
	e.cache.mu.Unlock()
	if last {
		e.value.Close()
	}
}
