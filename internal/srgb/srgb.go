// Package srgb converts channels between sRGB and linear light.
package srgb

import (
	"math"
	"sync"
)

// Linear converts an sRGB channel between 0 and 1.
func Linear(c float64) float64 {
	if c <= 0.04045 {
		return c / 12.92
	}
	return math.Pow((c+0.055)/1.055, 2.4)
}

// Encode is the inverse of [Linear].
func Encode(light float64) float64 {
	if light <= 0.0031308 {
		return light * 12.92
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

// Tables convert whole images. They are read-only.
type Tables struct {
	// Linear is indexed by an sRGB byte.
	Linear [256]float32
	// Encoded is the nearest sRGB byte to a 16-bit linear value.
	Encoded [1 << 16]byte
}

// Lookup returns the tables, which it makes on first use.
func Lookup() *Tables { return tables() }

var tables = sync.OnceValue(func() *Tables {
	t := new(Tables)
	next := 0
	for i := range t.Linear {
		t.Linear[i] = float32(Linear(float64(i) / 255))
		for end := Linear((float64(i)+0.5)/255) * 0xffff; next < len(t.Encoded) && float64(next) < end; next++ {
			t.Encoded[next] = byte(i)
		}
	}
	return t
})
