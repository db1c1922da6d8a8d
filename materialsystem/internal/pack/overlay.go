package pack

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/confine"
)

// Overlay returns base with mods laid over it, each over those before. A mod's
// source hides the compiled module under it, and a mod's compiled module hides
// the source, so that the mod always wins. No symbolic link leads out of the
// file system that holds it, and each module is verified against the manifest of
// its own pack.
func Overlay(base fs.FS, mods ...fs.FS) fs.FS {
	layers := overlay{{fsys: base}}
	for _, mod := range mods {
		layers = append(layers, &Verifier{fsys: mod})
	}
	slices.Reverse(layers)
	return layers
}

// Empty is a file system with no files.
func Empty() fs.FS { return overlay{} }

// overlay holds file systems from the top down.
type overlay []*Verifier

func (o overlay) Open(name string) (fs.File, error) {
	twin, compiled := strings.CutSuffix(name, ".spv")
	if !compiled {
		twin = name + ".spv"
	}
	for i, layer := range o {
		f, err := confine.Open(layer.fsys, name)
		if err == nil {
			if info, err := f.Stat(); err == nil && info.IsDir() {
				return &folder{File: f, entries: o[i:].list(name)}, nil
			}
			return layer.guard(name, f), nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
		if confine.IsFile(layer.fsys, twin) {
			break
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func (o overlay) list(dir string) []fs.DirEntry {
	var all []fs.DirEntry
	hidden := map[string]bool{}
	for _, layer := range o {
		resolved, _, err := confine.Resolve(layer.fsys, dir)
		if err != nil {
			continue
		}
		entries, _ := fs.ReadDir(layer.fsys, resolved)
		for _, e := range entries {
			if !hidden[e.Name()] {
				all = append(all, e)
			}
		}
		for _, e := range entries {
			hidden[e.Name()] = true
			if !e.IsDir() {
				hidden[e.Name()+".spv"] = true
				hidden[strings.TrimSuffix(e.Name(), ".spv")] = true
			}
		}
	}
	slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return all
}

// folder is an open folder that lists every layer's entries.
type folder struct {
	fs.File
	entries []fs.DirEntry
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	entries := f.entries[:n:n]
	f.entries = f.entries[n:]
	return entries, nil
}
