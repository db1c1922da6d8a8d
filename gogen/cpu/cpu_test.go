package cpu_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sinter/sinter/gogen/cpu"
)

func ExampleFromImages() {
	img := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	img.Set(0, 0, color.NRGBA{R: 255, A: 255})
	img.Set(1, 0, color.NRGBA{B: 188})
	pixels, err := cpu.FromImages(cpu.SRGB, img)
	if err != nil {
		log.Fatal(err)
	}
	texture := cpu.Texture[float32]{Image: pixels}
	fmt.Printf("%.2f\n", texture.Sample(cpu.Lookup{Coord: [3]float32{0.5, 0.5}}))
	// Output: [0.50 0.00 0.25 0.50]
}

func TestSineIsAsPreciseAsAFloat32(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := float32(math.Ldexp(random.NormFloat64(), random.IntN(50)-20))
		sin, cos := math.Sincos(float64(x))
		if gotSin, gotCos := cpu.Sin(x), cpu.Cos(x); math.Abs(float64(gotSin)-sin) > 4e-8 || math.Abs(float64(gotCos)-cos) > 4e-8 {
			t.Fatalf("at %g: got %g and %g, want %g and %g", x, gotSin, gotCos, sin, cos)
		}
	}
	if !cpu.IsNaN(cpu.Sin(math.Inf(1))) || cpu.Sin(0.0) != 0 || cpu.Cos(float32(0)) != 1 {
		t.Error("a special value is wrong")
	}
}

func TestEveryHalfSurvivesAndTiesGoToEven(t *testing.T) {
	for h := range cpu.Half(0x7c00) {
		low, high := h.Float32(), cpu.Min((h+1).Float32(), 0x1p16)
		if cpu.ToHalf(low) != h || cpu.ToHalf(-low) != h|0x8000 || cpu.ToHalf((low+high)/2) != (h+1)&^1 {
			t.Fatalf("%#x, which is %g, does not round trip", h, low)
		}
	}
}

func TestSamplers(t *testing.T) {
	row := cpu.NewPixels[float32](cpu.Extent{Width: 4})
	for x := range int32(4) {
		row.Store(cpu.Texel{X: x}, [4]float32{float32(x)})
	}
	for wrap, want := range map[cpu.Wrap]float32{cpu.Repeat: 1, cpu.MirroredRepeat: 2, cpu.ClampToEdge: 3, cpu.ClampToBorder: 9} {
		texture := cpu.Texture[float32]{Image: row, Sampler: cpu.Sampler{Filter: cpu.Nearest, Wrap: [3]cpu.Wrap{wrap}, Border: [4]float32{9}}}
		if got := texture.Sample(cpu.Lookup{Coord: [3]float32{1.3}})[0]; got != want {
			t.Errorf("wrap %d: got %g, want %g", wrap, got, want)
		}
	}
	// A quarter of the way from texel 1, which fails the test, to texel 2, which passes.
	shadow := cpu.Lookup{Coord: [3]float32{1.75 / 4}, Shadow: true, Reference: 1.5}
	if got := (cpu.Texture[float32]{Image: row}).Sample(shadow)[0]; got != 0.25 {
		t.Errorf("shadow: got %g, want 0.25", got)
	}
}
