package pack

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Files holds a pack's files by name. Each function returns its file's content,
// the same on every call, so that no more than one need be in memory.
type Files map[string]func() ([]byte, error)

// Write lists the files in a manifest, and writes them with it. It checks the
// target again at the last moment: compiling takes a while, and finds more inputs.
func (t *Target) Write(ctx context.Context, files Files, m Manifest) error {
	m.Version = FormatVersion
	m.Files = make(map[string]string, len(files))
	for name, content := range files {
		data, err := content()
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		m.Files[name] = Digest(data)
	}
	files = maps.Clone(files)
	files[ManifestName] = m.encode
	if isZipPath(t.path) {
		return t.writeZip(ctx, files)
	}
	return t.writeFolder(ctx, files)
}

func isZipPath(out string) bool { return paths.HasExtension(filepath.ToSlash(out), ".zip") }

// each hands the files to write one at a time, in the order of their names.
func (files Files) each(ctx context.Context, write func(name string, data []byte) error) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data, err := files[name]()
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if err := write(name, data); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (t *Target) writeZip(ctx context.Context, files Files) error {
	if err := os.MkdirAll(filepath.Dir(t.path), 0o777); err != nil {
		return err
	}
	return atomicfile.Stream(t.path, func(f *os.File) error {
		if err := archive(ctx, f, files); err != nil {
			return err
		}
		info, err := f.Stat()
		if err != nil {
			return err
		}
		// A zip that is over a limit would never open.
		if _, err := ReadZip(f, info.Size()); err != nil {
			return err
		}
		return t.Check()
	})
}

func archive(ctx context.Context, to io.Writer, files Files) error {
	w := zip.NewWriter(to)
	err := files.each(ctx, func(name string, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		// These are compressed already, or are meant to be read as they are.
		if paths.HasExtension(name, ".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".dds") {
			header.Method = zip.Store
		}
		header.SetMode(0o644)
		entry, err := w.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = entry.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	return w.Close()
}

func (t *Target) writeFolder(ctx context.Context, files Files) error {
	return atomicfile.WriteFolder(t.path, func(dir string) error {
		err := files.each(ctx, func(name string, data []byte) error {
			local, err := filepath.Localize(name)
			if err != nil {
				return err
			}
			if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(local)), 0o777); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, local), data, 0o666)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", t.path, err)
		}
		return t.Check()
	})
}
