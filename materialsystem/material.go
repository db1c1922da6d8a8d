package materialsystem

import (
	"context"
	"sync"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/reload"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// Material is a material on the device. It stays the same Material, with the
// same instances, through reloads. Its methods may be called concurrently.
type Material struct {
	system *System
	stored *store.Material
	// rosterIndex is guarded by the roster's lock.
	rosterIndex int

	// A material's instances are drawn together, so they are allocated together, in
	// batches that grow. mu guards the rest of the newest batch.
	mu        sync.Mutex
	unborn    []Instance
	batchSize int
}

// Load links a material file, as it is now, and creates its textures. Pipelines
// come with [System.Warm], or else when they are first bound.
//
// Each call gives a new Material, which the caller closes. Those with equal code
// or images share them on the device.
func (s *System) Load(ctx context.Context, name string) (*Material, error) {
	return s.load(ctx, reload.Request{File: name})
}

// Link is [System.Load] for a material made of Go values. It reloads with the
// files that it names.
func (s *System) Link(ctx context.Context, def material.Definition) (*Material, error) {
	return s.load(ctx, reload.Request{Definition: &def})
}

func (s *System) load(ctx context.Context, request reload.Request) (*Material, error) {
	m := &Material{system: s}
	err := s.lifetime.run(ctx, func(ctx context.Context) (err error) {
		m.stored, err = s.reloader.Load(ctx, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.roster.add(m), nil
}

// LoadAsync returns a material at once, and loads it in the background with its
// textures and its pipelines for some passes. Instances can be made and set
// meanwhile. They draw as fallback, which may be nil for not at all, until the
// [System.BeginFrame] whose [Event] names the material as loaded.
//
// If the load fails, the fallback stays, the event has the error, and every
// reported change tries again.
func (s *System) LoadAsync(name string, fallback *Instance, passes ...*Pass) *Material {
	var standIn *store.Instance
	if fallback != nil {
		standIn = &fallback.stored
	}
	drawnIn := make([]*pipelines.Pass, len(passes))
	for i, p := range passes {
		drawnIn[i] = p.pipelines
	}
	return s.roster.add(&Material{system: s, stored: s.reloader.LoadAsync(name, standIn, drawnIn)})
}

// Redefine changes what a material is made of while it is being drawn: to add a
// layer, say, starting from the Definition of [Material.Linked]. It links and
// creates the pipelines on the caller's goroutine. The next [System.BeginFrame]
// switches over as for a reload, so instances keep their values.
func (m *Material) Redefine(ctx context.Context, def material.Definition) error {
	return m.system.lifetime.run(ctx, func(ctx context.Context) error {
		return m.system.reloader.Redefine(ctx, m.stored, &def)
	})
}

// Set is [Instance.Set] for all the instances that have not set the name
// themselves, present and future. The value lies over the file's, through
// reloads, until [Material.Reset]; [Material.Linked] goes on showing the file's.
//
// A uniform costs a write for each instance. A storage buffer is one buffer, which they share.
func (m *Material) Set(name string, value any) error {
	base, err := m.stored.Base()
	if err != nil {
		return err
	}
	return m.system.set(base, name, value)
}

// Get is [Instance.Get] for an instance that has set nothing.
func (m *Material) Get(name string) (any, error) {
	base, err := m.stored.Base()
	if err != nil {
		return nil, err
	}
	return base.Get(name)
}

// Reset undoes Set for a name and its parts: they follow the material's file again.
func (m *Material) Reset(name string) error {
	base, err := m.stored.Base()
	if err != nil {
		return err
	}
	return m.system.reset(base, name)
}

// Name returns the name of the material's file or first definition.
func (m *Material) Name() string { return m.stored.Name() }

// System returns the system that holds the material.
func (m *Material) System() *System { return m.system }

// Linked returns the version that is being drawn: its parameters with their types,
// defaults and ranges, its passes and its definition. A reload gives another. It
// is nil until a background load has finished, and after Close. It takes no lock.
func (m *Material) Linked() *material.Material {
	if v := m.stored.Version(); v != nil {
		return v.Linked
	}
	return nil
}

// Close closes the material and its instances. What no other material shares is
// destroyed once the GPU has finished with it.
func (m *Material) Close() {
	m.system.roster.remove(m)
	m.system.reloader.Forget(m.stored)
}

// NewInstance returns an instance, which lasts until it or the material is closed.
func (m *Material) NewInstance() *Instance {
	in := m.allocate()
	in.material = m
	m.stored.Init(&in.stored)
	return in
}

// One instance keeps its whole batch alive, so batches stay small.
const batchStep, maxBatch = 8, 24

func (m *Material) allocate() *Instance {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.unborn) == 0 {
		m.batchSize = min(m.batchSize+batchStep, maxBatch)
		m.unborn = make([]Instance, m.batchSize)
	}
	in := &m.unborn[0]
	m.unborn = m.unborn[1:]
	return in
}
