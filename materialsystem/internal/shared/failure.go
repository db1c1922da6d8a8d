package shared

import (
	"errors"

	"github.com/sinter/sinter/vulkan"
)

// IsDeviceFailure reports whether the driver failed, as when it is out of memory.
// That may pass, so unlike a fault of a material's own it is never remembered.
func IsDeviceFailure(err error) bool {
	_, failed := errors.AsType[*vulkan.CallError](err)
	return failed
}
