// Package source reads the files that materials are made from, and remembers
// what was made of them.
//
// A [Snapshot] sees each path once, so that all the work done through it agrees.
// There are two ways to move on from one. [Snapshot.Update] copies it, but for
// some paths: that is what a Loader used alone does, and it keeps all that it has
// read. A [Live] hands out empty snapshots that cost only what is read through
// them, and keeps only what is in use: that is what a System does.
//
// A [Memo] holds what was made from a snapshot's files, with its [Deps]. Compiles
// run apart from any snapshot, since one may never end (compile.go).
package source

import (
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/shaders"
)

// Snapshot is a file system with each path as it was first found, present or
// missing. Its methods may be called concurrently.
type Snapshot struct {
	*lineage
	files table[string, sighting]
	// handed holds bytes that stand in place of files. It never changes.
	handed map[string][]byte
	// packError is why the file system, if it is a pack, cannot be read.
	packError func() error

	// These are for a snapshot of a Live.
	live       *Live
	reports    uint64
	looksAgain bool // even at files that nobody has reported
}

// sighting is what a snapshot found at a path.
type sighting struct {
	once sync.Once
	file atomic.Pointer[File]
	// pin keeps the bytes of a new image, which the File does not, until they have been decoded.
	pin atomic.Pointer[[]byte]
}

// lineage is what the snapshots of one file system share.
type lineage struct {
	// own reads the file system, and overBuiltins reads it laid over the built-in files.
	own, overBuiltins *pack.Verifier
	// lean says that bulky files' bytes are not kept.
	lean     bool
	embedded Cache[string, *File]
	compiles compiles

	sharedOnce sync.Once
	shared     any
}

func newLineage(fsys fs.FS, lean bool) *lineage {
	if fsys == nil {
		fsys = pack.Empty()
	}
	return &lineage{own: pack.NewVerifier(fsys), overBuiltins: pack.NewVerifier(pack.Overlay(shaders.FS, fsys)), lean: lean}
}

// New returns a snapshot that keeps all that it reads. With a nil fsys there are only the built-in files.
func New(fsys fs.FS) *Snapshot { return newLineage(fsys, false).snapshot() }

// NewLean is [New] for a snapshot that reads images again whenever their bytes are needed.
func NewLean(fsys fs.FS) *Snapshot { return newLineage(fsys, true).snapshot() }

func (l *lineage) snapshot() *Snapshot {
	return &Snapshot{lineage: l, packError: sync.OnceValue(l.checkPack)}
}

func (l *lineage) checkPack() error {
	err := pack.CheckManifest(l.own.FS())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Shared returns the one value that a user of this package keeps for all the
// snapshots that are related to s, which create makes on first need.
func Shared[T any](s *Snapshot, create func() *T) *T {
	s.sharedOnce.Do(func() { s.shared = create() })
	return s.shared.(*T)
}

// PackError returns why the file system, if it is a pack, cannot be read.
func (s *Snapshot) PackError() error { return s.packError() }

// NewDeps starts the record of something that is about to be made from s.
func (s *Snapshot) NewDeps() Deps {
	return Deps{Files: make([]*File, 0, 16), work: make([]*Deps, 0, 16), reports: s.reports}
}

// Read returns a file as the snapshot first saw it, and adds it to d.
func (s *Snapshot) Read(name string, d *Deps) *File {
	f, _ := s.read(name, d)
	return f
}

// ReadBytes is [Snapshot.Read] and [File.Bytes], with no gap in which bytes that are not kept could be collected.
func (s *Snapshot) ReadBytes(name string, d *Deps) ([]byte, error) {
	f, pin := s.read(name, d)
	defer runtime.KeepAlive(pin)
	return f.Bytes()
}

func (s *Snapshot) read(name string, d *Deps) (f *File, pin *[]byte) {
	if paths.IsBuiltin(name) && s.ownership(d) == noFolder {
		return s.readEmbedded(name), nil // which never changes, so d has no need of it
	}
	seen := s.files.claim(name)
	seen.once.Do(func() { pin = s.look(name, seen) })
	f = seen.file.Load()
	d.addFile(f)
	return f, pin
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) { return s.Read(name, nil).open() }

// look may return what keeps alive the bytes that it has read.
func (s *Snapshot) look(name string, seen *sighting) *[]byte {
	data, isHanded := s.handed[name]
	switch {
	case isHanded && name != paths.Builtins:
		seen.file.Store(handedFile(name, data))
	case s.live != nil:
		f, pin := s.live.look(s, name)
		seen.file.Store(f)
		seen.pin.Store(pin)
	case name == paths.Builtins:
		seen.file.Store(s.readOwnership(handsBuiltin(s.handed)))
	default:
		f, unkept := readFile(s.reader(name), name, s.lean)
		seen.file.Store(f)
		return f.offer(unkept)
	}
	return nil
}

// Unpin lets go of the images' bytes, for a snapshot that is kept only so that its paths stay watched.
func (s *Snapshot) Unpin() {
	for _, seen := range s.files.all() {
		seen.pin.Store(nil)
	}
}

// Files returns every file that has been asked for, but for the embedded ones.
func (s *Snapshot) Files() []*File {
	var files []*File
	for _, seen := range s.files.all() {
		if f := seen.file.Load(); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// differs reports whether the snapshot has another version of any of some files.
func (s *Snapshot) differs(files []*File) bool {
	return slices.ContainsFunc(files, func(f *File) bool { return s.Read(f.Name, nil).Version != f.Version })
}

// Outdates reports whether something should be made again. For a snapshot of a
// [Live], only a change that was reported counts.
func (s *Snapshot) Outdates(d *Deps) bool {
	if s.live == nil {
		return s.differs(d.Files)
	}
	return slices.ContainsFunc(d.Files, func(f *File) bool {
		record := s.Read(f.Name, nil).record
		return record == nil || record.wasReportedOtherThan(f.Version, d.reports)
	})
}

// Change reports that a file or a folder may be different. Data, if not nil, is
// the file's content until a change of the same path with none.
type Change struct {
	Path string
	Data []byte
}

// applyTo notes a change's data in handed, and returns the paths that it puts in doubt.
func (c Change) applyTo(handed map[string][]byte) []string {
	name := paths.Clean(c.Path)
	if c.Data != nil {
		handed[name] = c.Data
	} else {
		delete(handed, name)
	}
	if paths.IsBuiltin(name) {
		return []string{name, paths.Builtins}
	}
	return []string{name}
}

// Update returns a snapshot that has read again those files of s that the changes
// concern, and shares the rest. It keeps the changes' data.
func (s *Snapshot) Update(changes []Change) *Snapshot {
	next := s.snapshot()
	next.handed = map[string][]byte{}
	maps.Copy(next.handed, s.handed)
	changed := reports{}
	for _, c := range changes {
		for _, name := range c.applyTo(next.handed) {
			changed[name] = 1
		}
	}
	var again []string
	for _, f := range s.Files() {
		if changed.last(f.Name, f.via) > 0 {
			again = append(again, f.Name)
			continue
		}
		seen := next.files.claim(f.Name)
		seen.once.Do(func() { seen.file.Store(f) })
	}
	for _, name := range again {
		next.Read(name, nil)
	}
	return next
}

// reports holds, for each reported file or folder, the number of its last report.
type reports map[string]uint64

// last returns the number of the last report that concerns a file, or 0.
func (r reports) last(name string, via []string) uint64 {
	last := max(r["."], r[name])
	for i := range len(name) {
		if name[i] == '/' {
			last = max(last, r[name[:i]])
		}
	}
	for _, link := range via {
		last = max(last, r.last(link, nil))
	}
	return last
}
