package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
)

// Outcome says what became of a value.
type Outcome uint8

// The outcomes.
const (
	// Written means that it went into the instance's uniforms, or was refused.
	Written Outcome = iota
	// Kept means that the material is loading, so it waits unchecked.
	Kept
	// NotUniform means that nothing has changed, and it is for [Instance.Choose].
	NotUniform
)

// SetUniform gives a uniform a value.
func (in *Instance) SetUniform(name string, value any) (Outcome, error) {
	m := in.material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	switch {
	case in.closed:
		return Written, in.errClosed()
	case m.Version() == nil:
		in.keep(name, value)
		return Kept, nil
	}
	p, u, err := m.lookupToSet(name)
	switch {
	case err != nil:
		return Written, err
	case u == nil:
		return NotUniform, nil
	}
	in.beforeWrite(p)
	if err := p.Encode(in.values, value); err != nil {
		return Written, fmt.Errorf("%s: %w", m.name, err)
	}
	in.afterWrite(u)
	return Written, nil
}

// keep holds a value until the material has loaded.
func (in *Instance) keep(name string, value any) {
	in.setUnplaced(in.unplaced(name, value).over(in.look.choices))
}

// unplaced returns a choice of the instance's that only keeps a value.
func (in *Instance) unplaced(name string, value any) *choice {
	c := in.material.store.unplaced(name, value)
	c.inherited = in.isBase
	return c
}

// setUnplaced gives the instance choices that differ from its own only in those with no place.
func (in *Instance) setUnplaced(choices []*choice) {
	if in.isBase {
		in.material.inheritUnplaced(choices)
		return
	}
	in.setLook(in.material.looks.of(in.look.withChoices(choices)))
}

// beforeWrite keeps a uniform's bytes, for afterWrite to compare.
func (in *Instance) beforeWrite(p *material.Param) {
	s := in.material.store
	s.overwritten = append(s.overwritten[:0], in.values[p.Offset:][:p.Size]...)
}

// afterWrite notes that the instance has set a uniform.
func (in *Instance) afterWrite(u *uniform) {
	p := u.param
	in.assigned.add(u.bit)
	if !bytes.Equal(in.material.store.overwritten, in.values[p.Offset:][:p.Size]) {
		in.markDirty(p.Offset, p.Size)
	}
	if len(in.look.choices) > 0 {
		in.dropUnplaced(u.name)
	}
	if in.isBase {
		in.material.handDown(p)
	}
}

// dropUnplaced forgets any older value of a uniform that was waiting for a place.
func (in *Instance) dropUnplaced(name string) {
	isOlder := func(c *choice) bool { return in.owns(c) && covers(name, c.name) }
	if slices.ContainsFunc(in.look.choices, isOlder) {
		in.setUnplaced(without(in.look.choices, isOlder))
	}
}

// followFactors gives each factor the value that goes with the instance's
// textures, except in the parts that it or the material has set.
func (in *Instance) followFactors() {
	m := in.material
	for i, unset := range in.look.factors {
		linked := m.Version().Linked
		p := linked.Factors[i].Param
		own := in.values[p.Offset:][:p.Size]
		if bytes.Equal(own, unset) {
			continue
		}
		value := bytes.Clone(unset)
		for _, u := range m.uniforms {
			if !in.holdsSet(u) || !covers(p.Name, u.name) {
				continue
			}
			if part, err := linked.Params.Lookup(u.name); err == nil {
				copy(value[part.Offset-p.Offset:], in.values[part.Offset:][:part.Size])
			}
		}
		if !bytes.Equal(own, value) {
			copy(own, value)
			in.markDirty(p.Offset, p.Size)
		}
	}
}

// find is Material.lookup for the calls that cannot wait for a load.
func (in *Instance) find(name string) (*material.Param, *uniform, error) {
	m := in.material
	switch {
	case in.closed:
		return nil, nil, in.errClosed()
	case m.Version() == nil:
		return nil, nil, m.ErrLoading()
	}
	return m.lookup(name)
}

// Get returns the newest value of a uniform, a constant or a buffer.
func (in *Instance) Get(name string) (any, error) {
	s := in.material.store
	s.mu.Lock()
	defer s.mu.Unlock()
	p, u, err := in.find(name)
	switch {
	case errors.Is(err, material.ErrGlobal):
		p, _ = in.material.Version().Linked.Params.Lookup(name)
		return s.globals.get(p.Name)
	case err != nil:
		return nil, err
	case u != nil:
		return p.Decode(in.values), nil
	case p.Kind == material.ConstantParam:
		return p.Value, nil
	case p.Kind == material.BufferParam:
		value, err := in.getBuffer(p)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", in.material.name, name, err)
		}
		return value, nil
	}
	return nil, fmt.Errorf("%s: %s is a %v, which cannot be read back", in.material.name, name, p.Kind)
}

// resetValue makes a uniform or a part of a buffer follow the material again. It does
// nothing for a parameter of another kind.
func (in *Instance) resetValue(name string) error {
	m := in.material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	p, u, err := in.find(name)
	if err == nil && values.BufferOf(p).IsPart() {
		return in.resetBufferPart(p)
	}
	if u == nil {
		return err
	}
	copy(in.values[p.Offset:][:p.Size], in.followed(m.Version())[p.Offset:])
	in.markDirty(p.Offset, p.Size)
	for _, part := range m.uniforms {
		if covers(name, part.name) {
			in.assigned.remove(part.bit)
		}
	}
	in.followFactors()
	if in.isBase {
		m.handDown(p)
	}
	return nil
}

// Handle sets one uniform or buffer, or a part of one, of a material's instances from a Go type.
type Handle[T any] struct {
	material *Material
	name     string
	// Store.mu guards the rest. The encoder is for param.
	uniform *uniform
	param   *material.Param
	encoder material.Encoder[T]
	buffer  bufferHandle[T]
}

// Init makes h the handle of a name. If the material is loading, the first Set afterwards checks it.
func (h *Handle[T]) Init(m *Material, name string) error {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	h.material = m
	h.name = name
	switch {
	case m.closed:
		return m.ErrClosed()
	case m.Version() == nil:
		return nil
	}
	return h.attach()
}

// isAttached reports whether the handle is for the current version.
func (h *Handle[T]) isAttached() bool {
	if h.buffer.param != nil {
		return h.buffer.params == h.material.Version().Linked.Params
	}
	return h.param != nil && h.param == h.uniform.param
}

// attach finds the name in the current version.
func (h *Handle[T]) attach() error {
	h.param, h.buffer.param, h.buffer.params = nil, nil, nil
	p, u, err := h.material.lookupToSet(h.name)
	if err != nil {
		return err
	}
	if p.Kind == material.BufferParam {
		return h.buffer.attach(h.material, p)
	}
	encoder, err := material.NewEncoder[T](p)
	if err != nil {
		return fmt.Errorf("%s: %w", h.material.name, err)
	}
	h.uniform = u
	h.param = p
	h.encoder = encoder
	return nil
}

// Set is [Instance.SetUniform] with no look-up and no allocation.
func (h *Handle[T]) Set(in *Instance, value T) error {
	m := h.material
	if in.material != m {
		return fmt.Errorf("%s: the handle was looked up in %s, and the instance is of another material, %s", h.name, m.name, in.material.name)
	}
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	switch {
	case in.closed:
		return in.errClosed()
	case m.Version() == nil:
		in.keep(h.name, value)
		return nil
	case !h.isAttached():
		if err := h.attach(); err != nil {
			return err
		}
	}
	if h.buffer.param != nil {
		return h.buffer.set(in, value)
	}
	in.beforeWrite(h.param)
	if err := h.encoder.Encode(in.values, value); err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	in.afterWrite(h.uniform)
	return nil
}
