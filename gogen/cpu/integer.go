package cpu

import (
	"math/bits"
	"unsafe"
)

// The integer types of shaders.
type (
	Signed   interface{ int8 | int16 | int32 | int64 }
	Unsigned interface {
		uint8 | uint16 | uint32 | uint64
	}
	Integer interface{ Signed | Unsigned }
)

func width[T Integer]() uint32 { return 8 * uint32(unsafe.Sizeof(T(0))) }

// Div returns x/y, or 0 if y is 0.
func Div[T Integer](x, y T) T {
	if y == 0 {
		return 0
	}
	return x / y
}

// Rem returns the remainder of x/y that has the sign of x, or 0 if y is 0.
func Rem[T Integer](x, y T) T {
	if y == 0 {
		return 0
	}
	return x % y
}

// Mod returns the remainder of x/y that has the sign of y, or 0 if y is 0.
func Mod[T Signed](x, y T) T {
	r := Rem(x, y)
	if r != 0 && r^y < 0 {
		return r + y
	}
	return r
}

// IntAbs returns the magnitude of x.
func IntAbs[T Signed](x T) T { return max(x, -x) }

// IntClamp limits x to [low, high].
func IntClamp[T Integer](x, low, high T) T { return min(max(x, low), high) }

// AddCarry returns x+y, and 1 if that overflowed.
func AddCarry[T Unsigned](x, y T) (sum, carry T) { return x + y, Select[T](x+y < x, 1, 0) }

// SubBorrow returns x-y, and 1 if that was negative.
func SubBorrow[T Unsigned](x, y T) (difference, borrow T) { return x - y, Select[T](x < y, 1, 0) }

// MulExtended returns both halves of the full product of x and y.
func MulExtended[T Integer](x, y T) (low, high T) {
	if width[T]() < 64 {
		return x * y, T(uint64(x) * uint64(y) >> width[T]())
	}
	top, _ := bits.Mul64(uint64(x), uint64(y))
	return x * y, T(top) - Select(x < 0, y, 0) - Select(y < 0, x, 0)
}

// BitCount returns the number of bits set in x.
func BitCount[T Unsigned](x T) int32 { return int32(bits.OnesCount64(uint64(x))) }

// BitReverse returns x with its bits in the opposite order.
func BitReverse[T Unsigned](x T) T { return T(bits.Reverse64(uint64(x)) >> (64 - width[T]())) }

// FindLSB returns the number of the lowest bit set in x, or -1.
func FindLSB[T Unsigned](x T) int32 {
	return Select(x == 0, -1, int32(bits.TrailingZeros64(uint64(x))))
}

// FindMSB returns the number of the highest bit that differs from the sign, or -1.
func FindMSB[T Integer](x T) int32 { return int32(bits.Len64(uint64(Select(x < 0, ^x, x)))) - 1 }

// BitFieldInsert replaces count bits of base, from offset, with insert's lowest.
func BitFieldInsert[T Unsigned](base, insert T, offset, count uint32) T {
	mask := (T(1)<<count - 1) << offset
	return base&^mask | insert<<offset&mask
}

// BitFieldExtract returns count bits of base from offset, sign-extended if T is signed.
func BitFieldExtract[T Integer](base T, offset, count uint32) T {
	spare := width[T]() - count
	return base >> offset << spare >> spare
}
