// Package pack holds the format of packs, which docs/packs.md describes: opening
// one, verifying its modules against its manifest, laying several over each
// other, and writing one. What goes into a pack is for its caller to say.
package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// FormatVersion is the newest version of the format.
const FormatVersion = 1

// MaxFileBytes limits any one file, in a pack or not.
const MaxFileBytes = 256 << 20

// Limits on a pack.
const (
	maxManifestBytes = 64 << 20
	maxPackFiles     = 1 << 18
	maxPackBytes     = 16 << 30
	// A zip may unpack to packAllowance plus maxPackRatio times its own size.
	packAllowance = 32 << 20
	maxPackRatio  = 100
)

// Pack is an open pack. It may be
// read concurrently. Reading a module that differs from the manifest fails.
type Pack struct {
	fs.FS
	file io.Closer
}

// Close releases the pack's file.
func (p *Pack) Close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}

// Open opens a folder or a zip file that a [Target] wrote.
func Open(path string) (*Pack, error) {
	pack, err := openPack(path)
	if _, named := errors.AsType[*fs.PathError](err); named {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := checkIsPack(pack); err != nil {
		pack.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pack, nil
}

// openPack opens any folder or zip file. An overlay confines its links and
// verifies its modules.
func openPack(path string) (*Pack, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return &Pack{FS: Overlay(os.DirFS(path))}, nil
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a pack: it is neither a folder nor a zip file")
	}
	f, err := atomicfile.Open(path) // a build may replace it while a game runs
	if err != nil {
		return nil, err
	}
	pack, err := openArchive(f)
	if err != nil {
		f.Close()
	}
	return pack, err
}

func openArchive(f *os.File) (*Pack, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := openZip(f, info.Size())
	if err != nil {
		return nil, err
	}
	return &Pack{FS: Overlay(archiveFS{archive, info}), file: f}, nil
}

// ReadZip opens a zipped pack of some size. It keeps r.
func ReadZip(r io.ReaderAt, size int64) (fs.FS, error) {
	fsys, err := openZip(r, size)
	if err != nil {
		return nil, err
	}
	if err := checkIsPack(fsys); err != nil {
		return nil, err
	}
	return Overlay(fsys), nil
}

func checkIsPack(fsys fs.FS) error {
	err := CheckManifest(fsys)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("not a pack: it has no %s; `sinter build` makes one", ManifestName)
	}
	return err
}

// openZip judges an archive by the sizes that it declares; archive/zip fails
// any entry that unpacks to more.
func openZip(r io.ReaderAt, size int64) (fs.FS, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("not a pack: %w", err)
	}
	if len(archive.File) > maxPackFiles {
		return nil, fmt.Errorf("the pack has %d files, over the limit of %d", len(archive.File), maxPackFiles)
	}
	var total uint64
	for _, f := range archive.File {
		name := strings.TrimSuffix(strings.ReplaceAll(f.Name, `\`, "/"), "/")
		switch {
		case !fs.ValidPath(strings.TrimPrefix(name, "./")) && name != "." || paths.IsAbsolute(name):
			return nil, fmt.Errorf("the entry %q: %w", f.Name, confine.ErrOutside)
		case f.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("the entry %q is a symbolic link, which a pack cannot hold", f.Name)
		case f.UncompressedSize64 > MaxFileBytes:
			return nil, fmt.Errorf("the entry %q unpacks to %d bytes, over the limit of %d MiB", f.Name, f.UncompressedSize64, MaxFileBytes>>20)
		}
		total += f.UncompressedSize64
	}
	if limit := min(maxPackBytes, packAllowance+maxPackRatio*uint64(size)); total > limit {
		return nil, fmt.Errorf("the pack unpacks to %d bytes, over the limit of %d for a zip of its size", total, limit)
	}
	return archive, nil
}
