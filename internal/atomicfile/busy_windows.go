package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Open is [os.Open] for a file that may be replaced while it is open. The reader
// goes on seeing the old content.
func Open(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE, // os.Open leaves out the last
		nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// isBusy reports whether a rename may have failed because something is open: the
// file or the folder itself, or anything inside the folder.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// moveOver renames a file over another of its folder, which may be open.
func moveOver(fresh, target string) error {
	err := os.Rename(fresh, target)
	if !isBusy(err) {
		return err
	}
	if renameAsPOSIX(fresh, target) == nil {
		return nil
	}
	// FAT, network shares and Wine cannot replace an open file, but can move it away.
	return swap(fresh, target)
}

// renameAsPOSIX uses FILE_RENAME_POSIX_SEMANTICS, which os.Root does and os.Rename does not.
func renameAsPOSIX(fresh, target string) error {
	folder, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Rename(filepath.Base(fresh), filepath.Base(target))
}
