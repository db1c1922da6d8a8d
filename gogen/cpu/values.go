package cpu

import "unsafe"

// Select returns a if the condition holds, and otherwise b.
func Select[T any](condition bool, a, b T) T {
	if condition {
		return a
	}
	return b
}

// Var returns x as a value that is not constant. Go refuses constant
// expressions that overflow or divide by zero, which shaders may contain.
func Var[T any](x T) T { return x }

// At returns element i of a runtime array. Past the end it returns a new zero
// value, so a read gives zero and a write is lost, as with robust buffer access.
func At[T any](array []T, i uint32) *T {
	if uint(i) < uint(len(array)) {
		return &array[i]
	}
	return new(T)
}

// Padded is an element of an array whose stride is greater than the element's
// size. Padding is an array of bytes.
type Padded[T, Padding any] struct {
	V T
	_ Padding
}

// Bitcast returns the bits of x as another type of the same size.
func Bitcast[To, From Integer | Float | Half](x From) To { return *(*To)(unsafe.Pointer(&x)) }
