package store

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan"
)

// Instance is a material with its own values.
type Instance struct {
	// group and offset are what recording reads. Only a flush changes them.
	group    *group
	offset   uint32
	row      uint32 // which never changes
	material *Material
	// The rest lies apart, so that a run of draws reads few cache lines.
	*upkeep
}

// upkeep is the part of an instance that Store.mu guards.
type upkeep struct {
	values   []byte
	assigned bitset // the uniforms that were set
	look     *look
	slot     slot
	// dirty has a bit for each 64th of the values that the device has yet to see.
	dirty uint64
	index int       // in Material.instances
	next  *Instance // in the backlog
	// misplaced says that its slot or its group may not suit its look and version.
	misplaced      bool
	queued, closed bool
	// hasBeenFlushed says that the device has its row, if it has one. Recording reads it, and only a flush changes it.
	hasBeenFlushed bool
	// isBase marks the one from [Material.Base].
	isBase bool
}

// grave is shared by a material's closed instances, so that they keep little alive.
type grave struct {
	group  group
	upkeep upkeep
}

func (m *Material) graveOf() *grave {
	if m.grave == nil {
		m.grave = &grave{upkeep: upkeep{closed: true}}
		m.grave.group.Fault = fmt.Errorf("the instance of %s is %w", m.name, vulkan.ErrClosed)
		m.grave.group.IsClosed = true
	}
	return m.grave
}

func (in *Instance) bury() {
	grave := in.material.graveOf()
	in.group = &grave.group
	in.upkeep = &grave.upkeep
}

func (in *Instance) errClosed() error { return in.material.graveOf().group.Fault }

// Init makes in a new instance of m. It is not a constructor so that the caller
// can allocate instances together, as they will be drawn.
func (m *Material) Init(in *Instance) {
	s := m.store
	s.mu.Lock()
	defer s.mu.Unlock()
	in.material = m
	if m.closed {
		in.bury()
		return
	}
	in.upkeep = &upkeep{index: len(m.instances)}
	if s.table != nil {
		in.row = s.table.takeRow()
	}
	in.start()
	m.instances = append(m.instances, in)
	s.instances++
}

// start gives a new instance the material's values.
func (in *Instance) start() {
	m := in.material
	if v := m.Version(); v != nil {
		in.values = bytes.Clone(in.followed(v))
	}
	if m.base != nil {
		in.setLook(m.base.look)
		return
	}
	plain := m.looks.find(nil)
	if plain == nil {
		plain = m.looks.of(m.plainSelection())
	}
	in.setLook(plain)
}

// plainSelection returns the selection of an instance that has chosen nothing.
func (m *Material) plainSelection() *selection {
	if v := m.Version(); v != nil {
		return v.plain.withChoices(nil)
	}
	return new(selection)
}

// setLook moves the instance to a look, from the next flush on.
func (in *Instance) setLook(l *look) {
	before := in.look
	if l == before {
		return
	}
	l.instances++
	in.look = l
	if before != nil {
		in.material.looks.leave(before)
	}
	in.misplaced = true
	in.material.store.backlog.add(in)
}

// Close gives the instance up. The current frame may still bind it.
func (in *Instance) Close() {
	s := in.material.store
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
	m.instances[in.index] = m.instances[last]
	m.instances[in.index].index = in.index
	m.instances = slices.Delete(m.instances, last, last+1)
	m.looks.leave(in.look)
	in.closed = true
	m.store.instances--
	m.store.backlog.add(in)
}

// Drawn returns what to bind for the instance itself, or nil if it has not been
// flushed since it could be drawn. It takes no lock.
func (in *Instance) Drawn() (drawn *Drawn, offset uint32) {
	if in.group == nil {
		return nil, 0
	}
	return &in.group.Drawn, in.offset
}

// StandIn returns the instance that is drawn for in: itself, or a fallback while it is loading.
func (in *Instance) StandIn() *Instance {
	fallback := in.material.fallback
	if fallback == nil || in.isSettled() {
		return in
	}
	if in.row != 0 && !in.hasBeenFlushed {
		return in // the fallback's shaders would read a row that is not there yet
	}
	fallback = fallback.StandIn()
	if fallback.isSettled() && fallback.group.Fault != nil && in.material.Version() != nil {
		return in // the host has been told that the material is loaded, and may have closed the fallback
	}
	return fallback
}

// isSettled reports whether the instance has something to draw, or a fault.
func (in *Instance) isSettled() bool {
	return in.group != nil && (in.group.Version != nil || in.group.Fault != nil)
}

// Material returns the material that it is an instance of.
func (in *Instance) Material() *Material { return in.material }
