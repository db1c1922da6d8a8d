package srgb

import "image/color"

// Straight returns a colour's channels, not multiplied by its alpha. Unlike
// color.NRGBA64Model it keeps the colour of a transparent color.NRGBA.
func Straight(c color.Color) [4]uint16 {
	switch c := c.(type) {
	case color.NRGBA:
		return [4]uint16{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
	case color.NRGBA64:
		return [4]uint16{c.R, c.G, c.B, c.A}
	}
	return Unmultiply(c.RGBA())
}

// Unmultiply divides a colour, as color.Color.RGBA gives it, by its alpha.
func Unmultiply(r, g, b, a uint32) [4]uint16 {
	if a == 0 {
		return [4]uint16{}
	}
	scale := func(c uint32) uint16 { return uint16((min(c, a)*0xffff + a/2) / a) }
	return [4]uint16{scale(r), scale(g), scale(b), uint16(a)}
}
