// Package shared shares device objects by their content.
package shared

import "sync"

// Closer is an object that a [Cache] can hold.
type Closer interface{ Close() }

// Cache makes each object once, however many goroutines ask for it, and closes it
// when its last claim is released. Failures are not kept. The zero value is ready.
type Cache[K comparable, V Closer] struct {
	mu      sync.Mutex
	entries map[K]*Entry[K, V]
}

// Entry is an object in a cache.
type Entry[K comparable, V Closer] struct {
	Value V

	cache *Cache[K, V]
	key   K
	made  sync.WaitGroup
	err   error
	// The cache's lock guards these.
	claims   int
	finished bool
}

// Claim keeps an object open. An [Entry] of any cache is one.
type Claim interface {
	Retain()
	Release()
}

// Claim returns the object for a key, which the caller releases. It calls create
// if there is none, and waits if another goroutine is creating it.
func (c *Cache[K, V]) Claim(key K, create func() (V, error)) (*Entry[K, V], error) {
	e, isNew := c.reserve(key)
	if isNew {
		e.Value, e.err = create()
		c.finish(e)
	}
	e.made.Wait()
	if e.err != nil {
		return nil, e.err
	}
	return e, nil
}

func (c *Cache[K, V]) reserve(key K) (e *Entry[K, V], isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, found := c.entries[key]
	if !found {
		if c.entries == nil {
			c.entries = map[K]*Entry[K, V]{}
		}
		e = &Entry[K, V]{cache: c, key: key}
		e.made.Add(1)
		c.entries[key] = e
	}
	e.claims++
	return e, !found
}

func (c *Cache[K, V]) finish(e *Entry[K, V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e.finished = true
	if e.err != nil {
		delete(c.entries, e.key)
	}
	e.made.Done()
}

// ClaimReady is [Cache.Claim] for a caller that must not wait. It returns nil
// unless the object has been made.
func (c *Cache[K, V]) ClaimReady(key K) *Entry[K, V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil || !e.finished {
		return nil
	}
	e.claims++
	return e
}

// Has reports whether the object for a key has been made.
func (c *Cache[K, V]) Has(key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	return e != nil && e.finished
}

// Len counts the objects.
func (c *Cache[K, V]) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries)
}

// Values returns the objects that have been made, with no claim on them.
func (c *Cache[K, V]) Values() []V {
	c.mu.Lock()
	defer c.mu.Unlock()
	values := make([]V, 0, len(c.entries))
	for _, e := range c.entries {
		if e.finished {
			values = append(values, e.Value)
		}
	}
	return values
}

// Retain adds a claim. The caller must hold one already.
func (e *Entry[K, V]) Retain() {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.claims++
}

// Release gives up a claim. It does nothing on nil.
func (e *Entry[K, V]) Release() {
	if e == nil {
		return
	}
	e.cache.mu.Lock()
	e.claims--
	wasLast := e.claims == 0
	if wasLast {
		delete(e.cache.entries, e.key)
	}
	e.cache.mu.Unlock()
	if wasLast {
		e.Value.Close()
	}
}
