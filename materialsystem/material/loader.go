package material

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

// Compiler compiles a source file to an unlinked module; *glsl.Compiler is one.
// It must read everything through fsys, and allow concurrent calls.
//
// A call may outlive the load that made it. A compiler that can stop early may
// ask fsys for a method Context() context.Context, whose result ends when a
// newer version of the source has made the module useless.
type Compiler interface {
	Compile(fsys fs.FS, name string) (*spirv.Module, error)
}

// Options adjust a [Loader]. They must not change while it is in use.
type Options struct {
	// Compiler compiles sources. Without one, or where the source is absent, the
	// loader reads the module named as the source plus ".spv", as a pack holds it.
	Compiler Compiler
	// Validate, if set, may refuse each linked module, for instance by running
	// spirv-val. It is called concurrently.
	Validate func(*spirv.Module) error
	// ValidateCompiled, if set, may refuse each module that is read already
	// compiled, but for the built-in ones. It is called concurrently.
	ValidateCompiled func(*spirv.Module) error
	// MaxVersion refuses a shader above this SPIR-V version. Zero allows any.
	MaxVersion spirv.Version
	// StripDebug leaves names and debug information out of linked modules.
	StripDebug bool
	// Templates holds templates made in Go, by the name that materials use.
	Templates map[string]TemplateDefinition
	// HostLayouts gives templates, by name, the engine's own sets and push
	// ranges in place of those that their modules declare.
	HostLayouts map[string]*reflect.PipelineLayout
}

// Loader makes materials from a snapshot of a file system: it keeps each file as
// it first found it, present or missing, and everything that it made from it.
// All its methods may be called concurrently.
type Loader struct {
	*snapshot
	// ctx ends the waiting for compiles. A call that has a context works on a
	// Loader of its own, from until.
	ctx context.Context
}

func (l *Loader) until(ctx context.Context) *Loader { return &Loader{l.snapshot, ctx} }

type snapshot struct {
	*lineage
	handed map[string][]byte // what Update was given in place of files
	// packError is why the file system, if it is a pack, cannot be read.
	packError func() error

	files     memo[string, *file]
	documents memo[string, *document]
	images    memo[string, *imageSource]
	shaders   memo[string, *shader]
	templates memo[string, *Template]
	variants  memo[hash, *shader]
	programs  memo[programKey, *program]
	stages    memo[hash, *Stage]
}

// lineage is what a loader shares with the snapshots that follow from it.
type lineage struct {
	fsys     fs.FS
	options  Options
	totals   totals
	compiles compiles
	// own reads fsys, and overBuiltins reads it laid over the built-in files.
	own, overBuiltins verifier
}

// keptLinks bounds what a loader keeps of combinations that no material uses now.
const keptLinks = 64

// NewLoader returns a loader of the files in fsys: sources, a pack, or an
// [Overlay] of several. With a nil fsys there are only the built-in files.
func NewLoader(fsys fs.FS, options Options) *Loader {
	if fsys == nil {
		fsys = overlay{}
	}
	s := &lineage{fsys: fsys, options: options}
	s.own.fsys = fsys
	s.overBuiltins.fsys = Overlay(shaders.FS, fsys)
	return newSnapshot(s)
}

func newSnapshot(s *lineage) *Loader {
	l := &Loader{&snapshot{lineage: s}, context.Background()}
	l.variants.limit, l.programs.limit, l.stages.limit = keptLinks, keptLinks, 4*keptLinks
	l.packError = sync.OnceValue(func() error {
		if err := checkManifest(s.own.fsys); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	return l
}

// Change reports that a path may be different.
type Change struct {
	// Path is a file or a folder, from the root; "." is everything.
	Path string
	// Data, if not nil, is the file's content from now on, whatever the file
	// system holds, until a Change with the same Path and no Data.
	Data []byte
}

// Update returns a snapshot that sees the changes, and leaves l as it was. It
// reads again the files under the paths that l has read, and keeps all the work
// that depends on none that differ. It compiles and links nothing.
func (l *Loader) Update(changes ...Change) *Loader {
	next := newSnapshot(l.lineage)
	next.handed = map[string][]byte{}
	maps.Copy(next.handed, l.handed)
	paths := make(map[string]bool, len(changes))
	for _, c := range changes {
		name := cleanPath(c.Path)
		if paths[name] = true; c.Data != nil {
			next.handed[name] = bytes.Clone(c.Data)
		} else {
			delete(next.handed, name)
		}
		paths[builtins] = paths[builtins] || isBuiltin(name)
	}

	files := l.files.finished()
	var again []string
	for name, e := range files {
		if isUnder(name, paths) || slices.ContainsFunc(e.value.via, func(link string) bool { return isUnder(link, paths) }) {
			again = append(again, name)
			delete(files, name)
		}
	}
	next.files.entries = files
	for _, name := range again {
		next.read(name, nil)
	}
	current := func(d deps) bool {
		return !slices.ContainsFunc(d, func(d dep) bool { return files[d.name] == nil || files[d.name].value.version != d.version })
	}
	next.documents.inherit(&l.documents, current)
	next.images.inherit(&l.images, current)
	next.shaders.inherit(&l.shaders, current)
	next.variants.inherit(&l.variants, current)
	next.templates.inherit(&l.templates, current)
	next.programs.inherit(&l.programs, current)
	next.stages.inherit(&l.stages, current)
	return next
}

// isUnder reports whether name, or a folder above it, is one of paths.
func isUnder(name string, paths map[string]bool) bool {
	for i := range len(name) {
		if name[i] == '/' && paths[name[:i]] {
			return true
		}
	}
	return paths[name] || paths["."]
}

// Reload returns m as this snapshot has it, which is m itself unless a file that
// it was made from differs. It links only the stages that the differences can affect.
func (l *Loader) Reload(ctx context.Context, m *Material) (*Material, error) {
	if !l.Outdated(m) {
		return m, nil
	}
	return l.link(ctx, m.request, m.program)
}

// Outdated reports whether this snapshot has another version of a file that m was made from.
func (l *Loader) Outdated(m *Material) bool { return l.differs(m.deps) }

// differs reports whether this snapshot has another version of any of some files.
func (l *Loader) differs(files deps) bool {
	return slices.ContainsFunc(files, func(d dep) bool { return l.read(d.name, nil).version != d.version })
}

// ReloadAll reloads materials in parallel. It returns them all, in the same
// order, or else every error.
func (l *Loader) ReloadAll(ctx context.Context, materials []*Material) ([]*Material, error) {
	reloaded := make([]*Material, len(materials))
	err := batch.Run(ctx, len(materials), func(i int) (err error) {
		reloaded[i], err = l.Reload(ctx, materials[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return reloaded, nil
}

// Files lists, in order, every path that this snapshot has asked of the file
// system. That includes missing files and those of failed loads, so it is what
// to watch.
func (l *Loader) Files() []string {
	var all deps
	files := l.files.finished()
	hasFolder := files[builtins] != nil && files[builtins].value.version[0] != noFolder
	for name, e := range files {
		if hasFolder || !isBuiltin(name) {
			all = append(all, e.value.dep)
		}
	}
	return all.names()
}

func (d deps) names() []string {
	var names []string
	for _, f := range d {
		if f.name != builtins && fs.ValidPath(f.name) {
			names = append(append(names, f.name), f.via...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Stats counts the work of a loader and of all the snapshots related to it.
// Times are summed over goroutines.
type Stats struct {
	Compiles, Links       int
	CompileTime, LinkTime time.Duration
}

type totals struct{ compiles, links counter }

type counter struct{ count, nanoseconds atomic.Int64 }

func (c *counter) since(start time.Time) {
	c.count.Add(1)
	c.nanoseconds.Add(int64(time.Since(start)))
}

// Stats returns the totals so far.
func (l *Loader) Stats() Stats {
	c, k := &l.totals.compiles, &l.totals.links
	return Stats{int(c.count.Load()), int(k.count.Load()), time.Duration(c.nanoseconds.Load()), time.Duration(k.nanoseconds.Load())}
}
