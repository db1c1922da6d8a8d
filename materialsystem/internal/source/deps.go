package source

import (
	"io/fs"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Deps is what something was made from. It keeps alive those files, and the
// remembered work that went into it, so that memory follows what is in use.
// The zero value is empty, and a nil *Deps records nothing.
type Deps struct {
	// Files may hold repeats.
	Files []*File
	// work holds the Deps of memo entries. Each is a part of its entry, and so keeps all of it.
	work []*Deps
	// reports is how many a [Live] had had before the first of the files was looked at.
	reports uint64
}

func (d *Deps) addFile(f *File) {
	if d != nil {
		d.Files = append(d.Files, f)
	}
}

func (d *Deps) addWork(of *Deps) {
	if d != nil {
		d.Files = append(d.Files, of.Files...)
		d.work = append(d.work, of)
	}
}

// Names lists, in order, the paths whose changing could matter.
func (d *Deps) Names() []string {
	var names []string
	for _, f := range d.Files {
		if f.Name != paths.Builtins && fs.ValidPath(f.Name) {
			names = append(names, f.Name)
			names = append(names, f.via...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Has reports whether a path is among the files.
func (d *Deps) Has(name string) bool {
	return slices.ContainsFunc(d.Files, func(f *File) bool { return f.Name == name })
}
