package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

const textureSize = 256

// spot is a pattern at one place.
type spot struct {
	color     mgl64.Vec3 // sRGB
	hole      float64    // 1 minus alpha
	height    float64    // in widths of the texture
	roughness float64
	occlusion float64
}

// pattern repeats with period 1 in u and v.
type pattern func(u, v float64) spot

// channels is one map of a pattern.
type channels func(p pattern, u, v float64) mgl64.Vec4

func paint(p pattern, texel channels) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, textureSize, textureSize))
	level := func(x float64) uint8 { return uint8(math.Round(255 * mgl64.Clamp(x, 0, 1))) }
	for y := range textureSize {
		for x := range textureSize {
			c := texel(p, (float64(x)+0.5)/textureSize, (float64(y)+0.5)/textureSize)
			picture.SetNRGBA(x, y, color.NRGBA{R: level(c[0]), G: level(c[1]), B: level(c[2]), A: level(c[3])})
		}
	}
	return picture
}

func colorOf(p pattern, u, v float64) mgl64.Vec4 {
	s := p(u, v)
	return s.color.Vec4(1 - s.hole)
}

// occlusionRoughnessOf packs channels as glTF does, leaving metalness to the material.
func occlusionRoughnessOf(p pattern, u, v float64) mgl64.Vec4 {
	s := p(u, v)
	return mgl64.Vec4{s.occlusion, s.roughness, 1, 1}
}

// heightOf is white at the top of the highest brick.
func heightOf(p pattern, u, v float64) mgl64.Vec4 {
	const highest = 0.021
	level := p(u, v).height / highest
	return mgl64.Vec4{level, level, level, 1}
}

// normalOf has green towards the top of the texture, as in glTF.
func normalOf(p pattern, u, v float64) mgl64.Vec4 {
	const h = 0.75 / textureSize
	n := mgl64.Vec3{p(u-h, v).height - p(u+h, v).height, p(u, v+h).height - p(u, v-h).height, 2 * h}.Normalize()
	return n.Mul(0.5).Add(mgl64.Vec3{0.5, 0.5, 0.5}).Vec4(1)
}

// wearOf is white where paint would have gone: on what stands proud, and in patches.
func wearOf(p pattern, u, v float64) mgl64.Vec4 {
	const fullHeight = 0.012
	wear := smoothstep(0.6, 0.63, clouds(u, v, 4, 6, 23)+0.25*p(u, v).height/fullHeight)
	return mgl64.Vec4{wear, wear, wear, 1}
}

func fract(x float64) float64 { return x - math.Floor(x) }

func smoothstep(from, to, x float64) float64 {
	t := mgl64.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

func mix(a, b, t float64) float64 { return a + (b-a)*t }

func mixColor(a, b mgl64.Vec3, t float64) mgl64.Vec3 { return a.Add(b.Sub(a).Mul(t)) }

// random is constant in each cell of a grid that wraps after period cells.
func random(x, y float64, period int, seed uint64) float64 {
	wrap := func(t float64) uint64 { return uint64((int(math.Floor(t))%period + period) % period) }
	var source rand.PCG
	source.Seed(wrap(x)<<32|wrap(y), seed)
	source.Uint64()
	return float64(source.Uint64()>>11) / (1 << 53)
}

// clouds is octaves of smooth noise from 0 to 1 that tile, the first with the
// given number of cells across.
func clouds(u, v float64, cells, octaves int, seed uint64) float64 {
	var sum, total float64
	for weight := 1.0; octaves > 0; octaves, cells, weight, seed = octaves-1, cells*2, weight*0.55, seed+101 {
		x, y := u*float64(cells), v*float64(cells)
		row := func(y float64) float64 {
			return mix(random(x, y, cells, seed), random(x+1, y, cells, seed), smoothstep(0, 1, fract(x)))
		}
		sum += weight * mix(row(y), row(y+1), smoothstep(0, 1, fract(y)))
		total += weight
	}
	return sum / total
}
