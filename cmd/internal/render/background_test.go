package render_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

func TestClearGlassShowsTheBackgroundAsItIs(t *testing.T) {
	sources := setting("s.roughness = 0.0; s.specular = 0.0;")
	sources["m.toml"] += "[[layer]]\nshader = 'sinter/glass'"
	r := newRig(t, vulkan.RGBA32F, sources)
	s := r.wall("m.toml")
	for _, toneMap := range []scene.ToneMap{scene.ToneMapNeutral, scene.ToneMapNone} {
		for _, exposure := range []float32{0, 2} {
			for _, want := range []mgl64.Vec3{{}, {0.016, 0.019, 0.026}, {0.2, 0.5, 0.1}, {0.9, 0.8, 0.5}} {
				s.Frame.ToneMap = toneMap
				s.Frame.Exposure = exposure
				s.Background = single(want).Vec4(1)
				r.draw(s).expectAt(0, 0, want, 2e-3)
			}
		}
	}
}

func TestAnEncodedFrameEncodesItsBackground(t *testing.T) {
	r := newRig(t, vulkan.RGBA8, setting("discard;"))
	s := r.wall("m.toml")

	s.Frame.EncodeSRGB = 1
	s.Background = [4]float32{0.5, 0.2, 0.002, 1}
	r.draw(s).expectAt(0, 0, mgl64.Vec3{187.5, 123.6, 6.6}, 0.6)
}
