package scene

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"
)

// The sizes that [NewEnvironment] accepts, and the size of its last level.
const (
	minEnvironmentSize = 8
	maxEnvironmentSize = 2048
	roughestSize       = 4
)

// Radiance gives the linear light that arrives from a unit direction.
type Radiance func(direction [3]float32) [3]float32

// Environment is light from all around, prepared for sinter/lit.
type Environment struct {
	// Irradiance goes in [Frame.Irradiance]: spherical harmonics of the light
	// that leaves a white matte surface.
	Irradiance [9][4]float32
	// Size is the width of the cube map's first level.
	Size int
	// Levels are the cube map's mip levels, from a mirror's reflection to the
	// roughest, which is 4 texels wide. Each holds the faces +X, -X, +Y, -Y, +Z
	// and -Z as VK_FORMAT_R16G16B16A16_SFLOAT. Make an image with exactly these
	// levels, and sample it with linear filters.
	Levels [][]byte
}

// NewEnvironment prepares an environment whose sharpest reflections are size
// texels to a quarter turn, a power of two from 8 to 2048. It calls radiance
// from several goroutines at once. Leave the sun out, and make it a [Light].
func NewEnvironment(size int, radiance Radiance) (*Environment, error) {
	if size < minEnvironmentSize || size > maxEnvironmentSize || bits.OnesCount(uint(size)) != 1 {
		return nil, fmt.Errorf("environment size %d: want a power of two from %d to %d", size, minEnvironmentSize, maxEnvironmentSize)
	}
	source := []cube{newCube(size, func(d mgl32.Vec3) mgl32.Vec3 { return storable(radiance(d)) })}
	for last := source[0]; last.size > roughestSize; last = source[len(source)-1] {
		source = append(source, last.halved())
	}

	env := &Environment{Size: size, Irradiance: harmonics(source[max(len(source)-4, 0)])}
	env.Levels = append(env.Levels, halfFloats(source[0]))
	for level := 1; level < len(source); level++ {
		// The inverse of the level that sinter/environment.glsl picks for a roughness.
		roughness := 1 - math.Sqrt(1-float64(level)/float64(len(source)-1))
		env.Levels = append(env.Levels, halfFloats(blurred(source, size>>level, roughness)))
	}
	return env, nil
}

// Panorama reads an equirectangular picture, as .hdr files hold: rows from the
// top, three linear values a pixel, with -Z in the middle.
func Panorama(width, height int, rgb []float32) (Radiance, error) {
	if width <= 0 || height <= 0 || len(rgb)%3 != 0 || len(rgb)/3%width != 0 || len(rgb)/3/width != height {
		return nil, fmt.Errorf("panorama of %dx%d pixels: got %d values, want three a pixel", width, height, len(rgb))
	}
	at := func(x, y int) mgl32.Vec3 {
		return mgl32.Vec3(rgb[3*(min(max(y, 0), height-1)*width+(x+width)%width):])
	}
	return func(d [3]float32) [3]float32 {
		u := 0.5 + math.Atan2(float64(d[0]), float64(-d[2]))/(2*math.Pi)
		v := math.Acos(float64(mgl32.Clamp(d[1], -1, 1))) / math.Pi
		return bilinear(float32(u)*float32(width), float32(v)*float32(height), at)
	}, nil
}

// storable clamps light to what a half float holds. NaN becomes 0.
func storable(c mgl32.Vec3) mgl32.Vec3 {
	for i, v := range c {
		c[i] = 0
		if v > 0 {
			c[i] = min(v, 65504)
		}
	}
	return c
}

// harmonics projects light onto the polynomials of sinter/environment.glsl, and
// convolves it with a clamped cosine.
func harmonics(c cube) (out [9][4]float32) {
	// Each polynomial's cosine factor (1, 2/3, 1/4 by band) over its mean square.
	scale := [9]float64{1, 2, 2, 2, 15.0 / 4, 15.0 / 4, 15.0 / 4, 5.0 / 16, 15.0 / 16}
	var sums [9][3]float64
	var sphere float64
	for i, light := range c.texels {
		d := c.point(i)
		length := d.Len()
		angle := float64(1 / (length * length * length))
		x, y, z := d.Mul(1 / length).Elem()
		for k, basis := range [9]float32{1, x, y, z, x * y, y * z, z * x, 3*z*z - 1, x*x - y*y} {
			for channel, v := range light {
				sums[k][channel] += float64(v*basis) * angle
			}
		}
		sphere += angle
	}
	for k, sum := range sums {
		for channel, v := range sum {
			out[k][channel] = float32(v * scale[k] / sphere)
		}
	}
	return out
}

// tap is one direction of a lobe around +Z.
type tap struct {
	direction mgl32.Vec3
	weight    float32
	from      *cube
}

// ggxTaps spreads taps as GGX reflects light that arrives head on. Each reads
// the level whose texels are as wide as the gaps between taps, which hides them.
func ggxTaps(source []cube, roughness float64) []tap {
	count := 6 + int(400*roughness*roughness)
	a2 := math.Pow(roughness, 4)
	texelAngle := 4 * math.Pi / float64(len(source[0].texels))
	var taps []tap
	var total float32
	for i := range count {
		u := (float64(i) + 0.5) / float64(count)
		cos2 := (1 - u) / (1 + (a2-1)*u)
		z := 2*cos2 - 1
		if z <= 0 {
			break
		}
		spread := cos2*(a2-1) + 1
		density := a2 / (4 * math.Pi * spread * spread)
		level := int(math.Round(0.5*math.Log2(1/(float64(count)*density*texelAngle)) + 0.5))
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		r := math.Sqrt(1 - z*z)
		taps = append(taps, tap{
			direction: mgl32.Vec3{float32(r * cos), float32(r * sin), float32(z)},
			weight:    float32(z),
			from:      &source[min(max(level, 0), len(source)-1)],
		})
		total += float32(z)
	}
	for i := range taps {
		taps[i].weight /= total
	}
	return taps
}

func blurred(source []cube, size int, roughness float64) cube {
	taps := ggxTaps(source, roughness)
	return newCube(size, func(n mgl32.Vec3) (sum mgl32.Vec3) {
		// No texel's centre lies on an axis, so the cross product is never zero.
		x := n.Cross(mgl32.Vec3{0, 1, 0}).Normalize()
		frame := mgl32.Mat3FromCols(x, n.Cross(x), n)
		for _, t := range taps {
			sum = sum.Add(t.from.sample(frame.Mul3x1(t.direction)).Mul(t.weight))
		}
		return sum
	})
}

func halfFloats(c cube) []byte {
	out := make([]byte, 0, 8*len(c.texels))
	for _, texel := range c.texels {
		for _, v := range storable(texel).Vec4(1) {
			// Scaling by 2^-112 moves the exponent to a half float's bias, subnormals too.
			out = binary.LittleEndian.AppendUint16(out, uint16((math.Float32bits(v*0x1p-112)+1<<12)>>13))
		}
	}
	return out
}
