// Package snapshot gives a system loaders over its changing files.
package snapshot

import (
	"cmp"
	"io/fs"

	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/material"
)

// Files hands out loaders that share their work. Each is for one job, and costs
// only what that job reads. Its methods may be called concurrently.
type Files struct {
	live    *source.Live
	options material.Options
	// first reads nothing, and is asked only for the totals that all of them share.
	first *material.Loader
}

// Loader is a loader with its files. While it is reachable, all the paths that it
// has asked for stay known, and so watched.
type Loader struct {
	*material.Loader
	files *source.Snapshot
}

// New follows fsys. inUse is as for [source.NewLive].
func New(fsys fs.FS, options material.Options, inUse func(names []string)) *Files {
	f := &Files{live: source.NewLive(fsys, inUse), options: options}
	f.first = f.Reported().Loader
	return f
}

func (f *Files) loader(files *source.Snapshot) Loader {
	return Loader{material.NewLoader(files, f.options), files}
}

// Report notes one edit, and keeps its data. It reads nothing.
func (f *Files) Report(changes []material.Change) {
	own := make([]source.Change, len(changes))
	for i, c := range changes {
		own[i] = source.Change(c)
	}
	f.live.Report(own)
}

// Edits counts the reports so far. Work that began at another count may be out of date.
func (f *Files) Edits() uint64 { return f.live.Reports() }

// Reported returns a loader for reloading. It reads again only the files that
// were reported, and finds a material outdated only by those.
func (f *Files) Reported() Loader { return f.loader(f.live.Reported()) }

// Now returns a loader that sees files as they are, whether or not their changes were reported.
func (f *Files) Now() Loader { return f.loader(f.live.Now(nil)) }

// NowWith is [Files.Now] with one more file, which no other loader sees.
func (f *Files) NowWith(name string, data []byte) Loader {
	return f.loader(f.live.Now(map[string][]byte{name: data}))
}

// Draft is [source.Live.Draft].
func (f *Files) Draft(name string, text []byte) (before []byte) { return f.live.Draft(name, text) }

// ReadUndrafted is [source.Live.ReadUndrafted].
func (f *Files) ReadUndrafted(name string) ([]byte, error) { return f.live.ReadUndrafted(name) }

// Textures is [material.Loader.Textures] of the files as they are.
func (f *Files) Textures(m *material.Material, p *material.Param, value any) ([]material.BoundTexture, error) {
	return f.Now().Textures(m, p, value)
}

// Stats returns the work done so far.
func (f *Files) Stats() material.Stats { return f.first.Stats() }

// DropImages lets go of the bytes of the images that l has read.
func (l Loader) DropImages() {
	if l.files != nil {
		l.files.Unpin()
	}
}

// Clean returns a path as snapshots spell it.
func Clean(name string) string { return cmp.Or(paths.Clean(name), ".") }
