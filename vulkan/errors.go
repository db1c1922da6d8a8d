package vulkan

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/internal/vk"
)

// Match these with [errors.Is]. A call that fails keeps nothing, and after any
// but ErrDeviceLost the objects made earlier still work.
var (
	ErrOutOfMemory   = vk.ErrOutOfMemory
	ErrPoolExhausted = vk.ErrPoolExhausted
	ErrDeviceLost    = vk.ErrDeviceLost
	// ErrNoDriver means that there is no Vulkan loader or no usable device.
	ErrNoDriver = errors.New("no Vulkan driver")
	// ErrNoValidation means that validation was asked for and its layer is not installed.
	ErrNoValidation = errors.New("the Vulkan validation layer is not installed (Debian and Ubuntu: vulkan-validationlayers; elsewhere: the Vulkan SDK)")
	// ErrAdopted is returned by what would have to submit to, or wait for, a host's device.
	ErrAdopted = errors.New("an adopted device never submits or waits; record into the host's command buffer instead")
	// ErrClosed is returned when an object is used after Close.
	ErrClosed = errors.New("already closed")
)

// CallError is a Vulkan command that failed: its Command and its Result, a VkResult.
type CallError = vk.Error

// UnsupportedError reports a feature, extension, version or format that the
// device lacks or that its host did not enable.
type UnsupportedError struct {
	User    string // what needs it
	Missing string // by its Vulkan name; alternatives are joined with " or "
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("%s needs %s, which is not enabled on this device", e.User, e.Missing)
}

// LimitError reports a request beyond one of the device's limits.
type LimitError struct {
	User       string // what asks for it
	Limit      string // by its Vulkan name
	Need, Have uint64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s needs %d, but the device's %s is %d", e.User, e.Need, e.Limit, e.Have)
}

func checkLimit[N int | uint32 | uint64](user, limit string, need N, have uint32) error {
	if uint64(need) <= uint64(have) {
		return nil
	}
	return &LimitError{User: user, Limit: limit, Need: uint64(need), Have: uint64(have)}
}

// named says which object an error is about.
func named(kind, name string, err error) error {
	switch {
	case err == nil:
		return nil
	case name == "":
		return fmt.Errorf("%s: %w", kind, err)
	}
	return fmt.Errorf("%s %q: %w", kind, name, err)
}
