package cpu

import "math"

// Sin returns the sine of x, to the precision of a float32: GLSL has no finer one.
func Sin[T Float](x T) T { return T(sine(float64(x), 0)) }

// Cos returns the cosine of x, to the precision of a float32.
func Cos[T Float](x T) T { return T(sine(float64(x), 0.5)) }

// sine returns sin(x + halfTurns·π). Shaders call it more than any other
// function, and package math spends twice the time on digits that they drop.
func sine(x, halfTurns float64) float64 {
	const (
		exactBelow = 1 << 20 // for taking away multiples of π
		rounder    = 3 << 51 // adding it leaves the nearest integer in the low bits
	)
	if !(math.Abs(x) < exactBelow) {
		sin, cos := math.Sincos(x)
		return Select(halfTurns == 0, sin, cos)
	}
	nearest := float64(x*(1/math.Pi)) + halfTurns + rounder
	r := x - float64((nearest-rounder-halfTurns)*math.Pi)
	// Taylor's series, which is within 7e-10 up to π/2.
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	low := float64(r2*(1.0/120)) - 1.0/6
	middle := float64(r2*(1.0/362880)) - 1.0/5040
	high := float64(r2*(1.0/6227020800)) - 1.0/39916800
	y := r + float64(r*r2*(low+float64(r4*(middle+float64(r4*high)))))
	return math.Float64frombits(math.Float64bits(y) ^ math.Float64bits(nearest)<<63)
}
