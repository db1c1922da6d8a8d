package vk

// #include <stdlib.h>
import "C"

import (
	"bytes"
	"unsafe"
)

// Arena holds the structs of a call in C memory, where they may point at each
// other without breaking cgo's rules and cost the Go heap nothing. The zero
// value is ready; Free it after the call.
type Arena struct {
	chunk      unsafe.Pointer // its first word points at the chunk before
	used, size uintptr
}

const (
	arenaAlign = 8
	arenaChunk = 1024
)

func (a *Arena) alloc(size uintptr) unsafe.Pointer {
	size = (size + arenaAlign - 1) &^ (arenaAlign - 1)
	if a.used+size > a.size {
		a.size, a.used = max(arenaChunk, size+arenaAlign), arenaAlign
		chunk := C.malloc(C.size_t(a.size))
		clear(unsafe.Slice((*byte)(chunk), a.size))
		*(*unsafe.Pointer)(chunk) = a.chunk
		a.chunk = chunk
	}
	a.used += size
	return unsafe.Add(a.chunk, a.used-size)
}

// Free releases everything in the arena, which may then be used again.
func (a *Arena) Free() {
	for chunk := a.chunk; chunk != nil; {
		before := *(*unsafe.Pointer)(chunk)
		C.free(chunk)
		chunk = before
	}
	*a = Arena{}
}

type tagged interface{ tag() }

// Put copies v into the arena and sets its sType. Pointers in v must point into an arena.
func Put[T any](a *Arena, v T) *T {
	p := (*T)(a.alloc(unsafe.Sizeof(v)))
	*p = v
	if t, ok := any(p).(tagged); ok {
		t.tag()
	}
	return p
}

// Next is [Put] for a struct in a pNext chain.
func Next[T any](a *Arena, v T) unsafe.Pointer { return unsafe.Pointer(Put(a, v)) }

// Make returns n zero values, at least one, of a type that has no sType.
func Make[T any](a *Arena, n int) []T {
	var zero T
	return unsafe.Slice((*T)(a.alloc(unsafe.Sizeof(zero)*uintptr(n))), n)
}

// Array is [Put] for several values. It returns the first, or nil if there are none.
func Array[T any](a *Arena, values []T) *T {
	if len(values) == 0 {
		return nil
	}
	s := Make[T](a, len(values))
	copy(s, values)
	if _, ok := any(&s[0]).(tagged); ok {
		for i := range s {
			any(&s[i]).(tagged).tag()
		}
	}
	return &s[0]
}

// String copies s into the arena as a C string.
func (a *Arena) String(s string) *byte {
	p := (*byte)(a.alloc(uintptr(len(s) + 1)))
	copy(unsafe.Slice(p, len(s)), s)
	return p
}

// Strings copies an array of C strings into the arena.
func (a *Arena) Strings(list []string) **byte {
	pointers := make([]*byte, len(list))
	for i, s := range list {
		pointers[i] = a.String(s)
	}
	return Array(a, pointers)
}

// Text returns the C string in a fixed-size array.
func Text(array []byte) string {
	text, _, _ := bytes.Cut(array, []byte{0})
	return string(text)
}

// Bool returns a VkBool32.
func Bool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// List runs a command that is called once for a count and again for the values.
func List[T any](command func(count *uint32, values *T) error) ([]T, error) {
	const incomplete = 5
	for {
		var n uint32
		if err := command(&n, nil); err != nil || n == 0 {
			return nil, err
		}
		values := make([]T, n)
		if err := command(&n, &values[0]); !Is(err, incomplete) {
			return values[:n], err
		}
	}
}
