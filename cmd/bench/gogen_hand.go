//go:build peers

package main

import (
	"math"

	"github.com/sinter/sinter/gogen/cpu"
)

// The built-in noise and water as a careful person would write them in Go:
// scalars throughout, helpers small enough to inline, nothing computed twice or
// without need. They use the support package's sine, which is faster than math's.

const stepX, stepY, stepZ uint32 = 0x8da6b343, 0xd8163841, 0xcb1ab31f

func hashBits(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
}

func cellOf(x, y, z float32) (key uint32, fx, fy, fz float32) {
	ix, iy, iz := float32(math.Floor(float64(x))), float32(math.Floor(float64(y))), float32(math.Floor(float64(z)))
	return uint32(int32(ix))*stepX + uint32(int32(iy))*stepY + uint32(int32(iz))*stepZ + 0x9e3779b9, x - ix, y - iy, z - iz
}

func latticeValue(key uint32) float32 { return float32(hashBits(key)) }

func fade(t float32) float32 { return t * t * t * (t*(t*6-15) + 10) }

func lerp(a, b, t float32) float32 { return a + (b-a)*t }

func valueNoiseByHand(x, y, z float32) float32 {
	k, fx, fy, fz := cellOf(x, y, z)
	u, v, w := fade(fx), fade(fy), fade(fz)
	a := lerp(latticeValue(k), latticeValue(k+stepZ), w)
	b := lerp(latticeValue(k+stepX), latticeValue(k+stepX+stepZ), w)
	c := lerp(latticeValue(k+stepY), latticeValue(k+stepY+stepZ), w)
	d := lerp(latticeValue(k+stepX+stepY), latticeValue(k+stepX+stepY+stepZ), w)
	return lerp(lerp(a, c, v), lerp(b, d, v), u) * 0x1p-32
}

func ramp(h uint32, x, y, z float32) float32 {
	return (float32(int32(h&1023)-512)*x + float32(int32(h>>10&1023)-512)*y + float32(int32(h>>20&1023)-512)*z) * 0x1p-9
}

func gradientNoiseByHand(x, y, z float32) float32 {
	k, fx, fy, fz := cellOf(x, y, z)
	gx, gy, gz := fx-1, fy-1, fz-1
	u, v, w := fade(fx), fade(fy), fade(fz)
	a := lerp(ramp(hashBits(k), fx, fy, fz), ramp(hashBits(k+stepZ), fx, fy, gz), w)
	b := lerp(ramp(hashBits(k+stepX), gx, fy, fz), ramp(hashBits(k+stepX+stepZ), gx, fy, gz), w)
	c := lerp(ramp(hashBits(k+stepY), fx, gy, fz), ramp(hashBits(k+stepY+stepZ), fx, gy, gz), w)
	d := lerp(ramp(hashBits(k+stepX+stepY), gx, gy, fz), ramp(hashBits(k+stepX+stepY+stepZ), gx, gy, gz), w)
	return cpu.Clamp(lerp(lerp(a, c, v), lerp(b, d, v), u), -1, 1)
}

func fbmByHand(x, y, z float32) float32 {
	sum, weight := float32(0), float32(1)
	for range 4 {
		sum += weight * valueNoiseByHand(x, y, z)
		weight *= 0.5
		base := (x+y+z)*(4.0/3) + 7.31
		x, y, z = base-2*y, base-2*z, base-2*x
	}
	return sum / 1.875
}

func waterHeightByHand(x, z, time, amplitude, wavelength float32) float32 {
	hx, hz, k, sum := float32(0.8), float32(0.6), 2*math.Pi/wavelength, float32(0)
	lag := float32(math.Sqrt(float64(9.81*k))) * time
	for i := range 5 {
		rise := 0.5 + 0.5*cpu.Sin(k*(hx*x+hz*z)-lag+1.7*float32(i))
		sum += amplitude * (rise*rise - 0.375)
		hx, hz = -0.7373688*hx-0.6754903*hz, 0.6754903*hx-0.7373688*hz
		k *= 1.31
		lag *= 1.1445523 // the square root of that
		amplitude *= 0.68
	}
	return sum
}
