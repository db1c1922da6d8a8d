package spirv

import "math"

// narrowFloat is a floating-point encoding of fewer than 32 bits.
type narrowFloat struct {
	exponent, fraction int  // bits
	finite             bool // the highest exponent holds numbers and one NaN, but no infinity
}

func narrowFormat(kind ScalarKind) narrowFloat {
	switch kind {
	case ScalarBFloat:
		return narrowFloat{8, 7, false}
	case ScalarFloatE4M3:
		return narrowFloat{4, 3, true}
	case ScalarFloatE5M2:
		return narrowFloat{5, 2, false}
	}
	return narrowFloat{5, 10, false}
}

func (n narrowFloat) signBit() uint64 { return 1 << (n.exponent + n.fraction) }

// overflow returns the lowest pattern that is no finite number.
func (n narrowFloat) overflow() uint64 {
	if n.finite {
		return n.signBit() - 1
	}
	return n.signBit() - 1<<n.fraction
}

// lowest returns the power of two of the smallest normal number.
func (n narrowFloat) lowest() int { return 2 - 1<<(n.exponent-1) }

// encode rounds to nearest, ties to even.
func (n narrowFloat) encode(f float64) uint64 {
	var sign uint64
	if math.Signbit(f) {
		sign, f = n.signBit(), -f
	}
	switch {
	case math.IsNaN(f):
		return sign | n.overflow() | 1<<(n.fraction-1)
	case math.IsInf(f, 0):
		return sign | n.overflow()
	}
	power := max(math.Ilogb(f), n.lowest())
	// The leading 1 of a normal number, and any carry from rounding, add into the exponent.
	steps := uint64(math.RoundToEven(math.Ldexp(f, n.fraction-power)))
	return sign | min(uint64(power-n.lowest())<<n.fraction+steps, n.overflow())
}

func (n narrowFloat) decode(bits uint64) float64 {
	magnitude := bits & (n.signBit() - 1)
	var f float64
	switch {
	case magnitude < n.overflow():
		power := max(magnitude>>n.fraction, 1) - 1
		f = math.Ldexp(float64(magnitude-power<<n.fraction), int(power)+n.lowest()-n.fraction)
	case magnitude == n.overflow() && !n.finite:
		f = math.Inf(1)
	default:
		f = math.NaN()
	}
	if bits&n.signBit() != 0 {
		return -f
	}
	return f
}
