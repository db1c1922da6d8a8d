package pack

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/output"
)

// Target is where a build writes, and the inputs that it must not replace.
type Target struct {
	path   string
	inputs output.Inputs
	// copies holds the manifests of input packs that are in memory, or whose
	// place is otherwise unknown. Only its content can tell such a pack.
	copies [][]byte
}

// NewTarget returns the target at a path, after clearing up what a killed build left there.
func NewTarget(path string) *Target {
	atomicfile.Recover(path)
	return &Target{path: path}
}

// AddRoot notes the folders and the zip files that a file system shows.
// unwrap sees through the caller's own wrappers.
func (t *Target) AddRoot(fsys fs.FS, unwrap func(fs.FS) fs.FS) {
	switch fsys := unwrap(fsys).(type) {
	case nil:
	case overlay:
		for _, layer := range fsys {
			t.AddRoot(layer.fsys, unwrap)
		}
	default:
		if t.AddFile(fsys, ".") {
			return
		}
		if _, text, err := openManifest(fsys, ManifestName); err == nil {
			t.copies = append(t.copies, text)
		}
	}
}

// AddFile notes an input, and reports whether it is the operating system's.
func (t *Target) AddFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return false
	}
	if entry, ok := info.(archivedInfo); ok {
		info = entry.archive
	}
	t.inputs.Add(info)
	return os.SameFile(info, info)
}

// Check returns an error unless a pack may be written at the target.
func (t *Target) Check() error {
	info, err := os.Stat(t.path)
	if err == nil && !info.IsDir() && !isZipPath(t.path) {
		return fmt.Errorf("%s: it is a file; name a folder, or a .zip", t.path)
	}
	return t.inputs.Check(t.path, t.isPack)
}

// isPack is the output.Kind of a pack with nothing added, or an empty folder.
func (t *Target) isPack(path string) error {
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		return nil
	}
	pack, err := openPack(path)
	if err != nil {
		return err
	}
	defer pack.Close()
	old, text, err := openManifest(pack, ManifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("it is not empty and not a pack")
	}
	if err == nil {
		err = old.decodeTables(text)
	}
	if err != nil {
		return err
	}
	for _, input := range t.copies {
		if bytes.Equal(input, text) {
			return errors.New("it is also an input")
		}
	}
	return fs.WalkDir(pack, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && name != ManifestName && old.Files[name] == "" {
			return fmt.Errorf("%s is not part of the pack there and would be lost", name)
		}
		return err
	})
}

// archiveFS is a zip file's content. Whatever wraps it, its entries tell which
// file they are in.
type archiveFS struct {
	fs.FS
	archive fs.FileInfo
}

type archivedInfo struct {
	fs.FileInfo
	archive fs.FileInfo
}

func (a archiveFS) Open(name string) (fs.File, error) {
	f, err := a.FS.Open(name)
	if err != nil {
		return nil, err
	}
	return statFile{f, func(info fs.FileInfo) fs.FileInfo { return archivedInfo{info, a.archive} }}, nil
}

func (a archiveFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(a.FS, name) }
