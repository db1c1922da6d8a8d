package materialsystem

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/sinter/sinter/internal/watch"
	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/reload"
	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/internal/store"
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
	// Way is how instances are drawn. The default is [Bound].
	Way Way
	// HostTextures, if set, takes the place of the table's own array of textures.
	HostTextures *HostTextures
	// Anisotropy is for linearly filtered textures that do not state their own.
	Anisotropy int
	// OnEvent, if set, hears of reloads and background loads at the end of
	// [System.BeginFrame], on its goroutine. Without it, failures are logged.
	OnEvent func(Event)
}

// System holds the materials of one file system on one device. A device may have
// several. Its methods may be called concurrently, within the package's one rule.
type System struct {
	device    *vulkan.Device
	onEvent   func(Event)
	lifetime  *lifetime
	watcher   *watch.Watcher
	files     *snapshot.Files
	pipelines *pipelines.Registry
	store     *store.Store
	way       Way
	table     *store.Table // nil in the bound way
	reloader  *reload.Reloader
	fsys      fs.FS
	roster    roster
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
	table, err := newTable(device, &options)
	if err != nil {
		return nil, fmt.Errorf("material system: %w", err)
	}
	s := &System{device: device, way: options.Way, table: table, fsys: fsys, onEvent: options.OnEvent, lifetime: newLifetime()}
	s.watcher = watch.New(s.saved, func(err error) { device.Logger().Warn("material watcher", "error", err) })
	if fsys != nil {
		fsys = s.watcher.FS(fsys)
	}
	s.files = snapshot.New(fsys, material.Options{
		Compiler:         options.Compiler,
		Validate:         options.Validate,
		ValidateCompiled: options.ValidateCompiled,
		StripDebug:       options.StripDebug,
		Templates:        options.Templates,
		HostLayouts:      hostLayouts,
		MaxVersion:       device.MaxSPIRV(),
	}, s.watcher.KeepOnly)
	var tableSet *vulkan.SetLayout
	if table != nil {
		tableSet = table.Layout
	}
	s.pipelines = pipelines.New(device, setsOf(options.Layouts), tableSet)
	s.store = store.New(device, s.pipelines, table, options.Anisotropy)
	s.reloader = reload.New(s.lifetime.ctx, s.files, s.store, s.pipelines)
	if table != nil {
		s.reloader.SetTables(tableOptions(device, &options))
	}
	return s, nil
}

// Close ends background work and closes everything that was made through s. It
// must not overlap recording. Frames in flight are not disturbed.
func (s *System) Close() {
	if wasOpen := s.lifetime.end(); !wasOpen {
		return
	}
	s.watcher.Close()
	s.reloader.Close()
	s.roster.clear()
	s.pipelines.StopPromoting()
	s.store.Close()
	s.pipelines.Close()
}

// BeginFrame makes everything that has changed since the last call take effect,
// and records the uploads for it. Call it each frame, outside a render pass and
// before drawing; on an adopted device, after [vulkan.Device.BeginFrame]. It may
// be called again between passes. It never reads a file, decodes or compiles.
//
// An error is the device's. Bind nothing until a later call succeeds; no change is lost.
// A reload that fails is not an error here, but an [Event].
func (s *System) BeginFrame(r *vulkan.Recorder) error {
	if r == nil || r.Device() != s.device {
		return errors.New("begin frame: the recorder is not of the material system's device")
	}
	if err := s.lifetime.enter(); err != nil {
		return err
	}
	start := time.Now()
	report, isNews := s.reloader.Commit()
	s.pipelines.Promote()
	err := s.store.Flush()
	s.lifetime.leave()
	took := time.Since(start)
	if err == nil {
		err = s.device.RecordUploads(r.Handle())
	}
	if isNews {
		s.announce(eventOf(report, took))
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
	// InTable and Merged count the open materials that draw in those ways. Why has
	// a line for each thing that keeps some from the system's way, with their names.
	InTable, Merged int
	Why             string
}

// Stats returns the current counts.
func (s *System) Stats() Stats {
	stored := s.store.Stats()
	made := s.pipelines.Stats()
	work := s.files.Stats()
	stats := Stats{
		Materials: stored.Materials, Instances: stored.Instances, Textures: stored.Textures, Sets: stored.Sets,
		Pipelines: made.Open, PipelinesCreated: made.Created, LatePipelines: made.Late,
		Compiles: work.Compiles, Links: work.Links,
	}
	if s.way != Bound {
		s.countWays(&stats)
	}
	return stats
}
