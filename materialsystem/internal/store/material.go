package store

import (
	"fmt"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Material is a material on the device, which keeps its instances from version to version.
type Material struct {
	store  *Store
	name   string
	serial uint64
	// version is nil while it loads and after it closes. It is stored under Store.mu.
	version atomic.Pointer[Version]
	// fallback is drawn for instances that are waiting on a load. Only a commit changes it.
	fallback *Instance

	// Store.mu guards the rest.
	instances []*Instance
	base      *Instance // nil until a value is set on the material
	looks     looks
	uniforms  []*uniform // those that have been named, by their bit in an instance
	byName    map[string]*uniform
	grave     *grave
	closed    bool
	// hasMovedRows says that it is among the backlog's moved.
	hasMovedRows bool
}

// NewMaterial returns a material with no version yet. Until it has one, its
// instances draw as fallback, which may be nil.
func (s *Store) NewMaterial(name string, fallback *Instance) *Material {
	m := &Material{store: s, name: name, serial: s.serial.Add(1), fallback: fallback}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.materials[m] = struct{}{}
	if fallback != nil && s.table != nil {
		s.waiting[m] = struct{}{}
	}
	return m
}

// Name returns the name that the material was made with.
func (m *Material) Name() string { return m.name }

// IsIn reports whether the material belongs to a store.
func (m *Material) IsIn(s *Store) bool { return m.store == s }

// Serial returns a number that is greater for a later material.
func (m *Material) Serial() uint64 { return m.serial }

// Version returns the current version, or nil. It takes no lock.
func (m *Material) Version() *Version { return m.version.Load() }

// Close closes the material and its instances.
func (m *Material) Close() {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.close()
}

func (m *Material) close() {
	if m.closed {
		return
	}
	for len(m.instances) > 0 {
		m.instances[len(m.instances)-1].close()
	}
	if m.base != nil {
		m.looks.leave(m.base.look)
		m.base.bury()
		m.base = nil
	}
	s := m.store
	old := m.version.Swap(nil)
	s.detachGlobals(m, old)
	s.backlog.versions = append(s.backlog.versions, old)
	m.closed = true
	delete(s.materials, m)
}

// ErrClosed returns the error for using the material after Close.
func (m *Material) ErrClosed() error {
	return fmt.Errorf("material %s is %w", m.name, vulkan.ErrClosed)
}

// ErrLoading returns the error for a call that cannot wait for the material to load.
func (m *Material) ErrLoading() error { return fmt.Errorf("%s has not loaded yet", m.name) }

// uniform is a uniform, or a part of one, under a name that the engine has used.
// It outlives versions, which is how handles and values survive a reload.
type uniform struct {
	name string
	bit  int
	// param is nil until the name is next looked up in the current version.
	param *material.Param
}

// lookup returns a parameter of the current version, and its uniform if it is one.
func (m *Material) lookup(name string) (*material.Param, *uniform, error) {
	u := m.byName[name]
	if u != nil && u.param != nil {
		return u.param, u, nil
	}
	p, err := m.Version().Linked.Params.Lookup(name)
	if err == nil {
		err = p.Settable()
	}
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

// lookupToSet is [Material.lookup] that refuses a parameter whose code is not linked,
// since its value would be ignored.
func (m *Material) lookupToSet(name string) (*material.Param, *uniform, error) {
	p, u, err := m.lookup(name)
	if err == nil && p.DisabledBy != "" {
		err = fmt.Errorf("%s: %s needs the constant %s, which is false in this material; make that true in the material's definition, or give the parameter a value there",
			m.name, name, p.DisabledBy)
	}
	return p, u, err
}

func (m *Material) uniformNamed(name string) *uniform {
	if u := m.byName[name]; u != nil {
		return u
	}
	if m.byName == nil {
		m.byName = map[string]*uniform{}
	}
	u := &uniform{name: name, bit: len(m.uniforms)}
	m.byName[name] = u
	m.uniforms = append(m.uniforms, u)
	return u
}
