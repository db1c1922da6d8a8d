//go:build !windows

package atomicfile

import "os"

// Open is [os.Open] for a file that may be replaced while it is open. The reader
// goes on seeing the old content.
func Open(path string) (*os.File, error) { return os.Open(path) }

// isBusy is false, since only Windows refuses to move what is open.
func isBusy(error) bool { return false }

func moveOver(fresh, target string) error { return os.Rename(fresh, target) }
