package atomicfile

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// lock claims a temporary until unlock is called or the process ends. An open
// handle would keep it from being renamed, so an event of its name stands in.
func lock(path string) (unlock func(), err error) {
	name, err := windows.UTF16PtrFromString(`Global\` + filepath.Base(path))
	if err != nil {
		return nil, err
	}
	event, err := windows.CreateEvent(nil, 0, 0, name)
	unlock = func() { _ = windows.CloseHandle(event) }
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
		unlock()
		return nil, errInUse
	}
	if err != nil {
		return nil, err
	}
	return unlock, nil
}
