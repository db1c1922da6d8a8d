package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/internal/lazy"
)

const temporaryPrefix = ".sinter-"

// leftoverName matches a temporary's name, or that of what is set aside while
// the temporary takes its place. The second ends in the name that it had, unless
// the first release left it.
var leftoverName = lazy.Regexp(`^(\.sinter-[A-Z2-7]{10}\.tmp)(\.old(?:-(.+))?)?$`)

var errInUse = errors.New("another process is using it")

// Temporary is a file or a folder that is locked for as long as its process
// needs it, which is how [Recover] tells it from a leftover.
type Temporary struct {
	Path   string
	unlock func()
}

// NewFolder makes a temporary folder in dir. The caller removes it.
func NewFolder(dir string, permissions fs.FileMode) (*Temporary, error) {
	return newTemporary(dir, func(path string) error { return os.Mkdir(path, permissions) })
}

// newFile makes an empty temporary file in dir. The caller removes it.
func newFile(dir string) (*Temporary, error) {
	return newTemporary(dir, func(path string) error { return os.WriteFile(path, nil, 0o666) })
}

func newTemporary(dir string, create func(path string) error) (*Temporary, error) {
	const attempts = 100
	for range attempts {
		path := filepath.Join(dir, temporaryPrefix+rand.Text()[:10]+".tmp")
		if err := create(path); err != nil {
			return nil, err
		}
		unlock, err := lock(path)
		if errors.Is(err, errInUse) {
			continue // Recover took it for a leftover before it was locked
		}
		if err != nil {
			unlock = func() {} // where nothing can be locked, Recover removes nothing
		}
		if _, err := os.Lstat(path); err == nil {
			return &Temporary{path, unlock}, nil
		}
		unlock()
	}
	return nil, fmt.Errorf("temporary files in %s are removed as soon as they are made", dir)
}

// Remove deletes whatever is at the temporary's path.
func (t *Temporary) Remove() {
	_ = os.RemoveAll(t.Path) // a failure leaves it to Recover
	t.unlock()
}

// Recover removes the temporaries that killed processes left beside path, and
// puts back any file or folder that one had set aside. It does what it can: a leftover
// that stays harms nothing.
func Recover(path string) {
	target := followLinks(path)
	sweep(filepath.Dir(target), filepath.Base(target))
}

// Sweep is [Recover] for all of a folder.
func Sweep(dir string) { sweep(dir, "") }

// sweep takes a folder that was set aside without its name to be the owner's.
func sweep(dir, presumedOwner string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), temporaryPrefix) || !e.IsDir() && !e.Type().IsRegular() {
			continue
		}
		parts := leftoverName().FindStringSubmatch(e.Name())
		if parts == nil {
			continue
		}
		temporary, isAside, owner := parts[1], parts[2] != "", cmp.Or(parts[3], presumedOwner)
		unlock, err := lock(filepath.Join(dir, temporary))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		leftover := filepath.Join(dir, e.Name())
		if !isAside {
			_ = os.RemoveAll(leftover)
		} else if owner != "" {
			putBack(leftover, filepath.Join(dir, owner))
		}
		if err == nil {
			unlock()
		}
	}
}

// putBack returns a file or a folder to its place, or removes it if its successor is there.
func putBack(aside, place string) {
	_, err := os.Lstat(place)
	if err == nil {
		_ = os.RemoveAll(aside)
	} else if errors.Is(err, fs.ErrNotExist) {
		_ = os.Rename(aside, place)
	}
}
