package materialsystem

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Instance is a material with its own values. It starts with the material's, and
// follows those through reloads for every parameter that it has not set.
//
// Its methods may be called concurrently, even while it is being bound. What
// they change is drawn from the next [System.BeginFrame] on.
type Instance struct {
	// drawn is what Bind reads. Only BeginFrame changes it.
	drawn    drawn
	material *Material
	// The rest lies apart, so that a run of draws reads few cache lines.
	*upkeep
}

// upkeep is the part of an instance that System.mu guards.
type upkeep struct {
	// fault says why it cannot be drawn. Only BeginFrame changes it.
	fault error
	contents
	placement
	// dirty has a bit for each 64th of the values that the device has yet to see.
	dirty uint64
	// rewritten holds the choices whose buffers have new data.
	rewritten []*choice
	index     int       // in material.instances
	next      *Instance // in System.touched
	// misplaced says that the placement does not hold the choices.
	queued, misplaced, closed bool
}

// drawn is what an instance binds.
type drawn struct {
	version *version // nil if it cannot be drawn
	set     uint64
	offset  uint32
	order   uint32 // of its set, for sorting
}

// contents is the values of an instance.
type contents struct {
	values   []byte
	assigned bitset // the uniforms that were set
	choices  []*choice
}

// placement is where an instance is on the device.
type placement struct {
	slot slot
	set  *sharedSet
}

// bitset holds the first 64 without allocating.
type bitset struct {
	low  uint64
	high []uint64
}

func (b *bitset) word(i int) *uint64 {
	if i < 64 {
		return &b.low
	}
	for len(b.high) < i/64 {
		b.high = append(b.high, 0)
	}
	return &b.high[i/64-1]
}

func (b *bitset) add(i int)      { *b.word(i) |= 1 << (i % 64) }
func (b *bitset) remove(i int)   { *b.word(i) &^= 1 << (i % 64) }
func (b *bitset) has(i int) bool { return i/64 <= len(b.high) && *b.word(i)>>(i%64)&1 != 0 }

// instanceQueue is a list through Instance.next, so that adding to it never allocates.
type instanceQueue struct{ first, last *Instance }

func (q *instanceQueue) add(in *Instance) {
	if in.queued {
		return
	}
	if in.queued = true; q.last == nil {
		q.first = in
	} else {
		q.last.next = in
	}
	q.last = in
}

// A material's instances are drawn together, so they are allocated together.
const minBatch, maxBatch = 8, 24

// closedUpkeep is shared by closed instances, so that a batch keeps little alive.
func (m *Material) closedUpkeep() *upkeep {
	if m.tombstone == nil {
		m.tombstone = &upkeep{closed: true, fault: fmt.Errorf("the instance of %s is %w", m.name, vulkan.ErrClosed)}
	}
	return m.tombstone
}

// NewInstance returns an instance, which lasts until it or the material is closed.
func (m *Material) NewInstance() *Instance {
	s := m.system
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.closed {
		return &Instance{material: m, upkeep: m.closedUpkeep()}
	}
	if len(m.unborn) == 0 {
		m.unborn = make([]Instance, min(max(len(m.instances), minBatch), maxBatch))
	}
	in := &m.unborn[0]
	m.unborn, in.material, in.upkeep = m.unborn[1:], m, &upkeep{index: len(m.instances), misplaced: true}
	if m.version != nil {
		in.values = bytes.Clone(m.version.linked.Uniforms)
	}
	m.instances = append(m.instances, in)
	s.instances++
	s.touched.add(in)
	return in
}

// Material returns the material that it is an instance of.
func (in *Instance) Material() *Material { return in.material }

// Close gives the instance up. The current frame may still bind it.
func (in *Instance) Close() {
	s := in.material.system
	s.mu.Lock()
	defer s.mu.Unlock()
	in.close()
}

func (in *Instance) close() {
	if in.closed {
		return
	}
	m := in.material
	last := len(m.instances) - 1
	m.instances[in.index], m.instances[last].index = m.instances[last], in.index
	m.instances = slices.Delete(m.instances, last, last+1)
	in.closed = true
	m.system.instances--
	m.system.touched.add(in)
}

func (in *Instance) errClosed() error { return in.material.closedUpkeep().fault }

// flush brings the device up to date with the instances that were touched.
func (s *System) flush() error {
	q := &s.touched
	for in := q.first; in != nil; in = q.first {
		if err := in.flush(); err != nil {
			return err
		}
		if q.first = in.next; q.first == nil {
			q.last = nil
		}
		if in.next, in.queued = nil, false; in.closed {
			in.drawn, in.upkeep = drawn{}, in.material.closedUpkeep()
		}
	}
	for _, v := range s.retired {
		s.closeVersion(v)
	}
	s.retired = nil
	return nil
}

// flush returns only the device's failures. A fault of the instance's own is left for Bind.
func (in *Instance) flush() error {
	s, v := in.material.system, in.material.version
	switch {
	case in.closed:
		s.vacate(in.placement, placement{})
		releaseChoices(in.choices)
		return nil
	case v == nil:
		return nil
	case in.misplaced:
		to, err := s.place(v, in.slot, in.choices)
		if isDeviceFailure(err) {
			return err
		}
		in.settle(v, to, err)
	}
	for _, c := range in.rewritten {
		if slices.Contains(in.choices, c) {
			if err := c.descriptors[0].claim.(*shared[bufferKey, *vulkan.Buffer]).value.Write(0, c.data); err != nil {
				return err
			}
		}
	}
	in.rewritten = nil
	return in.upload()
}

func isDeviceFailure(err error) bool {
	_, failed := errors.AsType[*vulkan.CallError](err)
	return failed
}

// place finds a slot and a set for an instance of v, keeping its slot if that fits.
func (s *System) place(v *version, old slot, choices []*choice) (to placement, err error) {
	if old.page != nil && old.page.stride == v.stride {
		to.slot = old
	} else if v.stride > 0 {
		if to.slot, err = s.uniforms.take(v.stride); err != nil {
			return placement{}, err
		}
	}
	if to.set, err = s.claimSet(v, to.slot.page, choices); err != nil {
		s.vacate(to, placement{slot: old})
		return placement{}, err
	}
	return to, nil
}

// vacate gives up a placement, but not a slot that it has in common with another.
func (s *System) vacate(p, kept placement) {
	p.set.release()
	if p.slot != kept.slot {
		s.uniforms.give(p.slot)
	}
}

// settle makes what place returned the thing that is drawn.
func (in *Instance) settle(v *version, to placement, err error) {
	if to.slot != in.slot {
		in.dirty = ^uint64(0)
	}
	in.material.system.vacate(in.placement, to)
	in.placement, in.misplaced, in.fault = to, false, err
	in.drawn = drawn{version: v, offset: to.slot.offset}
	if err != nil {
		in.drawn = drawn{}
	} else if to.set != nil {
		in.drawn.set, in.drawn.order = to.set.value.Handle(), uint32(to.set.value.serial)
	}
}

// grain is the base-2 logarithm of the bytes that a bit of dirty stands for.
func (in *Instance) grain() int { return max(bits.Len(uint(len(in.values)-1))-6, 2) }

func (in *Instance) markDirty(offset, size int) {
	if size == 0 {
		return
	}
	grain := in.grain()
	first, last := offset>>grain, (offset+size-1)>>grain
	in.dirty |= (2<<(last-first) - 1) << first
	in.material.system.touched.add(in)
}

func (in *Instance) upload() error {
	grain := in.grain()
	for in.dirty != 0 && in.slot.page != nil {
		first := bits.TrailingZeros64(in.dirty)
		end := first + bits.TrailingZeros64(^(in.dirty >> first))
		from, to := min(first<<grain, len(in.values)), min(end<<grain, len(in.values))
		if err := in.slot.page.buffer.Write(uint64(in.slot.offset)+uint64(from), in.values[from:to]); err != nil {
			return err
		}
		in.dirty = in.dirty >> end << end
	}
	return nil
}

// remember keeps a uniform's bytes, for assign to compare.
func (in *Instance) remember(p *material.Param) {
	s := in.material.system
	s.before = append(s.before[:0], in.values[p.Offset:][:p.Size]...)
}

// assign notes that a uniform has been written since remember.
func (in *Instance) assign(u *uniform) {
	in.assigned.add(u.bit)
	if p := u.param; !bytes.Equal(in.material.system.before, in.values[p.Offset:][:p.Size]) {
		in.markDirty(p.Offset, p.Size)
	}
	if len(in.choices) > 0 { // an older value may be waiting for a place
		in.dropChoices(func(c *choice) bool { return covers(u.name, c.name) })
	}
}

func (in *Instance) dropChoices(drop func(*choice) bool) {
	in.choices = slices.DeleteFunc(in.choices, func(c *choice) bool {
		if !drop(c) {
			return false
		}
		c.descriptors.release()
		in.misplaced = true
		in.material.system.touched.add(in)
		return true
	})
}
