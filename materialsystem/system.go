package materialsystem

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/watch"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// Options adjust a [System]. They must not change while it is in use.
type Options struct {
	// Compiler compiles sources; a *glsl.Compiler is one. Packs and the built-in
	// files need none.
	Compiler material.Compiler
	// Validate, if set, may refuse each linked module, for instance by running
	// spirv-val. It is called concurrently.
	Validate func(*spirv.Module) error
	// ValidateCompiled, if set, may refuse each module that is read already
	// compiled, but for the built-in ones. It is called concurrently.
	ValidateCompiled func(*spirv.Module) error
	// StripDebug leaves names and debug information out of what the driver sees.
	StripDebug bool
	// Templates holds templates made in Go, by the name that materials use.
	Templates map[string]material.TemplateDefinition
	// Layouts gives templates, by name, the host's own sets and push ranges in
	// place of those that their modules declare.
	Layouts map[string]Layout
	// Anisotropy is for linearly filtered textures that do not state their own.
	Anisotropy int
	// OnEvent, if set, hears of reloads and background loads at the end of
	// [System.BeginFrame], on its goroutine. Without it, failures are logged.
	OnEvent func(Event)
}

// System holds the materials of one file system on one device. A device may have
// several. Its methods may be called concurrently, within the package's one rule.
type System struct {
	device  *vulkan.Device
	options Options
	watcher *watch.Watcher
	files   files

	// ctx ends the background work, and busy counts the calls that Close waits for.
	ctx   context.Context
	stop  context.CancelFunc
	busy  sync.WaitGroup
	loads chan struct{} // a semaphore for background loads

	engines   engines
	pipelines cache[pipelineKey, *vulkan.Pipeline]
	textures  cache[digest, *vulkan.Texture]
	buffers   cache[bufferKey, *vulkan.Buffer]
	sets      cache[setKey, *descriptorSet]
	readiness readiness

	seed          maphash.Seed
	serial        atomic.Uint64
	created, late atomic.Int64
	begun         atomic.Uint64 // calls of BeginFrame

	// mu guards what follows, and all of every Material and Instance but what Bind reads.
	mu        sync.Mutex
	closed    bool
	materials map[*Material]struct{}
	instances int
	uniforms  uniformPool
	touched   instanceQueue
	retired   []*version // of closed materials, which this frame may still bind
	before    []byte     // scratch
	reloads   reloads
}

// New returns a system that loads from fsys, which holds sources or a pack. With
// a nil fsys there are only the built-in files. Close it before the device.
func New(device *vulkan.Device, fsys fs.FS, options Options) (*System, error) {
	if device == nil {
		return nil, errors.New("material system: the device is nil")
	}
	hostLayouts, err := reflectLayouts(options.Layouts)
	if err != nil {
		return nil, fmt.Errorf("material system: %w", err)
	}
	s := &System{device: device, options: options, materials: map[*Material]struct{}{}, loads: make(chan struct{}, runtime.GOMAXPROCS(0))}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.uniforms.device, s.seed = device, maphash.MakeSeed()
	s.watcher = watch.New(s.saved, func(err error) { device.Logger().Warn("material watcher", "error", err) })
	if fsys != nil {
		fsys = s.watcher.FS(fsys)
	}
	s.files.loader = material.NewLoader(fsys, material.Options{
		Compiler: options.Compiler, Validate: options.Validate, ValidateCompiled: options.ValidateCompiled, StripDebug: options.StripDebug,
		Templates: options.Templates, HostLayouts: hostLayouts, MaxVersion: device.MaxSPIRV(),
	})
	return s, nil
}

var errSystemClosed = fmt.Errorf("the material system is %w", vulkan.ErrClosed)

// enter begins a call that makes things outside the lock. Unless it fails, the
// caller ends it with s.busy.Done.
func (s *System) enter() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errSystemClosed
	}
	s.busy.Add(1)
	return nil
}

// Close ends background work and closes everything that was made through s. It
// must not overlap recording. Frames in flight are not disturbed.
func (s *System) Close() {
	s.mu.Lock()
	already := s.closed
	s.closed = true
	s.mu.Unlock()
	if already {
		return
	}
	s.stop()
	s.watcher.Close()
	s.busy.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.discardStaged()
	for m := range s.materials {
		m.close()
	}
	_ = s.flush() // it only releases now, which cannot fail
	s.readiness.closePreloads()
	s.engines.close()
}

// BeginFrame makes everything that has changed since the last call take effect,
// and records the uploads for it. Call it each frame, outside a render pass and
// before drawing; on an adopted device, after [vulkan.Device.BeginFrame]. It may
// be called again between passes.
//
// An error is the device's. Bind nothing until a later call succeeds; no change is lost.
// A reload that fails is not an error here, but an [Event].
func (s *System) BeginFrame(r *vulkan.Recorder) error {
	if r == nil || r.Device() != s.device {
		return errors.New("begin frame: the recorder is not of the material system's device")
	}
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return errSystemClosed
	}
	s.begun.Add(1)
	event := s.commitStaged()
	err := s.flush()
	s.mu.Unlock()
	if err == nil {
		err = s.device.RecordUploads(r.Handle())
	}
	if event != nil {
		s.announce(event)
	}
	return err
}

// Stats counts what a system holds and has done.
type Stats struct {
	// These count what is open. Equal pipelines, textures and sets are shared.
	Materials, Instances, Pipelines, Textures, Sets int
	// PipelinesCreated is the total so far. LatePipelines is how many of them
	// [Pass.Bind] had to create, each a stall that warming up would have spared.
	PipelinesCreated, LatePipelines int
	// Compiles and Links are totals too.
	Compiles, Links int
}

// Stats returns the current counts.
func (s *System) Stats() Stats {
	work := s.files.stats()
	s.mu.Lock()
	defer s.mu.Unlock()
	return Stats{
		Materials: len(s.materials), Instances: s.instances,
		Pipelines: s.pipelines.len(), Textures: s.textures.len(), Sets: s.sets.len(),
		PipelinesCreated: int(s.created.Load()), LatePipelines: int(s.late.Load()),
		Compiles: work.Compiles, Links: work.Links,
	}
}
