package store

import (
	"math/bits"
	"slices"
)

// backlog is what the next flush has to do, in this order.
type backlog struct {
	// first and last end a list through Instance.next, so that adding to it never allocates.
	first, last *Instance
	groups      []staleGroup
	placed      []placedInstance
	// moved holds the materials that have all their rows to be written.
	moved []*Material
	// held and versions are what the frame being recorded may still bind. Releasing
	// them last also lets their successors find whatever the two share.
	held     []holdings
	versions []*Version
}

// placedInstance is one that has a new slot or group, with what it drew before.
type placedInstance struct {
	*Instance
	// isNew says that it had no group, and so drew nothing of its own.
	isNew        bool
	before       Drawn
	beforeOffset uint32
}

// bindsAsBefore is for once its group has been refreshed.
func (p *placedInstance) bindsAsBefore() bool {
	return p.isNew || p.group.bindsAs(p.before) && (p.offset == p.beforeOffset || p.group.start != 0)
}

type staleGroup struct {
	*group
	material *Material
}

func (b *backlog) add(in *Instance) {
	if in.queued || in.isBase {
		return
	}
	in.queued = true
	if b.last == nil {
		b.first = in
	} else {
		b.last.next = in
	}
	b.last = in
}

func (b *backlog) removeFirst() {
	in := b.first
	b.first = in.next
	if b.first == nil {
		b.last = nil
	}
	in.next = nil
	in.queued = false
}

// Flush makes everything that has been set or committed take effect, and queues
// the uploads for it. An error is the device's: nothing may be bound until a later
// flush has done the rest.
func (s *Store) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flushes.Add(1)
	if s.table == nil {
		return s.flush()
	}
	_, completed := s.device.Frame()
	s.table.reclaim(completed)
	if err := s.flush(); err != nil {
		return err
	}
	return s.table.upload()
}

// HasFlushed reports whether Flush has ever been called.
func (s *Store) HasFlushed() bool { return s.flushes.Load() > 0 }

func (s *Store) flush() error {
	if err := s.globals.flush(); err != nil {
		return err
	}
	if err := s.flushBuffers(); err != nil {
		return err
	}
	b := &s.backlog
	for b.first != nil {
		in := b.first
		if err := in.flush(); err != nil {
			return err
		}
		b.removeFirst()
		if in.closed {
			in.bury()
		}
	}
	for i, g := range b.groups {
		if g.instances > 0 {
			if err := g.material.refresh(g.group); err != nil {
				b.groups = slices.Delete(b.groups, 0, i)
				return err
			}
		}
		g.stale = false
	}
	if slices.ContainsFunc(b.placed, func(p placedInstance) bool { return !p.bindsAsBefore() }) {
		s.revision.Add(1)
	}
	if s.table != nil {
		s.writeRows()
	}
	for _, held := range b.held {
		held.release()
	}
	for _, v := range b.versions {
		v.release()
	}
	*b = backlog{}
	return nil
}

func (in *Instance) flush() error {
	s := in.material.store
	v := in.material.Version()
	in.hasBeenFlushed = true
	switch {
	case in.closed:
		s.leave(in.group)
		in.slot.give()
		if s.table != nil {
			s.table.retireRow(in.row)
		}
		s.revision.Add(1)
		return nil
	case v == nil:
		return nil
	case in.misplaced:
		if err := in.place(v); err != nil {
			return err
		}
	}
	return in.uploadUniforms()
}

// place gives the instance a slot that fits v, and puts it in its group.
func (in *Instance) place(v *Version) error {
	s := in.material.store
	if !v.fits(in.slot) {
		var taken slot
		if v.stride > 0 {
			var err error
			taken, err = v.form.take(v.stride)
			if err != nil {
				return err
			}
		}
		in.slot.give()
		in.slot = taken
		in.dirty = allDirty
	}
	before := in.group
	placed := placedInstance{Instance: in, isNew: before == nil, beforeOffset: in.offset}
	if before != nil {
		placed.before = before.Drawn
	}
	if s.table != nil || before != nil {
		s.backlog.placed = append(s.backlog.placed, placed)
	}
	in.group = in.material.join(in.look, in.slot.page)
	s.leave(before)
	in.offset = in.slot.offset
	in.misplaced = false
	return nil
}

const allDirty = ^uint64(0)

// grain is the base-2 logarithm of the bytes that a bit of dirty stands for.
func (in *Instance) grain() int { return max(bits.Len(uint(len(in.values)-1))-6, 2) }

// markDirty has the next flush upload some of the values, which have been written.
func (in *Instance) markDirty(offset, size int) {
	if size == 0 {
		return
	}
	// Copying now spares the flush a second visit to the instance. Values that have outgrown their slot wait for the new one.
	if p := in.slot.page; p != nil && p.mirror != nil && len(in.values) <= int(in.slot.stride) {
		p.mirror.writeBytes(int(in.slot.offset)+offset, in.values[offset:][:size])
		return
	}
	grain := in.grain()
	first := offset >> grain
	last := (offset + size - 1) >> grain
	in.dirty |= (2<<(last-first) - 1) << first
	in.material.store.backlog.add(in)
}

// uploadUniforms writes each run of dirty bytes.
func (in *Instance) uploadUniforms() error {
	grain := in.grain()
	for in.dirty != 0 && in.slot.page != nil {
		first := bits.TrailingZeros64(in.dirty)
		end := first + bits.TrailingZeros64(^(in.dirty >> first))
		from := min(first<<grain, len(in.values))
		to := min(end<<grain, len(in.values))
		if err := in.slot.write(from, in.values[from:to]); err != nil {
			return err
		}
		in.dirty = in.dirty >> end << end
	}
	return nil
}
