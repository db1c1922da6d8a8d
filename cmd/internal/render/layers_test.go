package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/vulkan"
)

const unlit = "template = 'sinter/unlit'\n"

func TestLayersRunInOrder(t *testing.T) {
	const add, scale = "[[layer]]\nshader = 'add'\n", "[[layer]]\nshader = 'scale'\n"
	r := newRig(t, vulkan.RGBA32F, files{
		"add.glsl":   layer + "void surface(inout Surface s) { s.baseColor += vec3(1, 2, 3); }",
		"scale.glsl": layer + "void surface(inout Surface s) { s.baseColor *= 0.125; }",
		"a.toml":     unlit + add + scale,
		"b.toml":     unlit + scale + add,
	})
	// A surface starts white.
	r.draw(r.wall("a.toml")).expectAt(0, 0, mgl64.Vec3{0.25, 0.375, 0.5}, 1e-6)
	r.draw(r.wall("b.toml")).expectAt(0, 0, mgl64.Vec3{1.125, 2.125, 3.125}, 1e-6)
}

func TestLayerStackedTwiceHasItsOwnGlobals(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"tally.glsl": layer + `
			uniform Params { float step; int channel; };
			float total = 0.25;
			void surface(inout Surface s) {
				total += step;
				s.baseColor[channel] = total;
			}`,
		"twice.toml": unlit + `layer = [
			{ name = 'first',  shader = 'tally', params = { step = 0.125, channel = 0 } },
			{ name = 'second', shader = 'tally', params = { step = 0.5, channel = 1 } },
		]`,
	})
	// A shared total would make green 0.875, and one left at zero, 0.5.
	r.draw(r.wall("twice.toml")).expectAt(0, 0, mgl64.Vec3{0.375, 0.75, 1}, 1e-6)
}

func TestVaryingIsInterpolatedForEachLayer(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"ramp.glsl": layer + `
			uniform Params { vec2 slope; int channel; };
			float height; // @varying
			void interpolate(Vertex v) { height = 5.0 + dot(slope, v.position.xy); }
			void surface(inout Surface s) { s.baseColor[channel] = height; }`,
		"ramps.toml": unlit + `layer = [
			{ name = 'across', shader = 'ramp', params = { slope = [2, 0], channel = 0 } },
			{ name = 'up',     shader = 'ramp', params = { slope = [0, 3], channel = 1 } },
		]`,
	})
	r.draw(r.wall("ramps.toml")).expectEverywhere(1e-4, func(x, y float64) mgl64.Vec3 {
		return mgl64.Vec3{5 + 2*x, 5 + 3*y, 1}
	})
}

func TestBuiltInsReachLayers(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"show.glsl": layer + `
			void displace(inout Vertex v) { v.position.y = 0.5 * v.position.y + 0.5 - float(v.instance); }
			void surface(inout Surface s) { s.baseColor = vec3(s.instance, s.frontFacing, s.time + s.normal.z); }`,
		"show.toml": unlit + "state = { cull = 'none' }\n[[layer]]\nshader = 'show'",
	})
	s := r.wall("show.toml")
	s.Frame.Time, s.Items[0].Copies = 7, 2
	front := r.draw(s)
	front.expectAt(0, 0.5, mgl64.Vec3{0, 1, 8}, 1e-5)
	front.expectAt(0, -0.5, mgl64.Vec3{1, 1, 8}, 1e-5)
	s.Items[0].Model = mgl32.HomogRotate3DY(math.Pi)
	r.draw(s).expectAt(0, 0.5, mgl64.Vec3{0, 0, 8}, 1e-5)
}

func TestShadowsFollowDisplacementAndCutOuts(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"shadow.glsl": "#version 450\n#include <sinter/lighting.glsl>\n" +
			"vec3 directLight(Surface s, Light light) { return vec3(light.shadow); }",
		"lift.glsl":   layer + "void displace(inout Vertex v) { v.position.y += 0.6; }",
		"hole.glsl":   layer + "void cutout(Surface s, inout bool cut) { cut = cut || s.uv.y < 0.5; }",
		"red.glsl":    layer + "void surface(inout Surface s) { s.baseColor = vec3(1, 0, 0); }",
		"ground.toml": "template = 'sinter/lit'\n[[layer]]\nshader = 'shadow'",
		"plain.toml":  unlit + "[[layer]]\nshader = 'red'",
		"lifted.toml": "extends = 'plain'\n[[layer]]\nshader = 'lift'",
		"holed.toml":  "extends = 'plain'\n[[layer]]\nshader = 'hole'",
	})
	// A card 0.6 high hangs 1 in front of the wall at x = -0.5, and the light comes
	// at 45 degrees from the left, so the shadow falls at x = 0.5.
	for material, span := range map[string][2]float64{"plain.toml": {-0.3, 0.3}, "lifted.toml": {0.3, 0.9}, "holed.toml": {-0.3, 0}} {
		s := r.wall("ground.toml")
		s.Items = append(s.Items, render.Item{
			Mesh: s.Items[0].Mesh, Material: r.instance(material),
			Model: mgl32.Translate3D(-0.5, 0, 1).Mul4(mgl32.Scale3D(0.3, 0.3, 1)),
		})
		s.SetLights(directional(mgl64.Vec3{-1, 0, 1}, 1))
		r.renderer.FitShadows(s, mgl32.Vec3{}, 1.5)
		p := r.draw(s)
		p.name = material
		for _, y := range []float64{-0.75, -0.45, -0.15, 0.15, 0.45, 0.75} {
			card, shadow := mgl64.Vec3{1, 1, 1}, mgl64.Vec3{1, 1, 1}
			if span[0] < y && y < span[1] {
				card, shadow = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{}
			}
			p.expectAt(-0.5, y, card, 1e-3)
			p.expectAt(0.5, y, shadow, 1e-3)
			p.expectAt(0, y, mgl64.Vec3{1, 1, 1}, 1e-3)
		}
	}
}

func onePixelPNG(t *testing.T, c color.NRGBA) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	picture.SetNRGBA(0, 0, c)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSRGBInAndOut(t *testing.T) {
	sources := files{
		"texel.png": onePixelPNG(t, color.NRGBA{R: 128, G: 64, B: 200, A: 255}),
		"tint.glsl": layer + `
			uniform Params { vec3 tint; // @default 1 @color
			};
			uniform sampler2D picture; // @color
			uniform sampler2D numbers;
			void surface(inout Surface s) { s.baseColor = tint * texture(picture, s.uv).rgb * texture(numbers, s.uv).rgb; }`,
		"base.toml":    unlit + "[[layer]]\nshader = 'tint'",
		"hex.toml":     "extends = 'base'\nparams = { tint.tint = '#8040c8' }",
		"picture.toml": "extends = 'base'\nparams = { tint.picture = 'texel.png' }",
		"numbers.toml": "extends = 'base'\nparams = { tint.numbers = 'texel.png' }",
		"linear.toml":  "extends = 'base'\nparams = { tint.tint = [0.5, 0.2, 0.002] }",
	}
	// From the formulas of IEC 61966-2-1.
	decoded := mgl64.Vec3{0.21586, 0.05127, 0.57758}
	cases := map[string]struct{ linear, encoded mgl64.Vec3 }{
		"hex.toml":     {decoded, mgl64.Vec3{128, 64, 200}},
		"picture.toml": {decoded, mgl64.Vec3{128, 64, 200}},
		"numbers.toml": {mgl64.Vec3{128, 64, 200}.Mul(1.0 / 255), mgl64.Vec3{187.8, 137.2, 229.1}},
		"linear.toml":  {mgl64.Vec3{0.5, 0.2, 0.002}, mgl64.Vec3{187.5, 123.6, 6.6}},
	}
	float, srgb, unorm := newRig(t, vulkan.RGBA32F, sources), newRig(t, vulkan.RGBA8SRGB, sources), newRig(t, vulkan.RGBA8, sources)
	for material, want := range cases {
		float.draw(float.wall(material)).expectAt(0, 0, want.linear, 2e-3)
		srgb.draw(srgb.wall(material)).expectAt(0, 0, want.encoded, 1)
		s := unorm.wall(material)
		s.Frame.EncodeSRGB = 1
		unorm.draw(s).expectAt(0, 0, want.encoded, 0.6)
	}
}
