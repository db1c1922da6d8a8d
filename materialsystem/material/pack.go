package material

import (
	"bytes"
	"io"
	"io/fs"

	"github.com/sinter/sinter/materialsystem/internal/pack"
)

// Pack is an open pack: a file system for [NewLoader] or [Overlay]. It may be
// read concurrently. Reading a module that differs from the manifest fails.
type Pack struct {
	fs.FS
	file io.Closer
}

// Close releases the pack's file. Materials that were loaded from it stay usable.
func (p *Pack) Close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}

// OpenPack opens a folder or a zip file that [Build] made.
func OpenPack(path string) (*Pack, error) {
	opened, err := pack.Open(path)
	if err != nil {
		return nil, err
	}
	return &Pack{FS: opened.FS, file: opened}, nil
}

// ReadPack opens a zipped pack in memory, such as an embedded one. It keeps
// data, and needs no closing.
func ReadPack(data []byte) (*Pack, error) {
	fsys, err := pack.ReadZip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return &Pack{FS: fsys}, nil
}

// unwrapPack returns the file system inside a Pack, and any other as it is.
func unwrapPack(fsys fs.FS) fs.FS {
	if p, ok := fsys.(*Pack); ok {
		return unwrapPack(p.FS)
	}
	return fsys
}

// Overlay returns base with mods laid over it, each over those before. A mod's
// source hides the compiled module under it, and a mod's compiled module hides
// the source, so that the mod always wins. No symbolic link leads out of the
// file system that holds it, and each module is verified against the manifest of
// its own pack.
func Overlay(base fs.FS, mods ...fs.FS) fs.FS { return pack.Overlay(base, mods...) }
