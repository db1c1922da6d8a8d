package materialsystem

import (
	"context"
	"fmt"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Material is a material on the device. It stays the same Material, with the
// same instances, through reloads. Its methods may be called concurrently.
type Material struct {
	system *System
	name   string
	serial uint64
	// fallback is drawn until there is a version. Only BeginFrame changes it.
	fallback *Instance

	// System.mu guards the rest.
	version   *version // nil while loading
	instances []*Instance
	unborn    []Instance // the rest of the newest batch
	tombstone *upkeep
	uniforms  []*uniform // those that have been named, by their bit in an instance
	byName    map[string]*uniform
	closed    bool
	// loading is set while a background load has not succeeded.
	loading *backgroundLoad
	// heldBy is the failed edit that the material is waiting on, or 0.
	heldBy uint64
}

// linkFunc makes a material from a snapshot.
type linkFunc func(context.Context, *material.Loader) (*material.Material, error)

func fromFile(name string) linkFunc {
	return func(ctx context.Context, l *material.Loader) (*material.Material, error) { return l.Load(ctx, name) }
}

func fromDefinition(def material.Definition) linkFunc {
	return func(ctx context.Context, l *material.Loader) (*material.Material, error) { return l.Link(ctx, def) }
}

// Load links a material file, as it is now, and creates its textures. Pipelines
// come with [System.Warm], or else when they are first bound.
//
// Each call gives a new Material, which the caller closes. Those with equal code
// or images share them on the device.
func (s *System) Load(ctx context.Context, name string) (*Material, error) {
	return s.load(ctx, name, fromFile(name))
}

// Link is [System.Load] for a material made of Go values. It reloads with the
// files that it names.
func (s *System) Link(ctx context.Context, def material.Definition) (*Material, error) {
	return s.load(ctx, "", fromDefinition(def))
}

func (s *System) newMaterial(name string) *Material {
	return &Material{system: s, name: name, serial: s.serial.Add(1)}
}

func (s *System) link(ctx context.Context, link linkFunc) (linked *material.Material, from snapshot, err error) {
	err = s.persist(ctx, func(ctx context.Context) (err error) {
		from, err = s.read(ctx, func(l *material.Loader) (err error) {
			linked, err = link(ctx, l)
			return err
		})
		return err
	})
	return linked, from, err
}

func (s *System) load(ctx context.Context, file string, link linkFunc) (*Material, error) {
	if err := s.enter(); err != nil {
		return nil, err
	}
	defer s.busy.Done()
	linked, from, err := s.link(ctx, link)
	if err != nil {
		return nil, err
	}
	m := s.newMaterial(linked.Name)
	if m.version, err = s.newVersion(m, linked, file); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.materials[m] = struct{}{}
	if s.files.editedSince(from) {
		s.restartReload()
	}
	return m, nil
}

// Name returns the name of the material's file or first definition.
func (m *Material) Name() string { return m.name }

// Linked returns the version that is being drawn: its parameters with their types,
// defaults and ranges, its passes and its definition. A reload gives another. It
// is nil until a background load has finished, and after Close.
func (m *Material) Linked() *material.Material {
	if v := m.current(); v != nil {
		return v.linked
	}
	return nil
}

func (m *Material) current() *version {
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	return m.version
}

// Close closes the material and its instances. What no other material shares is
// destroyed once the GPU has finished with it.
func (m *Material) Close() {
	m.system.mu.Lock()
	defer m.system.mu.Unlock()
	m.close()
}

func (m *Material) close() {
	if m.closed {
		return
	}
	for len(m.instances) > 0 {
		m.instances[len(m.instances)-1].close()
	}
	s := m.system
	if m.loading != nil {
		m.loading.cancel()
	}
	if m.heldBy != 0 {
		s.restartReload() // it may be all that holds the others back
	}
	s.retired = append(s.retired, m.version)
	m.closed, m.version = true, nil
	delete(s.materials, m)
	s.reloads.dropFailedLoad(m)
}

func (m *Material) errClosed() error {
	return fmt.Errorf("material %s is %w", m.name, vulkan.ErrClosed)
}

// uniform is a uniform, or a part of one, under a name that the engine has used.
// It outlives versions, which is how handles and values survive a reload.
type uniform struct {
	name string
	bit  int
	// param is nil if the current version has no such uniform.
	param *material.Param
}

// lookup returns a parameter of the current version, and its uniform if it is one.
func (m *Material) lookup(name string) (*material.Param, *uniform, error) {
	u := m.byName[name]
	if u != nil && u.param != nil {
		return u.param, u, nil
	}
	p, err := m.version.linked.Params.Lookup(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", m.name, err)
	}
	if p.Kind != material.UniformParam {
		return p, nil, nil
	}
	u = m.uniformNamed(name)
	u.param = p
	return p, u, nil
}

func (m *Material) uniformNamed(name string) *uniform {
	u := m.byName[name]
	if u == nil {
		if m.byName == nil {
			m.byName = map[string]*uniform{}
		}
		u = &uniform{name: name, bit: len(m.uniforms)}
		m.byName[name], m.uniforms = u, append(m.uniforms, u)
	}
	return u
}
