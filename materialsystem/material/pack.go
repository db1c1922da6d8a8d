package material

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sinter/sinter/materialsystem/internal/confine"
)

// manifestName is the file that makes a folder or a zip a pack.
const manifestName = "sinter-pack.toml"

// Limits on a pack.
const (
	maxManifestBytes = 64 << 20
	maxPackFiles     = 1 << 18
	maxPackBytes     = 16 << 30
	// A zip may unpack to packAllowance plus maxPackRatio times its own size.
	packAllowance = 32 << 20
	maxPackRatio  = 100
)

// manifest is a stored format; docs/packs.md describes it.
type manifest struct {
	Version  int    `toml:"version"`
	Compiler string `toml:"compiler,omitempty"`
	// Files holds the SHA-256 of every other file in the pack.
	Files map[string]string `toml:"files"`
	// Inputs holds, for each compiled source, the SHA-256 of each file that the
	// compiler asked for, or "" if it was missing.
	Inputs map[string]map[string]string `toml:"inputs,omitempty"`
}

// readManifest returns an error that wraps fs.ErrNotExist if fsys is not a pack.
func readManifest(fsys fs.FS) (*manifest, error) {
	var m manifest
	if err := decodeManifest(fsys, &m); err != nil {
		return nil, err
	}
	return &m, nil
}

// decodeManifest checks the manifest's version, and fills m unless it is nil.
func decodeManifest(fsys fs.FS, m *manifest) error {
	at := place{file: manifestName}
	data, _, err := confine.ReadFile(fsys, manifestName, maxManifestBytes)
	if err != nil {
		return at.errorf("%w", err)
	}
	// The version comes first and alone: a later format may change the rest.
	var head struct {
		Version int `toml:"version"`
	}
	top, _, _ := bytes.Cut(data, []byte("\n["))
	if err = toml.Unmarshal(append(bytes.Clone(top), '\n'), &head); err == nil && head.Version > FormatVersion {
		return at.errorf("the pack is of format version %d, and this release reads up to %d; upgrade Sinter", head.Version, FormatVersion)
	}
	if err == nil && head.Version < 1 {
		err = errors.New("it has no version")
	}
	if err == nil && m != nil {
		err = toml.Unmarshal(data, m)
	}
	if err != nil {
		return at.errorf("the manifest is damaged: %w; build the pack again", err)
	}
	return nil
}

// Pack is an open pack: a file system for [NewLoader] or [Overlay]. It may be
// read concurrently.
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
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	pack := &Pack{file: f}
	info, err := f.Stat()
	if err == nil && info.IsDir() {
		pack.FS = Overlay(os.DirFS(path)) // which confines its links
	} else if err == nil {
		pack.FS, err = openZip(f, info.Size())
	}
	if err == nil {
		err = checkIsPack(pack.FS)
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pack, nil
}

// ReadPack opens a zipped pack in memory, such as an embedded one. It keeps
// data, and needs no closing.
func ReadPack(data []byte) (*Pack, error) {
	fsys, err := openZip(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = checkIsPack(fsys)
	}
	if err != nil {
		return nil, err
	}
	return &Pack{FS: fsys}, nil
}

func checkIsPack(fsys fs.FS) error {
	err := decodeManifest(fsys, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("not a pack: it has no %s; `sinter build` makes one", manifestName)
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
		case !fs.ValidPath(strings.TrimPrefix(name, "./")) && name != "." || isAbsolute(name):
			return nil, fmt.Errorf("the entry %q: %w", f.Name, confine.ErrOutside)
		case f.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("the entry %q is a symbolic link, which a pack cannot hold", f.Name)
		case f.UncompressedSize64 > maxFileBytes:
			return nil, fmt.Errorf("the entry %q unpacks to %d bytes, over the limit of %d MiB", f.Name, f.UncompressedSize64, maxFileBytes>>20)
		}
		total += f.UncompressedSize64
	}
	if limit := min(maxPackBytes, packAllowance+maxPackRatio*uint64(size)); total > limit {
		return nil, fmt.Errorf("the pack unpacks to %d bytes, over the limit of %d for a zip of its size", total, limit)
	}
	return archive, nil
}
