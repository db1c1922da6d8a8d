// Package atomicfile replaces files so that a failure, or a reader at the wrong
// moment, finds either the old content or the new.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes data the content of path. An existing file keeps its permissions,
// a symbolic link is written through, and a device such as /dev/stdout is
// written to directly.
func Write(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	target := path
	if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	temporary := filepath.Join(filepath.Dir(target), ".sinter-"+rand.Text()[:10]+".tmp")
	if err = os.WriteFile(temporary, data, 0o666); err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		os.Remove(temporary)
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err // the temporary name would only confuse
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
