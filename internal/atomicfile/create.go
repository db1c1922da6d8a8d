package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Create makes a file with all of its content in one step. If anything has that
// path already, even a link that leads nowhere, the error is [fs.ErrExist].
func Create(path string, data []byte) error {
	err := create(path, data)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // the temporary name would only confuse
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func create(path string, data []byte) error {
	dir, _ := filepath.Split(path)
	fresh, err := newFile(followLinks(dir + "."))
	if err != nil {
		return err
	}
	defer fresh.Remove()
	if err := os.WriteFile(fresh.Path, data, 0o666); err != nil {
		return err
	}
	if os.Link(fresh.Path, path) == nil {
		return nil
	}
	// The path is taken, or the file system has no hard links. Then the name is claimed first.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = cmp.Or(claim.Close(), moveOver(fresh.Path, path))
	if err != nil {
		_ = os.Remove(path) // it is the empty claim
	}
	return err
}
