package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// patience is how long a reader or a virus scanner is given to close a file.
const patience = time.Second

// rename is os.Rename that waits a while for what is busy.
func rename(from, to string) error {
	deadline := time.Now().Add(patience)
	err := os.Rename(from, to)
	for isBusy(err) && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
		err = os.Rename(from, to)
	}
	return err
}

// busyError reports a file or a folder that Windows would not move.
type busyError struct{ cause error }

func (e *busyError) Error() string {
	return fmt.Sprintf("another program has it open, or it is protected (%v)", e.cause)
}

func (e *busyError) Unwrap() error { return e.cause }

// setAside renames one of the user's files or folders to a temporary name.
func setAside(path, aside string) error {
	err := rename(path, aside)
	if isBusy(err) {
		return &busyError{errors.Unwrap(err)} // without the temporary name
	}
	return err
}

// swap puts a temporary in the place of target by two renames, and leaves the old
// content at the temporary's path.
func swap(fresh, target string) error {
	aside := fresh + ".old-" + filepath.Base(target)
	if err := setAside(target, aside); err != nil {
		return err
	}
	if err := rename(fresh, target); err != nil {
		return errors.Join(err, rename(aside, target))
	}
	// It is removed under another name, so that Recover never restores half of it.
	_ = os.Rename(aside, fresh) // a failure leaves it to Recover
	return nil
}

// refill gives the folder target the files of fresh, one by one. It is for a folder
// that Windows will not move, because a program is watching it or running in it.
// After a failure every file is back where it was.
//
// Stale files go first and added ones come last. So if the process is killed, a
// list of the folder's files that is kept inside it still covers them all.
func refill(fresh, target string) error {
	old, err := NewFolder(filepath.Dir(target), 0o777)
	if err != nil {
		return err
	}
	r := refiller{fresh: fresh, target: target, old: old.Path}
	err = r.run()
	if err != nil {
		if undoErr := r.undo(); undoErr != nil {
			return fmt.Errorf("%w; and the files that could not be put back are in %s: %w", err, old.Path, undoErr)
		}
	}
	old.Remove()
	return err
}

type refiller struct {
	fresh, target, old string
	done               []move
}

type move struct{ from, to string }

func (r *refiller) run() error {
	oldFiles, oldFolders, err := list(r.target)
	if err != nil {
		return err
	}
	var replaced []string
	for _, name := range oldFiles {
		info, err := os.Lstat(filepath.Join(r.fresh, name))
		if err == nil && !info.IsDir() {
			replaced = append(replaced, name)
		} else if err := r.move(name, r.target, r.old); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(oldFolders) {
		info, err := os.Lstat(filepath.Join(r.fresh, name))
		if err != nil || !info.IsDir() {
			_ = os.Remove(filepath.Join(r.target, name)) // an empty folder that stays harms nothing
		}
	}
	for _, name := range replaced {
		if err := r.move(name, r.target, r.old); err != nil {
			return err
		}
		if err := r.move(name, r.fresh, r.target); err != nil {
			return err
		}
	}
	added, _, err := list(r.fresh)
	if err != nil {
		return err
	}
	for _, name := range added {
		if err := r.move(name, r.fresh, r.target); err != nil {
			return err
		}
	}
	return nil
}

func (r *refiller) move(name, fromFolder, toFolder string) error {
	m := move{filepath.Join(fromFolder, name), filepath.Join(toFolder, name)}
	if err := m.make(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.done = append(r.done, m)
	return nil
}

func (r *refiller) undo() error {
	var failures []error
	for _, m := range slices.Backward(r.done) {
		failures = append(failures, move{m.to, m.from}.make())
		// A folder that was made for the file may be in the place of an old one.
		emptied := filepath.Dir(m.to)
		for emptied != r.target && os.Remove(emptied) == nil {
			emptied = filepath.Dir(emptied)
		}
	}
	return errors.Join(failures...)
}

func (m move) make() error {
	if err := os.MkdirAll(filepath.Dir(m.to), 0o777); err != nil {
		return err
	}
	return setAside(m.from, m.to)
}

// list returns the names under a folder, each folder before what it holds.
func list(dir string) (files, folders []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir():
			folders = append(folders, name)
		default:
			files = append(files, name)
		}
		return nil
	})
	return files, folders, err
}
