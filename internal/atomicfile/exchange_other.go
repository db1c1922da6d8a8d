//go:build !linux

package atomicfile

import "errors"

// exchange would swap two folders in one step, which only Linux can.
func exchange(_, _ string) error { return errors.ErrUnsupported }
