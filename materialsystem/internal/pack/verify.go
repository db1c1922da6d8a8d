package pack

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/spirv"
)

// Verifier compares the modules of one file system with the manifests of the
// packs that hold them. A damaged module can crash a driver; other files are
// checked as they are decoded, and may be edited in place.
type Verifier struct {
	fsys fs.FS

	mu        sync.Mutex
	manifests map[string]knownManifest // by path
}

// NewVerifier returns the verifier of a file system.
func NewVerifier(fsys fs.FS) *Verifier { return &Verifier{fsys: fsys} }

// FS returns the file system.
func (v *Verifier) FS() fs.FS { return v.fsys }

type knownManifest struct {
	version [16]byte
	files   map[string]string
}

// damageError reports a module that its pack's manifest does not vouch for.
type damageError struct {
	manifest string
	cause    error
}

func (e *damageError) Error() string { return e.cause.Error() }

// verify passes any file that is not a module of a pack.
func (v *Verifier) verify(name string, data []byte) error {
	if !paths.HasExtension(name, ".spv") && !spirv.HasMagic(data) {
		return nil
	}
	name, _, err := confine.Resolve(v.fsys, name)
	if err != nil {
		return err
	}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		manifest := path.Join(dir, ManifestName)
		info, err := fs.Stat(v.fsys, manifest)
		if err != nil {
			continue
		}
		if _, overlaid := info.(overlaidManifest); overlaid {
			return nil
		}
		if err := v.compare(manifest, strings.TrimPrefix(name, dir+"/"), Digest(data)); err != nil {
			return &damageError{manifest, err}
		}
		return nil
	}
	return nil
}

func (v *Verifier) compare(manifest, name, sum string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.manifests[manifest].files[name] == sum {
		return nil
	}
	files, err := v.refresh(manifest) // the pack may have been built again
	if err != nil {
		return err
	}
	want, listed := files[name]
	if want == sum {
		return nil
	}
	for other, otherSum := range files {
		switch {
		case listed:
		case strings.EqualFold(other, name) && otherSum == sum:
			return nil
		case strings.EqualFold(other, name):
			listed = true
		case otherSum == sum && !confine.IsFile(v.fsys, path.Join(path.Dir(manifest), other)):
			return &fault.Error{File: manifest, Err: damagedManifest(fmt.Errorf("it lists this module as %q", other))}
		}
	}
	if listed {
		return fmt.Errorf("the module is damaged, or the manifest is: it does not match its SHA-256 in %s; build the pack again", manifest)
	}
	return nil // someone has added it to the pack
}

func (v *Verifier) refresh(manifest string) (map[string]string, error) {
	m, text, err := openManifest(v.fsys, manifest)
	if err != nil {
		return nil, err
	}
	version := xxh3.Hash128(text).Bytes()
	if known := v.manifests[manifest]; known.version == version {
		return known.files, nil
	}
	text, _, _ = bytes.Cut(text, []byte("\n[inputs]")) // most of the text, and only for building
	if err := m.decodeTables(append(text, '\n')); err != nil {
		return nil, &fault.Error{File: manifest, Err: err}
	}
	if v.manifests == nil {
		v.manifests = map[string]knownManifest{}
	}
	v.manifests[manifest] = knownManifest{version, m.Files}
	return m.Files, nil
}

// ReadFile is confine.ReadFile for a loader. After damage, via also holds the
// manifest, since a new one may be what mends it.
func (v *Verifier) ReadFile(name string, limit int64) (data []byte, via []string, err error) {
	var damage *damageError
	for range 2 { // a build may have replaced the pack between the module and its manifest
		data, via, err = confine.ReadFile(v.fsys, name, limit)
		if err == nil {
			err = v.verify(name, data)
		}
		if !errors.As(err, &damage) {
			return data, via, err
		}
	}
	_, _ = fs.Stat(v.fsys, damage.manifest) // a watcher follows the names that are asked for
	return nil, append(via, damage.manifest), err
}

// guard returns an open file of an overlay's layer as the overlay shows it.
func (v *Verifier) guard(name string, f fs.File) fs.File {
	switch {
	case path.Base(name) == ManifestName:
		return statFile{f, func(info fs.FileInfo) fs.FileInfo { return overlaidManifest{info} }}
	case paths.IsImage(name) || gltffile.IsModel(name) || paths.HasExtension(name, ".toml"):
		return f
	}
	return &verifiedFile{File: f, name: name, verifier: v}
}

// overlaidManifest describes a manifest that is seen through an overlay. It need
// not be that of the module beside it, and the overlay has verified that module.
type overlaidManifest struct{ fs.FileInfo }

// statFile is a file with another description.
type statFile struct {
	fs.File
	describe func(fs.FileInfo) fs.FileInfo
}

func (f statFile) Stat() (fs.FileInfo, error) {
	info, err := f.File.Stat()
	if err != nil {
		return nil, err
	}
	return f.describe(info), nil
}

// verifiedFile ends with an error, in place of io.EOF, if it is a damaged module.
type verifiedFile struct {
	fs.File
	name     string
	verifier *Verifier
	content  []byte // what has been read, while it may be a module
	isOther  bool
}

func (f *verifiedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	if f.isOther {
		return n, err
	}
	f.content = append(f.content, p[:n]...)
	f.isOther = len(f.content) >= 4 && !spirv.HasMagic(f.content) && !paths.HasExtension(f.name, ".spv")
	if errors.Is(err, io.EOF) {
		if damage := f.verifier.verify(f.name, f.content); damage != nil {
			return n, &fs.PathError{Op: "read", Path: f.name, Err: damage}
		}
	}
	return n, err
}
