package material

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/atomicfile"
)

func isZipPath(out string) bool { return hasExtension(filepath.ToSlash(out), ".zip") }

func writeZip(out string, files map[string][]byte) error {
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
	return atomicfile.Write(out, archive.Bytes())
}

// checkReplaceable refuses a folder that holds anything but an earlier pack.
func checkReplaceable(out string) error {
	info, err := os.Stat(out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s: it is a file; name a folder, or a .zip", out)
	}
	old, err := readManifest(os.DirFS(out))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w, in another folder or after deleting this one", out, err)
	}
	return fs.WalkDir(os.DirFS(out), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case old == nil:
			return fmt.Errorf("%s: the folder is not empty and not a pack, so it will not be replaced; name another", out)
		case !e.IsDir() && name != manifestName && old.Files[name] == "":
			return fmt.Errorf("%s: %s is not part of the pack there and would be lost; move it, or name another folder", out, name)
		}
		return nil
	})
}

// writeFolder fills a new folder beside out, and then swaps the two.
func writeFolder(out string, files map[string][]byte) error {
	target, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	fresh := filepath.Join(filepath.Dir(target), ".sinter-"+rand.Text()[:10]+".tmp")
	defer os.RemoveAll(fresh)
	for name, data := range files {
		local, err := filepath.Localize(name)
		if err == nil {
			err = os.MkdirAll(filepath.Join(fresh, filepath.Dir(local)), 0o777)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(fresh, local), data, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", out, name, err)
		}
	}
	if err := checkReplaceable(out); err != nil { // again: compiling takes a while
		return err
	}
	if _, err := os.Stat(target); err != nil {
		return os.Rename(fresh, target)
	}
	if exchange(fresh, target) == nil {
		return nil
	}
	aside := fresh + ".old"
	if err := os.Rename(target, aside); err != nil {
		return err
	}
	if err := os.Rename(fresh, target); err != nil {
		return errors.Join(err, os.Rename(aside, target))
	}
	return os.RemoveAll(aside)
}
