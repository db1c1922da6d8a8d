package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/shaders"
)

func galleryFiles() (fs.FS, error) { return fs.Sub(assets.FS, "gallery") }

// copyGallery writes the gallery's sources into a folder, with the built-in
// ones under "sinter" so that they can be edited too. A file that is already
// there stays as it is. It returns how many files it wrote.
func copyGallery(folder string) (written int, err error) {
	gallery, err := galleryFiles()
	if err != nil {
		return 0, err
	}
	for _, files := range []fs.FS{gallery, shaders.FS} {
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			to := filepath.Join(folder, filepath.FromSlash(name))
			switch {
			case err != nil || path.Ext(name) == ".spv":
				return err
			case entry.IsDir():
				return os.MkdirAll(to, 0o777)
			}
			if _, err := os.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			data, err := fs.ReadFile(files, name)
			if err != nil {
				return err
			}
			written++
			return atomicfile.Write(to, data) // half a file would be kept as an edit next time
		})
		if err != nil {
			return written, fmt.Errorf("copy the gallery to %s: %w", folder, err)
		}
	}
	return written, nil
}
