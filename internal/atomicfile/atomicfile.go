// Package atomicfile replaces files and folders so that a failure, or a reader
// at the wrong moment, finds either the old content or the new. [Recover] clears
// up after a process that was killed on the way.
package atomicfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write makes data the content of path. An existing file keeps its permissions,
// a symbolic link is written through, and a device such as /dev/stdout is
// written to directly.
func Write(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeDevice(path, bytes.NewReader(data))
	}
	return Stream(path, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// Stream is [Write] for content that need not fit in memory. fill writes it to a
// new file, which it may also read, and nothing reaches path unless fill succeeds.
func Stream(path string, fill func(*os.File) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		err = fillDevice(path, fill)
	} else {
		err = replaceFile(followLinks(path), fill, old)
	}
	if err == nil {
		return nil
	}
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is fill's, about another file
		err = inner.Err // the temporary name would only confuse
	}
	return fmt.Errorf("write %s: %w", path, err)
}

func fillDevice(path string, fill func(*os.File) error) error {
	spool, err := os.CreateTemp("", "sinter")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	if err := fill(spool); err != nil {
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return writeDevice(path, spool)
}

// writeDevice does not truncate, which not every device allows.
func writeDevice(path string, content io.Reader) error {
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(device, content)
	return cmp.Or(err, device.Close())
}

func replaceFile(target string, fill func(*os.File) error, old fs.FileInfo) error {
	fresh, err := newFile(filepath.Dir(target))
	if err != nil {
		return err
	}
	defer fresh.Remove()
	f, err := os.OpenFile(fresh.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	err = fill(f)
	if err := cmp.Or(err, f.Close()); err != nil {
		return err
	}
	if old != nil {
		if err := os.Chmod(fresh.Path, old.Mode().Perm()); err != nil {
			return err
		}
	}
	return moveOver(fresh.Path, target)
}

// WriteFolder has fill write into a new folder beside path, and then puts that in
// the place of whatever is at path. Where Windows will not move the old folder,
// its files are replaced one by one.
func WriteFolder(path string, fill func(dir string) error) error {
	target := followLinks(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	fresh, err := NewFolder(filepath.Dir(target), 0o777)
	if err != nil {
		return err
	}
	defer fresh.Remove()
	if err := fill(fresh.Path); err != nil {
		return err
	}
	if _, err := os.Stat(target); err != nil {
		return rename(fresh.Path, target)
	}
	if exchange(fresh.Path, target) == nil {
		return nil
	}
	err = swap(fresh.Path, target)
	if _, busy := errors.AsType[*busyError](err); busy {
		err = refill(fresh.Path, target)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// followLinks returns the absolute path that writing to path would reach, even
// if its last link leads to nothing yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
			break
		}
		dir, base := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir + "."); err == nil {
			path = filepath.Join(resolved, base)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	// The working directory may be behind a link, which changes what ".." means.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil || !filepath.IsLocal(path) && !strings.HasPrefix(path, "..") {
		return filepath.Clean(path)
	}
	return filepath.Join(here, path)
}
