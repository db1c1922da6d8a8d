package cpu

import "math"

// Half is the bits of a 16-bit float.
type Half uint16

const (
	halfSign      = 0x8000
	halfInfinity  = 0x7c00
	halfNaN       = 0x7e00
	halfMinNormal = 0x1p-14
)

// ToHalf returns the nearest 16-bit float.
func ToHalf[T Float](x T) Half {
	sign := Select[Half](math.Signbit(float64(x)), halfSign, 0)
	size := math.Abs(float64(x))
	switch {
	case math.IsNaN(size):
		return sign | halfNaN
	case size >= 0x1p16:
		return sign | halfInfinity
	case size < halfMinNormal:
		return sign | Half(math.RoundToEven(size*0x1p24))
	}
	significand, exponent := math.Frexp(size)
	// The leading bit, and a carry from rounding, add to the exponent.
	return sign | (Half(exponent+13)<<10 + Half(math.RoundToEven(significand*0x1p11)))
}

// Float32 returns h exactly.
func (h Half) Float32() float32 {
	sign, rest := uint32(h&halfSign)<<16, uint32(h&^halfSign)<<13
	if h&halfInfinity == halfInfinity {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112
}

// QuantizeToHalf rounds x to a 16-bit float that is not subnormal.
func QuantizeToHalf(x float32) float32 {
	h := ToHalf(x)
	return Select(h&halfInfinity == 0, h&halfSign, h).Float32()
}

// packUnorm and packSnorm encode x in the bits of mask.
func packUnorm(x float32, mask uint32) uint32 { return uint32(Round(Clamp(x, 0, 1) * float32(mask))) }

func packSnorm(x float32, mask uint32) uint32 {
	return uint32(int32(Round(Clamp(x, -1, 1)*float32(mask>>1)))) & mask
}

// Unorm rounds x as storing it in an unsigned normalised channel does.
func Unorm(x float32, bits uint32) float32 {
	mask := uint32(1)<<bits - 1
	return float32(packUnorm(x, mask)) / float32(mask)
}

// Snorm rounds x as storing it in a signed normalised channel does.
func Snorm(x float32, bits uint32) float32 {
	scale := float32(uint32(1)<<(bits-1) - 1)
	return Round(Clamp(x, -1, 1)*scale) / scale
}

// PackUnorm4x8 packs four values in [0, 1], x lowest.
func PackUnorm4x8(x, y, z, w float32) uint32 {
	return packUnorm(x, 0xff) | packUnorm(y, 0xff)<<8 | packUnorm(z, 0xff)<<16 | packUnorm(w, 0xff)<<24
}

// PackSnorm4x8 packs four values in [-1, 1], x lowest.
func PackSnorm4x8(x, y, z, w float32) uint32 {
	return packSnorm(x, 0xff) | packSnorm(y, 0xff)<<8 | packSnorm(z, 0xff)<<16 | packSnorm(w, 0xff)<<24
}

// PackUnorm2x16 packs two values in [0, 1], x lowest.
func PackUnorm2x16(x, y float32) uint32 { return packUnorm(x, 0xffff) | packUnorm(y, 0xffff)<<16 }

// PackSnorm2x16 packs two values in [-1, 1], x lowest.
func PackSnorm2x16(x, y float32) uint32 { return packSnorm(x, 0xffff) | packSnorm(y, 0xffff)<<16 }

// PackHalf2x16 packs two 16-bit floats, x lowest.
func PackHalf2x16(x, y float32) uint32 { return uint32(ToHalf(x)) | uint32(ToHalf(y))<<16 }

// UnpackUnorm4x8 undoes [PackUnorm4x8].
func UnpackUnorm4x8(p uint32) (x, y, z, w float32) {
	channel := func(shift int) float32 { return float32(uint8(p>>shift)) / 0xff }
	return channel(0), channel(8), channel(16), channel(24)
}

// UnpackSnorm4x8 undoes [PackSnorm4x8].
func UnpackSnorm4x8(p uint32) (x, y, z, w float32) {
	channel := func(shift int) float32 { return Max(float32(int8(p>>shift))/0x7f, -1) }
	return channel(0), channel(8), channel(16), channel(24)
}

// UnpackUnorm2x16 undoes [PackUnorm2x16].
func UnpackUnorm2x16(p uint32) (x, y float32) {
	return float32(uint16(p)) / 0xffff, float32(p>>16) / 0xffff
}

// UnpackSnorm2x16 undoes [PackSnorm2x16].
func UnpackSnorm2x16(p uint32) (x, y float32) {
	return Max(float32(int16(p))/0x7fff, -1), Max(float32(int16(p>>16))/0x7fff, -1)
}

// UnpackHalf2x16 undoes [PackHalf2x16].
func UnpackHalf2x16(p uint32) (x, y float32) { return Half(p).Float32(), Half(p >> 16).Float32() }
