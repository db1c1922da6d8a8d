package store

import "slices"

// bufferBacklog is what the next flush has to do for storage buffers, in this order.
type bufferBacklog struct {
	// behind holds the materials whose buffers have changed under those that follow them, and where.
	behind map[*Material]byteRange
	// dirty has a claim on each one's buffer. A frozen content comes before its copy.
	dirty []*content
}

// markDirty has the next flush upload some of a content.
func (b *bufferBacklog) markDirty(c *content, r byteRange) {
	n := len(c.dirty)
	switch {
	case r.from >= r.to:
		return
	case n == 0:
		c.buffer.Retain()
		b.dirty = append(b.dirty, c)
	case c.dirty[n-1].touches(r):
		c.dirty[n-1] = c.dirty[n-1].join(r)
		return
	case n == cap(c.dirty): // the list follows the rows that have been set, not how often
		c.joinDirty()
		c.dirty = slices.Grow(c.dirty, len(c.dirty))
	}
	c.dirty = append(c.dirty, r)
}

func (s *Store) flushBuffers() error {
	b := &s.bufferBacklog
	for m := range b.behind {
		if err := m.settleBuffers(); err != nil {
			return err
		}
	}
	for i, c := range b.dirty {
		if err := c.upload(); err != nil {
			b.dirty = slices.Delete(b.dirty, 0, i)
			return err
		}
		c.buffer.Release()
	}
	b.dirty = slices.Delete(b.dirty, 0, len(b.dirty))
	return nil
}

func (c *content) upload() error {
	c.joinDirty()
	for _, r := range c.dirty {
		to := min(r.to, len(c.Data)) // it may have been cut short since
		from := min(r.from, to)
		if err := c.buffer.Value.Write(uint64(from), c.Data[from:to]); err != nil {
			return err
		}
	}
	c.dirty = c.dirty[:0]
	return nil
}
