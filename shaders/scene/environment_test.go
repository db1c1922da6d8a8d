package scene_test

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/shaders/scene"
)

func texel(level []byte, index, channel int) float64 {
	half := binary.LittleEndian.Uint16(level[8*index+2*channel:])
	fraction, exponent := float64(half&1023)/1024, int(half>>10)
	if exponent == 0 {
		return math.Ldexp(fraction, -14)
	}
	return math.Ldexp(1+fraction, exponent-15)
}

func mustEnvironment(t *testing.T, size int, radiance scene.Radiance) *scene.Environment {
	t.Helper()
	env, err := scene.NewEnvironment(size, radiance)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func TestEvenLightStaysEvenAtEveryRoughness(t *testing.T) {
	light := [3]float32{1, 3e-5, 900}
	env := mustEnvironment(t, 32, func([3]float32) [3]float32 { return light })
	if len(env.Levels) != 4 {
		t.Fatalf("got %d levels, want 32, 16, 8 and 4 texels", len(env.Levels))
	}
	for n, level := range env.Levels {
		if side := 32 >> n; len(level) != 6*side*side*8 {
			t.Fatalf("level %d has %d bytes", n, len(level))
		}
		for i := range len(level) / 8 * 3 {
			if got := texel(level, i/3, i%3); math.Abs(got/float64(light[i%3])-1) > 2e-3 {
				t.Fatalf("level %d, texel %d: got %g, want %g", n, i/3, got, light[i%3])
			}
		}
	}
}

// Against a clamped cosine, light that is linear in the direction keeps 2/3 of
// its variation, and a quadratic with no mean keeps 1/4.
func TestIrradianceOfPolynomials(t *testing.T) {
	env := mustEnvironment(t, 64, func(d [3]float32) [3]float32 {
		x, y, z := d[0], d[1], d[2]
		return [3]float32{9 + 3*x + 6*y - 1.5*z, 9 + 4*x*y + 8*y*z - 2*z*x, 9 + 2*(3*z*z-1) + 4*(x*x-y*y)}
	})
	want := [9][4]float32{{9, 9, 9}, {2}, {4}, {-1}, {1: 1}, {1: 2}, {1: -0.5}, {2: 0.5}, {2: 1}}
	for i, got := range env.Irradiance {
		if mgl32.Vec4(got).Sub(want[i]).Len() > 0.01 {
			t.Errorf("coefficient %d: got %v, want %v", i, got, want[i])
		}
	}
}

// At roughness 1 the blur is a clamped cosine too, so the roughest level of
// linear light is its first level's pattern at 2/3 strength.
func TestRoughestLevel(t *testing.T) {
	env := mustEnvironment(t, 32, func(d [3]float32) [3]float32 { return [3]float32{1 + d[0], 1 + d[1], 1 + d[2]} })
	// The top left texel of each face, from the Vulkan specification's table.
	corners := []mgl32.Vec3{{4, 3, 3}, {-4, 3, -3}, {-3, 4, -3}, {-3, -4, 3}, {-3, 3, 4}, {3, 3, -4}}
	for face, corner := range corners {
		for channel, d := range corner.Normalize() {
			got, want := texel(env.Levels[3], 16*face, channel), 1+float64(d)*2/3
			if math.Abs(got-want) > 0.03 {
				t.Errorf("face %d, channel %d: got %.3f, want %.3f", face, channel, got, want)
			}
		}
	}
}

func TestLightThatCannotBeStoredIsClamped(t *testing.T) {
	env := mustEnvironment(t, 8, func([3]float32) [3]float32 {
		return [3]float32{float32(math.NaN()), float32(math.Inf(1)), -1}
	})
	for channel, want := range []float64{0, 65504, 0} {
		if got := texel(env.Levels[1], 5, channel); got != want {
			t.Errorf("channel %d: got %g, want %g", channel, got, want)
		}
	}
}

func TestBadSizesAreRefused(t *testing.T) {
	for _, size := range []int{-8, 0, 4, 100, 4096} {
		if _, err := scene.NewEnvironment(size, nil); err == nil {
			t.Errorf("size %d was accepted", size)
		}
	}
	if _, err := scene.Panorama(4, 2, make([]float32, 4*2*4)); err == nil {
		t.Error("a panorama with four values a pixel was accepted")
	}
}

func TestPanoramaDirections(t *testing.T) {
	var rgb []float32
	for i := range 8 * 4 {
		rgb = append(rgb, float32(i%8), float32(i/8), 0)
	}
	radiance, err := scene.Panorama(8, 4, rgb)
	if err != nil {
		t.Fatal(err)
	}
	for direction, want := range map[[3]float32]mgl32.Vec3{
		{0, 0, -1}: {3.5, 1.5}, {1, 0, 0}: {5.5, 1.5}, {-1, 0, 0}: {1.5, 1.5},
		{0, 0, 1}:     {3.5, 1.5}, // the seam: half of column 7 and half of column 0
		{0, 1, -1e-9}: {3.5, 0}, {0, -1, -1e-9}: {3.5, 3},
	} {
		if got := radiance(direction); want.Sub(got).Len() > 1e-4 {
			t.Errorf("towards %v: got %v, want %v", direction, got, want)
		}
	}
}
