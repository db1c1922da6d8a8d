package store

import (
	"bytes"
	"fmt"
	goreflect "reflect"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
)

// wholeOf returns the buffer that p is, or is a part of.
func (v *Version) wholeOf(p *material.Param) *material.Param {
	if b := values.BufferOf(p); b.IsPart() {
		p, _ = v.Linked.Params.Lookup(b.Whole) // it is how the part was found
	}
	return p
}

// placedChoice returns the look's choice for a name, of the material or else of the instance.
func (l *look) placedChoice(name string, inherited bool) *choice {
	for _, c := range l.choices {
		if c.placed && c.inherited == inherited && c.name == name {
			return c
		}
	}
	return nil
}

func errHosts(whole *material.Param) error {
	return fmt.Errorf("the buffer %s is the engine's own, so only the engine can read or write its rows", whole.Name)
}

// followedBuffer returns the bytes that the instance has in a buffer where it sets none.
func (in *Instance) followedBuffer(whole *material.Param) ([]byte, error) {
	if c := in.look.placedChoice(whole.Name, true); c != nil && !in.isBase {
		if c.content == nil {
			return nil, errHosts(whole)
		}
		return c.content.Data, nil
	}
	for _, b := range in.material.Version().Linked.Buffers {
		if b.Param.Name == whole.Name {
			return b.Data, nil
		}
	}
	return nil, nil
}

// setBuffer gives a value to a buffer of the current version, or to a part of one.
func (in *Instance) setBuffer(p *material.Param, value any) error {
	b := values.BufferOf(p)
	w, err := b.Prepare(value)
	if err != nil {
		return values.Named(p.Name, err)
	}
	whole := in.material.Version().wholeOf(p)
	c, err := in.contentFor(whole, p)
	if err != nil {
		return values.Named(p.Name, err)
	}
	size := w.To
	if !b.IsOpen() {
		size = len(c.Data)
		if size < w.To {
			size = b.Fit(w.To)
		}
	}
	c, err = in.writable(whole, c, size)
	if err != nil {
		return err
	}
	w.Apply(c.Data)
	if p == whole {
		c.IsSet, c.isRaw = nil, w.IsRaw
	} else if c.follows() {
		c.Mark(w.From, w.To, true)
	}
	c.ownsLength = c.ownsLength || b.IsOpen()
	in.changedBuffer(c, byteRange{w.From, w.To})
	in.dropWaiting(p.Name)
	return nil
}

// contentFor returns the content that a value for p goes into: the instance's own, or
// else a copy of the material's that has no buffer yet.
func (in *Instance) contentFor(whole, p *material.Param) (*content, error) {
	own := in.look.placedChoice(whole.Name, in.isBase)
	switch {
	case own != nil && own.content != nil:
		return own.content, values.BufferOf(p).CheckReach(len(own.content.Data))
	case p == whole:
		return new(content), nil
	case own != nil:
		return nil, errHosts(whole)
	}
	followed, err := in.followedBuffer(whole)
	if err != nil {
		return nil, err
	}
	b := values.BufferOf(p)
	data := b.Resize(bytes.Clone(followed), max(len(followed), b.Fit(0)))
	return &content{Marked: values.Marked{Data: data, IsSet: make([]bool, len(data))}}, b.CheckReach(len(data))
}

// writable returns the instance's content for a buffer, with some size, that may be
// written in place. That is c, or a copy that has replaced it. After an error nothing has changed.
func (in *Instance) writable(whole *material.Param, c *content, size int) (*content, error) {
	hasRoom := c.hasRoomFor(size)
	if hasRoom && !c.isFrozen && size == len(c.Data) {
		return c, nil
	}
	m := in.material
	if c.isFrozen || !hasRoom && c.buffer != nil {
		c = c.clone()
	}
	before := len(c.Data)
	data := values.BufferOf(whole).Resize(c.Data, size)
	if hasRoom {
		c.buffer.Retain()
	} else if err := m.store.giveRoom(c, whole, data); err != nil {
		return nil, err
	}
	defer c.buffer.Release()

	next := &choice{id: m.store.serial.Add(1), name: whole.Name, param: whole, placed: true, inherited: in.isBase}
	next.content = c
	next.descriptors = spread(whole, c.buffer.Value.Range(0, uint64(size)))
	next.descriptors[0].claim = c.buffer
	err := in.editLocked(chooser{store: m.store, version: m.Version()}, func(choices []*choice) []*choice {
		return append(without(choices, func(old *choice) bool { return in.owns(old) && old.name == whole.Name }), next)
	})
	if err != nil {
		return nil, err
	}
	c.Data = data
	if c.follows() {
		c.IsSet = append(c.IsSet[:min(before, size)], make([]bool, max(size-before, 0))...)
		c.Mark(min(before, size), size, c.ownsLength) // a list that has been set grows by rows of its own
	}
	if hasRoom {
		m.store.bufferBacklog.markDirty(c, byteRange{before, size})
	}
	return c, nil
}

// giveRoom gives c a new buffer that holds data, and which the caller releases. One
// that is growing gets room to spare, so that adding rows one by one stays linear.
func (s *Store) giveRoom(c *content, whole *material.Param, data []byte) error {
	if c.buffer != nil && len(data) > len(c.Data) {
		room := min(2*len(c.Data), int(s.device.Limits().MaxStorageRange))
		data = slices.Concat(data, make([]byte, max(room-len(data), 0)))
	}
	d, err := s.describeBuffer(bufferKey{owner: s.serial.Add(1)}, whole, data)
	if err != nil {
		return err
	}
	c.buffer = d.claim.(*bufferClaim)
	return nil
}

// changedBuffer has the next flush show some bytes of the instance's content.
func (in *Instance) changedBuffer(c *content, r byteRange) {
	in.material.store.bufferBacklog.markDirty(c, r)
	if in.isBase {
		in.material.leaveBuffersBehind(r)
	}
}

// dropWaiting forgets the older values of a buffer's parts that have not gone into it.
func (in *Instance) dropWaiting(name string) {
	isOlder := func(c *choice) bool { return in.owns(c) && c.descriptors == nil && covers(name, c.name) }
	if slices.ContainsFunc(in.look.choices, isOlder) {
		in.setUnplaced(without(in.look.choices, isOlder))
	}
}

// setBufferPart is setBuffer for a caller that found p in v with no lock held.
func (in *Instance) setBufferPart(v *Version, p *material.Param, value any) error {
	m := in.material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	switch {
	case in.closed:
		return in.errClosed()
	case m.Version() != v:
		return ErrChanged
	}
	return in.setBufferInOrder(p, value)
}

// setBufferInOrder is setBuffer after any values that were set while the material was loading.
func (in *Instance) setBufferInOrder(p *material.Param, value any) error {
	err := in.placeWaiting()
	if err == nil {
		err = in.setBuffer(p, value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.material.name, err)
	}
	return nil
}

// rewrite puts a choice's data in the instance's own buffer, if it has one of that size.
func (in *Instance) rewrite(v *Version, chosen *choice) bool {
	m := in.material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	if chosen.content == nil || in.closed || m.Version() != v {
		return false
	}
	data := chosen.content.Data
	own := in.look.placedChoice(chosen.name, in.isBase)
	if own == nil || own.content == nil || len(own.content.Data) != len(data) {
		return false
	}
	c, err := in.writable(chosen.param, own.content, len(data))
	if err != nil {
		return false // the longer way will meet it too, and report it
	}
	c.Marked, c.isRaw, c.ownsLength = chosen.content.Marked, chosen.content.isRaw, true
	in.changedBuffer(c, byteRange{0, len(data)})
	in.dropWaiting(chosen.name)
	return true
}

// getBuffer returns what has been set of a buffer, or of a part of one.
func (in *Instance) getBuffer(p *material.Param) (any, error) {
	m := in.material
	if err := m.settleBuffers(); err != nil {
		return nil, err
	}
	whole := m.Version().wholeOf(p)
	data, err := in.followedBuffer(whole)
	if own := in.look.placedChoice(whole.Name, in.isBase); own != nil && own.content != nil {
		data, err = own.content.Data, nil
	} else if own != nil {
		err = errHosts(whole)
	}
	if err != nil {
		return nil, err
	}
	b := values.BufferOf(p)
	if least := b.Fit(0); len(data) < least {
		data = b.Resize(bytes.Clone(data), least)
	}
	return b.Decode(data)
}

// resetBufferPart makes a part of a buffer follow the material again.
func (in *Instance) resetBufferPart(p *material.Param) error {
	m := in.material
	if err := m.settleBuffers(); err != nil {
		return err
	}
	whole := m.Version().wholeOf(p)
	own := in.look.placedChoice(whole.Name, in.isBase)
	if own == nil || own.content == nil {
		return nil
	}
	c, err := in.writable(whole, own.content, len(own.content.Data))
	if err != nil {
		return err
	}
	if !c.follows() {
		c.IsSet = slices.Repeat([]bool{true}, len(c.Data))
	}
	b := values.BufferOf(p)
	from, to := b.Span(len(c.Data))
	c.Mark(from, to, false)
	c.ownsLength = c.ownsLength && !b.IsOpen()
	if c.ownsLength || c.setEnd() > 0 {
		in.changedBuffer(c, byteRange{from, to})
		return in.follow(whole, c, byteRange{from, to})
	}
	// With nothing of its own left, it shares the material's buffer again.
	return in.editLocked(chooser{store: m.store, version: m.Version()}, func(choices []*choice) []*choice {
		return without(choices, func(old *choice) bool { return old.content == c })
	})
}

// bufferHandle is the part of a [Handle] that serves a buffer, or a part of one.
type bufferHandle[T any] struct {
	// param is nil unless the name is such in params.
	param  *material.Param
	params *material.Params
	// value holds what is being set, since a pointer to it goes into an interface with no allocation.
	value T
}

func (h *bufferHandle[T]) attach(m *Material, p *material.Param) error {
	if err := values.BufferOf(p).Accepts(goreflect.TypeFor[T]()); err != nil {
		return fmt.Errorf("%s: %w", m.name, values.Named(p.Name, err))
	}
	h.param, h.params = p, m.Version().Linked.Params
	return nil
}

func (h *bufferHandle[T]) set(in *Instance, value T) error {
	h.value = value
	err := in.setBufferInOrder(h.param, &h.value)
	h.value = *new(T)
	return err
}
