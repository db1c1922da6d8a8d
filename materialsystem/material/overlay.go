package material

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/confine"
)

// Overlay returns base with mods laid over it, each over those before. A mod's
// source hides the compiled module under it, and a mod's compiled module hides
// the source, so that the mod always wins. No symbolic link leads out of the
// file system that holds it, and each module is verified against the manifest of
// its own pack.
func Overlay(base fs.FS, mods ...fs.FS) fs.FS {
	layers := overlay{{fsys: base}}
	for _, mod := range mods {
		layers = append(layers, &verifier{fsys: mod})
	}
	slices.Reverse(layers)
	return layers
}

// overlay holds file systems from the top down.
type overlay []*verifier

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
		if isFile(layer.fsys, twin) {
			break
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func isFile(fsys fs.FS, name string) bool {
	name, _, err := confine.Resolve(fsys, name)
	if err != nil {
		return false
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && !info.IsDir()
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
			if hidden[e.Name()] = true; !e.IsDir() {
				hidden[e.Name()+".spv"], hidden[strings.TrimSuffix(e.Name(), ".spv")] = true, true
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
