// Package snapshot keeps a system's newest view of its files.
package snapshot

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/sinter/sinter/materialsystem/material"
)

// Files holds the newest snapshot of a file system. Its methods may be called concurrently.
type Files struct {
	// updating is held while files are read again, so that mu never is.
	updating sync.Mutex
	mu       sync.Mutex
	loader   *material.Loader
	pending  []material.Change
	edits    uint64
}

// New starts from a loader.
func New(loader *material.Loader) *Files { return &Files{loader: loader} }

// Report notes one edit. It reads nothing.
func (f *Files) Report(changes []material.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.edits++
	f.pending = append(f.pending, changes...)
}

// Edits counts the reports so far. Work that began at another count may be out of date.
func (f *Files) Edits() uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.edits
}

// Current returns a snapshot that sees all the reported changes.
func (f *Files) Current() *material.Loader { return f.update() }

func (f *Files) update(more ...material.Change) *material.Loader {
	f.updating.Lock()
	defer f.updating.Unlock()
	f.mu.Lock()
	loader := f.loader
	changes := append(f.pending, more...)
	f.pending = nil
	f.mu.Unlock()
	if len(changes) == 0 {
		return loader
	}
	loader = loader.Update(changes...)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.loader = loader
	return loader
}

// Newest calls use, perhaps more than once, until it has seen the files that it
// reads as they are now, whether or not their changes were reported.
func (f *Files) Newest(ctx context.Context, use func(*material.Loader) error) error {
	if err := use(f.Current()); err == nil || ctx.Err() != nil {
		return err
	}
	return use(f.update(material.Change{Path: "."}))
}

// Textures is [material.Loader.Textures] of the newest files.
func (f *Files) Textures(m *material.Material, p *material.Param, value any) (textures []material.BoundTexture, err error) {
	err = f.Newest(context.Background(), func(l *material.Loader) (err error) {
		textures, err = l.Textures(m, p, value)
		return err
	})
	return textures, err
}

// Stats returns the work done so far.
func (f *Files) Stats() material.Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.loader.Stats()
}

// Clean returns a path as snapshots spell it.
func Clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
