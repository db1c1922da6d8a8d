// Package store keeps materials' values on the device: their textures and buffers,
// their instances' uniforms, and the descriptor sets that point at those.
//
// A [Material] draws with one [Version] at a time, and an [Update] takes it to the
// next. Its instances are sorted twice, so that work follows what differs and not
// how many they are:
//
//   - A look is the instances that have chosen the same textures and buffers.
//   - A group is those of a look whose uniforms are on one page. It has one set.
//
// With a [Table], a group's textures are indices among its words there, and each
// instance has a row that points at those words and at its own uniforms.
//
// Globals lie beside all that: one value for a name, whichever materials declare it.
//
// Setting a value only changes an instance. [Store.Flush] brings the device, and
// what recording reads, up to date. It never reads a file or decodes an image, and
// nor does [Store.Commit].
//
// Everything may be called concurrently, but for one rule: recording must not
// overlap Flush, nor a Commit for a material that has instances.
package store

import (
	"hash/maphash"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/vulkan"
)

// Store holds the materials of one system.
type Store struct {
	device     *vulkan.Device
	pipelines  *pipelines.Registry
	anisotropy int

	textures shared.Cache[shared.Digest, *vulkan.Texture]
	buffers  shared.Cache[bufferKey, *vulkan.Buffer]
	sets     shared.Cache[setKey, *descriptorSet]
	// decoders is a semaphore. It bounds the memory of images that are being decoded.
	decoders chan struct{}

	seed    maphash.Seed
	serial  atomic.Uint64
	flushes atomic.Uint64
	// revision counts the changes to what is bound for instances.
	revision atomic.Uint64

	// mu guards what follows, and all of every material and instance but what recording reads.
	mu        sync.Mutex
	pages     *uniformPages
	table     *Table // nil in the bound way
	materials map[*Material]struct{}
	// waiting holds those with a fallback, whose rows their instances' must follow.
	waiting       map[*Material]struct{}
	instances     int
	backlog       backlog
	globals       globals
	bufferBacklog bufferBacklog
	// overwritten is scratch: the bytes of the uniform that is being set.
	overwritten []byte
}

// New returns an empty store, which takes over table unless that is nil.
// anisotropy is for filtered textures that state none.
func New(device *vulkan.Device, registry *pipelines.Registry, table *Table, anisotropy int) *Store {
	return &Store{
		device:     device,
		pipelines:  registry,
		anisotropy: anisotropy,
		decoders:   make(chan struct{}, runtime.GOMAXPROCS(0)),
		seed:       maphash.MakeSeed(),
		pages:      newUniformPages(device),
		table:      table,
		waiting:    map[*Material]struct{}{},
		materials:  map[*Material]struct{}{},
	}
}

// Close closes every material.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for m := range s.materials {
		m.close()
	}
	s.globals.close()
	_ = s.flush() // it only releases now, which cannot fail
	if s.table != nil {
		s.table.close()
	}
}

// Revision is as materialsystem.System.Revision describes.
func (s *Store) Revision() uint64 { return s.revision.Load() }

// Versions returns the current one of each material that has loaded.
func (s *Store) Versions() []*Version {
	s.mu.Lock()
	defer s.mu.Unlock()
	versions := make([]*Version, 0, len(s.materials))
	for m := range s.materials {
		if v := m.Version(); v != nil {
			versions = append(versions, v)
		}
	}
	return versions
}

// Stats counts what is open.
type Stats struct{ Materials, Instances, Textures, Sets int }

// Stats returns the current counts.
func (s *Store) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Stats{Materials: len(s.materials), Instances: s.instances, Textures: s.textures.Len(), Sets: s.sets.Len()}
}
