package source

import (
	"io/fs"
	"slices"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/shaders"
)

// ownership says what the user's file system has in the built-in folder. A
// snapshot keeps it as the version of a File with that folder's name, so that
// what is made from built-in files depends on it like on any other file.
type ownership = byte

const (
	noFolder  ownership = iota
	adding              // other files only, as in a checkout of Sinter itself
	replacing           // so built-in sources must be compiled anew
)

var embeddedReader = pack.NewVerifier(shaders.FS)

func (s *Snapshot) ownership(d *Deps) ownership { return s.Read(paths.Builtins, d).Version[0] }

// ReplacesBuiltins reports whether the user has a file in place of a built-in
// one, and adds that question to d.
func (s *Snapshot) ReplacesBuiltins(d *Deps) bool { return s.ownership(d) == replacing }

func handsBuiltin(handed map[string][]byte) bool {
	for name := range handed {
		if paths.IsBuiltin(name) {
			return true
		}
	}
	return false
}

func (l *lineage) readOwnership(isHanded bool) *File {
	f := failedFile(paths.Builtins, confine.ErrFolder)
	f.Version = Version{l.findOwnership(isHanded)}
	return f
}

func (l *lineage) findOwnership(isHanded bool) ownership {
	fsys := l.own.FS()
	info, err := fs.Stat(fsys, paths.Builtins)
	if isHanded {
		return replacing
	}
	if err != nil || !info.IsDir() {
		return noFolder
	}
	names, _ := fs.Glob(shaders.FS, paths.Builtins+"/*") // the pattern is valid
	if slices.ContainsFunc(names, func(name string) bool { return confine.IsFile(fsys, name) }) {
		return replacing
	}
	return adding
}

func (l *lineage) readEmbedded(name string) *File {
	f, _ := l.embedded.Get(name, func(Anchor) (*File, error) {
		f, _ := readFile(embeddedReader, name, false)
		return f, nil
	})
	return f
}

// Home returns the file system that holds a name.
func (s *Snapshot) Home(name string) fs.FS { return s.reader(name).FS() }

func (s *Snapshot) reader(name string) *pack.Verifier {
	switch {
	case !paths.IsBuiltin(name):
		return s.own
	case s.ownership(nil) != noFolder:
		return s.overBuiltins
	}
	return embeddedReader
}
