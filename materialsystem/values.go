package materialsystem

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Set gives a parameter a value, by a name such as "rust.amount" or
// "rust.spots[2].radius". The value is copied, and after an error nothing has changed.
//
//   - A uniform takes what [material.Param.Encode] does.
//   - A texture takes a path, an image.Image, a [material.Texture] or a
//     [vulkan.SamplerDesc]. The image is decoded here, on the caller's goroutine.
//   - A storage buffer takes what [material.Param.EncodeBuffer] does.
//   - Any descriptor takes the host's own: a [vulkan.Resource] or a slice of them,
//     a *vulkan.Texture or a *vulkan.Buffer. The host keeps it alive until the
//     frames that drew with it have completed.
//
// While the material is loading in the background, the value is kept unchecked
// and uncopied. If it then does not fit, [Event.Unplaced] names it.
func (in *Instance) Set(name string, value any) error {
	for {
		v, p, err := in.setUniform(name, value)
		if p == nil {
			return err
		}
		// Otherwise the material or its files changed meanwhile.
		if done, err := in.setDescriptors(v, p, value); done || err != nil {
			return err
		}
	}
}

// setUniform does all of Set unless it returns a parameter, which needs descriptors.
func (in *Instance) setUniform(name string, value any) (*version, *material.Param, error) {
	m := in.material
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	switch {
	case in.closed:
		return nil, nil, in.errClosed()
	case m.version == nil:
		in.keep(name, value)
		return nil, nil, nil
	}
	p, u, err := m.lookup(name)
	if u == nil {
		return m.version, p, err
	}
	in.remember(p)
	if err := p.Encode(in.values, value); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", m.name, err)
	}
	in.assign(u)
	return nil, nil, nil
}

// keep holds a value until the material has loaded.
func (in *Instance) keep(name string, value any) {
	_, isSampler := value.(vulkan.SamplerDesc)
	in.addChoice(&choice{name: name, value: value, samplerOnly: isSampler})
}

func (in *Instance) setDescriptors(v *version, p *material.Param, value any) (done bool, err error) {
	m, s := in.material, in.material.system
	if err := s.enter(); err != nil {
		return false, err
	}
	defer s.busy.Done()
	var c *choice
	choose := func(l *material.Loader) (err error) {
		c, err = s.choose(l, v.linked, p, value)
		return err
	}
	from, err := s.read(s.ctx, choose)
	if err == nil && in.rewrite(v, c) {
		return true, nil
	}
	if err == nil {
		err = s.giveBuffer(c)
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", m.name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.closed || m.version != v || c.value != nil && s.files.editedSince(from) {
		c.descriptors.release()
		return false, nil
	}
	in.addChoice(c)
	in.followMaps(v.linked)
	return true, nil
}

// rewrite puts new data in the instance's own buffer, if it has one of that size.
func (in *Instance) rewrite(v *version, c *choice) bool {
	s := in.material.system
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(in.choices, func(old *choice) bool {
		return old.name == c.name && old.bound != nil && len(old.data) == len(c.data)
	})
	if len(c.data) == 0 || i < 0 || in.closed || in.material.version != v {
		return false
	}
	in.rewritten = append(slices.DeleteFunc(in.rewritten, func(old *choice) bool { return old == in.choices[i] }), c)
	c.descriptors, in.choices[i] = in.choices[i].descriptors, c
	s.touched.add(in)
	return true
}

func (in *Instance) addChoice(c *choice) {
	in.dropChoices(c.replaces)
	in.choices, in.misplaced = append(in.choices, c), true
	in.material.system.touched.add(in)
}

// find is Material.lookup for the calls that cannot wait for a load.
func (in *Instance) find(name string) (*material.Param, *uniform, error) {
	switch m := in.material; {
	case in.closed:
		return nil, nil, in.errClosed()
	case m.version == nil:
		return nil, nil, fmt.Errorf("%s has not loaded yet", m.name)
	default:
		return m.lookup(name)
	}
}

// Get returns the newest value of a uniform, as [material.Param.Decode] gives it,
// or of a constant.
func (in *Instance) Get(name string) (any, error) {
	s := in.material.system
	s.mu.Lock()
	defer s.mu.Unlock()
	switch p, u, err := in.find(name); {
	case err != nil:
		return nil, err
	case u != nil:
		return p.Decode(in.values), nil
	case p.Kind == material.ConstantParam:
		return p.Value, nil
	default:
		return nil, fmt.Errorf("%s: %s is a %v, which cannot be read back", in.material.name, name, p.Kind)
	}
}

// Reset undoes Set for a name and its parts: they follow the material again.
func (in *Instance) Reset(name string) error {
	m := in.material
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	if m.version != nil && !in.closed {
		defer in.followMaps(m.version.linked)
	}
	before := len(in.choices)
	in.dropChoices(func(c *choice) bool { return covers(name, c.name) })
	p, u, err := in.find(name)
	if u == nil {
		if len(in.choices) < before {
			return nil // even if the material has no such name at present
		}
		return err
	}
	copy(in.values[p.Offset:][:p.Size], m.version.linked.Uniforms[p.Offset:])
	in.markDirty(p.Offset, p.Size)
	for _, part := range m.uniforms {
		if covers(name, part.name) {
			in.assigned.remove(part.bit)
		}
	}
	return nil
}

// Handle sets one uniform of a material's instances from a Go type, with no
// look-up and no allocation. It follows the name through reloads; while the name
// is gone or T does not fit, Set says so. It may be used concurrently.
type Handle[T any] struct {
	material *Material
	name     string
	// System.mu guards the rest. The encoder is for param.
	uniform *uniform
	param   *material.Param
	encoder material.Encoder[T]
}

// Lookup returns the handle of a uniform, or an error that says what would fit.
// If the material is still loading, its first Set afterwards does the checking.
func Lookup[T any](m *Material, name string) (*Handle[T], error) {
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	if m.closed {
		return nil, m.errClosed()
	}
	h := &Handle[T]{material: m, name: name}
	if m.version != nil {
		if err := h.attach(); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h *Handle[T]) attach() error {
	p, u, err := h.material.lookup(h.name)
	if err != nil {
		return err
	}
	encoder, err := material.NewEncoder[T](p)
	if err != nil {
		return fmt.Errorf("%s: %w", h.material.name, err)
	}
	h.uniform, h.param, h.encoder = u, p, encoder
	return nil
}

// Set is [Instance.Set] for an instance of the handle's material.
func (h *Handle[T]) Set(in *Instance, value T) error {
	m := h.material
	if in.material != m {
		return fmt.Errorf("%s: the handle was looked up in %s, and the instance is of another material, %s", h.name, m.name, in.material.name)
	}
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	switch {
	case in.closed:
		return in.errClosed()
	case m.version == nil:
		in.keep(h.name, value)
		return nil
	case h.param == nil || h.param != h.uniform.param:
		if err := h.attach(); err != nil {
			return err
		}
	}
	in.remember(h.param)
	if err := h.encoder.Encode(in.values, value); err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	in.assign(h.uniform)
	return nil
}
