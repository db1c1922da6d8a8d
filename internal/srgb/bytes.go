package srgb

import (
	"errors"
	"math"
	"slices"
	"strings"
)

// ErrBytes is the error for a colour that [LooksLikeBytes].
var ErrBytes = errors.New(`colours run from 0 to 1, not to 255; write it as "#rrggbb" or, if it is meant to be this bright, give the parameter a @range`)

// LooksLikeBytes reports whether a colour was copied from a paint program:
// its red, green and blue are whole numbers up to 255, too high for a tint.
// Light may be of any strength, so there only 255 itself gives it away.
func LooksLikeBytes(channels []float64, isLight bool) bool {
	const brightestTint = 16
	if len(channels) < 3 {
		return false
	}
	rgb := channels[:3]
	if slices.ContainsFunc(rgb, func(c float64) bool { return c != math.Trunc(c) || c < 0 || c > math.MaxUint8 }) {
		return false
	}
	if isLight {
		return slices.Max(rgb) == math.MaxUint8
	}
	return slices.Max(rgb) > brightestTint
}

// NamesLight reports whether a colour's name says that it is emitted light.
func NamesLight(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"emissi", "emit", "glow", "light", "radiance"}, func(word string) bool { return strings.Contains(name, word) })
}
