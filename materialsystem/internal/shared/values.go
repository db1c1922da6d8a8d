package shared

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
