// Package pipelines gives each [Program] a pipeline for each [Pass] that draws it.
// Pipelines are keyed by content, so programs that link to the same code share one.
//
// Everything may be called concurrently. Finding a pipeline that has been bound
// before takes no lock.
package pipelines

import (
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/usage"
	"github.com/sinter/sinter/vulkan"
)

// Registry holds the pipelines, passes and engine layouts of one material system.
type Registry struct {
	device   *vulkan.Device
	engines  engines
	tableSet *vulkan.SetLayout // nil in the bound way
	cache    shared.Cache[key, *vulkan.Pipeline]
	seed     maphash.Seed
	// created counts pipelines, and late those that were created while recording.
	created, late atomic.Int64
	revision      atomic.Uint64

	// mu guards what follows, and which programs are prepared for which passes.
	mu         sync.Mutex
	passes     []*Pass
	promotions promotions
	preloads   map[*Preload]struct{}
	// used holds what was replayed, and what was bound by programs and passes that have closed.
	used usage.List
}

// New returns a registry. hostSets holds, by template, the set layouts that the host made
// itself. tableSet is the table's, if there is one.
func New(device *vulkan.Device, hostSets map[string][]*vulkan.SetLayout, tableSet *vulkan.SetLayout) *Registry {
	return &Registry{
		device:   device,
		tableSet: tableSet,
		engines:  engines{device: device, hostSets: hostSets, byTemplate: map[string]*Engine{}},
		seed:     maphash.MakeSeed(),
		preloads: map[*Preload]struct{}{},
		used:     usage.List{},
	}
}

// Close releases what is left once every program is closed.
func (r *Registry) Close() {
	r.Promote()
	r.ForgetMerged()
	r.mu.Lock()
	defer r.mu.Unlock()
	for preload := range r.preloads {
		preload.close()
	}
	r.engines.close()
}

// Revision counts the times that a pipeline has been taken from a program that stays open.
func (r *Registry) Revision() uint64 { return r.revision.Load() }

// Stats counts pipelines.
type Stats struct{ Open, Created, Late int }

// Stats returns the current counts.
func (r *Registry) Stats() Stats {
	return Stats{Open: r.cache.Len(), Created: int(r.created.Load()), Late: int(r.late.Load())}
}
