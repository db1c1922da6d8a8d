package material

import (
	"bytes"
	"context"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter/sinter/internal/gltfmat"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/reflect"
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
	// OnChecked, if set, is shown each material that [Loader.Check] or [Build] links.
	// It is called concurrently.
	OnChecked func(*Material)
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

// snapshot is some files, and what has been made from each.
type snapshot struct {
	*lineage
	files     *source.Snapshot
	documents source.Memo[*document]
	models    source.Memo[*gltfmat.Model]
	images    source.Memo[*imageSource]
	shaders   source.Memo[*shader]
	templates source.Memo[*Template]
}

// lineage is what related snapshots share.
type lineage struct {
	options Options
	totals  totals

	documentPool source.Pool[*document]
	modelPool    source.Pool[*gltfmat.Model]
	imagePool    source.Pool[*imageSource]
	shaderPool   source.Pool[*shader]
	templatePool source.Pool[*Template]

	// These are keyed by content, so no change of a file outdates them.
	variants source.Cache[hash, *shader]
	programs source.Cache[programKey, *program]
	stages   source.Cache[hash, *Stage]
	// soundImages holds the version of each image that a check has decoded.
	soundImages sync.Map
}

// keptLinks bounds what a loader keeps of combinations that no material uses now.
const keptLinks = 64

// NewLoader returns a loader of the files in fsys: sources, a pack, or an
// [Overlay] of several. With a nil fsys there are only the built-in files.
func NewLoader(fsys fs.FS, options Options) *Loader {
	files, isSnapshot := fsys.(*source.Snapshot) // as from a System, which has its own way to follow changes
	if !isSnapshot {
		files = source.New(fsys)
	}
	s := &snapshot{files: files}
	s.lineage = source.Shared(files, func() *lineage { return newLineage(options) })
	s.documents.Start(files, &s.documentPool)
	s.models.Start(files, &s.modelPool)
	s.images.Start(files, &s.imagePool)
	s.shaders.Start(files, &s.shaderPool)
	s.templates.Start(files, &s.templatePool)
	return &Loader{s, context.Background()}
}

func newLineage(options Options) *lineage {
	shared := &lineage{options: options}
	shared.variants.Limit(keptLinks)
	shared.programs.Limit(keptLinks)
	shared.stages.Limit(4 * keptLinks)
	return shared
}

// named gives a failure to read a file the place that named it.
func (l *Loader) named(at fault.Place, err error) error { return l.files.Named(at.File, at.Line, err) }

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
	own := make([]source.Change, len(changes))
	for i, c := range changes {
		own[i] = source.Change{Path: c.Path, Data: bytes.Clone(c.Data)}
	}
	next := NewLoader(l.files.Update(own), l.options)
	next.documents.Inherit(&l.documents)
	next.models.Inherit(&l.models)
	next.images.Inherit(&l.images)
	next.shaders.Inherit(&l.shaders)
	next.templates.Inherit(&l.templates)
	return next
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
func (l *Loader) Outdated(m *Material) bool { return l.files.Outdates(&m.deps) }

// Files lists, in order, every path that this snapshot has asked of the file
// system. That includes missing files and those of failed loads, so it is what
// to watch.
func (l *Loader) Files() []string {
	all := source.Deps{Files: l.files.Files()}
	return all.Names()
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
