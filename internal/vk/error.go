package vk

import "errors"

// The kinds of failure that a caller can act on. An [*Error] matches its kind.
var (
	ErrOutOfMemory   = errors.New("out of memory")
	ErrPoolExhausted = errors.New("descriptor pool exhausted")
	ErrDeviceLost    = errors.New("device lost")
)

// Error is a command's result other than VK_SUCCESS.
type Error struct {
	Command string
	Result  Result
}

func (e *Error) Error() string { return e.Command + ": " + e.Result.String() }

// Unwrap returns the kind of failure, if it has one.
func (e *Error) Unwrap() error {
	switch e.Result.name() {
	case "VK_ERROR_OUT_OF_HOST_MEMORY", "VK_ERROR_OUT_OF_DEVICE_MEMORY", "VK_ERROR_TOO_MANY_OBJECTS", "VK_ERROR_MEMORY_MAP_FAILED":
		return ErrOutOfMemory
	case "VK_ERROR_OUT_OF_POOL_MEMORY", "VK_ERROR_FRAGMENTED_POOL", "VK_ERROR_FRAGMENTATION":
		return ErrPoolExhausted
	case "VK_ERROR_DEVICE_LOST":
		return ErrDeviceLost
	}
	return nil
}

// Is reports whether err is a command's returning r.
func Is(err error, r Result) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Result == r
}
