package materialsystem

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"

	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/material"
)

// Draft has text stand for a material file, as an editor's unsaved work, until a
// call with nil. It builds the materials that read the file on the caller's
// goroutine, and the next [System.BeginFrame] shows them. Loads and reloads see the
// draft too, even if the file is saved meanwhile.
//
// After an error nothing has changed. Ending a draft always works: if the file
// beneath is broken, an [Event] says so. Calls for one file must not overlap.
func (s *System) Draft(ctx context.Context, file string, text []byte) error {
	file = snapshot.Clean(file)
	if !paths.HasExtension(file, ".toml") {
		return fmt.Errorf("%s: only a material's .toml file can have a draft", file)
	}
	return s.lifetime.run(ctx, func(ctx context.Context) error {
		return s.reloader.Draft(ctx, file, bytes.Clone(text))
	})
}

// ReadFile returns a file as a load would read it now if it had no draft: the file
// system's, a built-in one, or the bytes that [System.Changed] was handed.
func (s *System) ReadFile(name string) ([]byte, error) {
	return s.files.ReadUndrafted(snapshot.Clean(name))
}

// FS returns the file system that the system was made with, which may be nil.
func (s *System) FS() fs.FS { return s.fsys }

// Inherited is [material.Loader.Inherited] of the files and drafts as they are.
func (s *System) Inherited(file string) (material.Definition, error) {
	return s.files.Now().Inherited(file)
}

// TextureBytes returns the device memory of the textures that [Stats] counts.
func (s *System) TextureBytes() uint64 { return s.store.TextureBytes() }

// Next is [Material.Linked] as it will be after the next [System.BeginFrame].
func (m *Material) Next() *material.Material {
	if v := m.system.reloader.Next(m.stored)[m.stored]; v != nil {
		return v.Linked
	}
	return nil
}
