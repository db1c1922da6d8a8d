//nolint:unconvert // converting a product rounds it
package cpu

import "math"

// Float is a type that shaders do floating-point arithmetic in.
type Float interface{ float32 | float64 }

// Products here are converted explicitly, which stops the compiler fusing them
// with an addition, so they round alike on every architecture.

// Tan returns the tangent of x.
func Tan[T Float](x T) T { return T(math.Tan(float64(x))) }

// Asin returns the arcsine of x.
func Asin[T Float](x T) T { return T(math.Asin(float64(x))) }

// Acos returns the arccosine of x.
func Acos[T Float](x T) T { return T(math.Acos(float64(x))) }

// Atan returns the arctangent of x.
func Atan[T Float](x T) T { return T(math.Atan(float64(x))) }

// Sinh returns the hyperbolic sine of x.
func Sinh[T Float](x T) T { return T(math.Sinh(float64(x))) }

// Cosh returns the hyperbolic cosine of x.
func Cosh[T Float](x T) T { return T(math.Cosh(float64(x))) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[T Float](x T) T { return T(math.Tanh(float64(x))) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh[T Float](x T) T { return T(math.Asinh(float64(x))) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh[T Float](x T) T { return T(math.Acosh(float64(x))) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh[T Float](x T) T { return T(math.Atanh(float64(x))) }

// Exp returns the natural exponential of x.
func Exp[T Float](x T) T { return T(math.Exp(float64(x))) }

// Exp2 returns the base-2 exponential of x.
func Exp2[T Float](x T) T { return T(math.Exp2(float64(x))) }

// Log returns the natural logarithm of x.
func Log[T Float](x T) T { return T(math.Log(float64(x))) }

// Log2 returns the base-2 logarithm of x.
func Log2[T Float](x T) T { return T(math.Log2(float64(x))) }

// Sqrt returns the square root of x.
func Sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }

// Abs returns the magnitude of x.
func Abs[T Float](x T) T { return T(math.Abs(float64(x))) }

// Floor returns the floor of x.
func Floor[T Float](x T) T { return T(math.Floor(float64(x))) }

// Ceil returns the ceiling of x.
func Ceil[T Float](x T) T { return T(math.Ceil(float64(x))) }

// Trunc returns the whole part of x.
func Trunc[T Float](x T) T { return T(math.Trunc(float64(x))) }

// Round returns the nearest whole number, and the even one for a half.
func Round[T Float](x T) T { return T(math.RoundToEven(float64(x))) }

// Fract returns x less its floor.
func Fract[T Float](x T) T { return x - T(math.Floor(float64(x))) }

// InverseSqrt returns one over the square root of x.
func InverseSqrt[T Float](x T) T { return 1 / T(math.Sqrt(float64(x))) }

// Atan2 returns the angle of the point (x, y).
func Atan2[T Float](y, x T) T { return T(math.Atan2(float64(y), float64(x))) }

// Pow returns x to the power y.
func Pow[T Float](x, y T) T { return T(math.Pow(float64(x), float64(y))) }

// Radians converts from degrees.
func Radians[T Float](degrees T) T { return T(degrees * (math.Pi / 180)) }

// Degrees converts from radians.
func Degrees[T Float](radians T) T { return T(radians * (180 / math.Pi)) }

// FloatMod returns the remainder of x/y that has the sign of y.
func FloatMod[T Float](x, y T) T { return x - T(y*T(math.Floor(float64(x/y)))) }

// FloatRem returns the remainder of x/y that has the sign of x.
func FloatRem[T Float](x, y T) T { return x - T(y*T(math.Trunc(float64(x/y)))) }

// Min returns the lesser of x and y, or x if either is NaN.
func Min[T Float](x, y T) T {
	if y < x {
		return y
	}
	return x
}

// Max returns the greater of x and y, or x if either is NaN.
func Max[T Float](x, y T) T {
	if y > x {
		return y
	}
	return x
}

// Clamp limits x to [low, high]. As on GPUs, NaN gives low.
func Clamp[T Float](x, low, high T) T {
	if x > high {
		return high
	}
	if x > low {
		return x
	}
	return low
}

// MinNumber is [Min], but prefers a number to NaN.
func MinNumber[T Float](x, y T) T { return Select(y < x || IsNaN(x), y, x) }

// MaxNumber is [Max], but prefers a number to NaN.
func MaxNumber[T Float](x, y T) T { return Select(y > x || IsNaN(x), y, x) }

// ClampNumber is [Clamp], but prefers a number to NaN in any argument.
func ClampNumber[T Float](x, low, high T) T { return MinNumber(MaxNumber(x, low), high) }

// Mix blends from x, at t = 0, to y, at t = 1.
func Mix[T Float](x, y, t T) T { return T(x*(1-t)) + T(y*t) }

// Fma returns a*b + c, rounded twice as Vulkan allows.
func Fma[T Float](a, b, c T) T { return T(a*b) + c }

// Step returns 0 below edge, and otherwise 1.
func Step[T Float](edge, x T) T {
	if x < edge {
		return 0
	}
	return 1
}

// SmoothStep rises smoothly from 0, at edge0, to 1, at edge1.
func SmoothStep[T Float](edge0, edge1, x T) T {
	t := Clamp((x-edge0)/(edge1-edge0), 0, 1)
	return T(t * t * (3 - T(2*t)))
}

// Sign returns -1, 0 or 1.
func Sign[T Float | Signed](x T) T {
	if x > 0 {
		return 1
	}
	if x < 0 {
		return -1
	}
	return 0
}

// IsNaN reports whether x is not a number.
func IsNaN[T Float](x T) bool { return math.IsNaN(float64(x)) }

// IsInf reports whether x is an infinity.
func IsInf[T Float](x T) bool { return math.IsInf(float64(x), 0) }

// Modf splits x into a fraction and a whole part, both with its sign.
func Modf[T Float](x T) (fraction, whole T) {
	whole = Trunc(x)
	return Select(IsInf(x), 0, x-whole), whole
}

// Frexp splits x into a significand in [0.5, 1) and a power of two.
func Frexp[T Float](x T) (significand T, exponent int32) {
	f, e := math.Frexp(float64(x))
	return T(f), int32(e)
}

// Ldexp returns x times two to the exponent.
func Ldexp[T Float](x T, exponent int32) T { return T(math.Ldexp(float64(x), int(exponent))) }
