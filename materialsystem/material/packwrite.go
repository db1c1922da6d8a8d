package material

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/atomicfile"
)

func isZipPath(out string) bool { return hasExtension(filepath.ToSlash(out), ".zip") }

// write checks the target again at the last moment: compiling takes a while, and
// finds more inputs.
func (t *target) write(files map[string][]byte) error {
	if isZipPath(t.path) {
		return t.writeZip(files)
	}
	return t.writeFolder(files)
}

func (t *target) writeZip(files map[string][]byte) error {
	out := t.path
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		if isImagePath(name) {
			header.Method = zip.Store // already compressed
		}
		header.SetMode(0o644)
		f, err := w.CreateHeader(header)
		if err == nil {
			_, err = f.Write(files[name])
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", out, name, err)
		}
	}
	if err := w.Close(); err != nil {
		return fmt.Errorf("%s: %w", out, err)
	}
	if _, err := ReadPack(archive.Bytes()); err != nil {
		return fmt.Errorf("%s: %w", out, err)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	return t.inputs.Write(out, t.isPack, archive.Bytes())
}

func (t *target) writeFolder(files map[string][]byte) error {
	return atomicfile.WriteFolder(t.path, func(dir string) error {
		for name, data := range files {
			local, err := filepath.Localize(name)
			if err == nil {
				err = os.MkdirAll(filepath.Join(dir, filepath.Dir(local)), 0o777)
			}
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, local), data, 0o666)
			}
			if err != nil {
				return fmt.Errorf("%s: %s: %w", t.path, name, err)
			}
		}
		return t.check()
	})
}
