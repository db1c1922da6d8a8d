package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/vulkan"
)

func TestMovedUVsMoveTheHoles(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "cutout-ignores-uv-layer", nil))
	p := r.draw(r.wall("m.toml"))
	orange := p.at(-0.9, 0)
	if orange.X() < 0.5 {
		t.Fatalf("the opaque frame is %v", orange)
	}
	p.expectFlat(orange, 1e-3)
}

const showUV = layer + "void surface(inout Surface s) { s.baseColor = vec3(s.uv, 0); }"

func TestFlipbookPlaysItsFramesInOrder(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"uv.glsl": showUV,
		"m.toml":  unlit + "layer = [{ shader = 'uv.glsl' }, { shader = 'sinter/flipbook', params = { columns = 3, rows = 2, frames = 5, rate = 2 } }]",
	})
	for seconds, cell := range map[float32][2]float64{0: {0, 0}, 1.2: {2, 0}, 1.5: {0, 1}, 2.5: {0, 0}, -0.2: {1, 1}} {
		drawAt(r, "m.toml", seconds).expectEverywhere(1e-4, func(x, y float64) mgl64.Vec3 {
			return mgl64.Vec3{(cell[0] + (1+x)/2) / 3, (cell[1] + (1-y)/2) / 2, 0}
		})
	}
}

func TestParallaxFindsWhereTheRayMeetsASlope(t *testing.T) {
	ramp := image.NewGray(image.Rect(0, 0, 256, 1)) // as high as u
	for x := range 256 {
		ramp.SetGray(x, 0, color.Gray{Y: uint8(x)})
	}
	var file bytes.Buffer
	err := png.Encode(&file, ramp)
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, vulkan.RGBA32F, files{
		"uv.glsl": showUV, "ramp.png": file.String(),
		"m.toml": unlit + "layer = [{ shader = 'sinter/parallax', params = { heightMap = 'ramp.png', depth = 0.2 } }, { shader = 'uv.glsl' }]",
	})
	s := r.wall("m.toml")
	s.Frame.CameraPosition = [3]float32{1000, 500, 1000}
	// The eye is to the right and above, so the ray runs towards less u and greater v.
	// At a share d of the depth, 1 - d = u - 0.2 d.
	const sunk = 0.5 / (1 - 0.2)
	r.draw(s).expectAt(0, 0, mgl64.Vec3{0.5 - 0.2*sunk, 0.5 + 0.1*sunk, 0}, 2e-3)
}

func TestSheenAndToonStack(t *testing.T) {
	const toon = lit + "[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0.2, 0.2, 0.2] }\n[[layer]]\nshader = 'sinter/toon'\nparams = { outline = 0 }\n"
	r := newRig(t, vulkan.RGBA32F, files{
		"toon.toml": toon, "both.toml": toon + "[[layer]]\nshader = 'sinter/sheen'\n[[layer]]\nshader = 'half.glsl'",
		"half.glsl": "#include <sinter/lighting.glsl>\nvoid adjustLight(Surface s, Light light, inout vec3 color) { color *= 0.5; }",
	})
	eye, sun := mgl64.Vec3{0.3, -0.2, 0.8}, mgl64.Vec3{-1, 0.5, 1}.Normalize()
	draw := func(file string) picture {
		s := r.wall(file)
		s.Frame.CameraPosition = single(eye)
		s.SetLights(directional(sun, 1))
		return r.draw(s)
	}
	plain := draw("toon.toml")
	draw("both.toml").expectEverywhere(3e-3, func(x, y float64) mgl64.Vec3 {
		v := towards(eye, x, y).Normalize()
		kept := 1 - math.Max(sheenAlbedo(0.5, v.Z()), sheenAlbedo(0.5, sun.Z()))
		return plain.at(x, y).Mul(kept).Add(grey(sheenBRDF(0.5, v, sun) * sun.Z())).Mul(0.5)
	})
}

// testdata/v1 holds files of sinter/lit as version 1 had them.
func TestTemplatesFromVersion1DrawAsTheBuiltInOneDoes(t *testing.T) {
	old := func(name string) string {
		data, err := os.ReadFile("testdata/v1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	template := func(forward, depth string) string {
		return `hooks = ['displace', 'interpolate', 'cutout', 'surface', 'directLight', 'ambientLight', 'finish']
			libraries = ['sinter/brdf', 'sinter/environment', 'sinter/color']
			pass = [{ name = 'forward', vertex = 'sinter/forward.vert', fragment = '` + forward + `' },
				{ name = 'depth', vertex = 'sinter/depth.vert', fragment = '` + depth + `', overrides = ['cull'] }]`
	}
	const layers = `layer = [{ shader = 'sinter/solid', params = { baseColor = [0.2, 0.4, 0.6], metallic = 0.5 } }, { shader = 'sinter/clearcoat' },
		{ shader = 'sinter/rust' }, { shader = 'sinter/snow' }]`
	draw := func(t *testing.T, sources files) picture {
		sources["m.toml"] = "template = 'engine'\n" + layers
		r := newRig(t, vulkan.RGBA32F, sources, even(0.3))
		return r.draw(r.ball("m.toml"))
	}
	want := draw(t, files{"engine.toml": "extends = 'sinter/lit'"})
	for name, sources := range map[string]files{
		"the built-in main modules": {"engine.toml": template("sinter/lit.frag", "sinter/depth.frag")},
		"copied main modules":       {"engine.toml": template("lit.frag", "depth.frag"), "lit.frag": old("lit.frag"), "depth.frag": old("depth.frag")},
		"a copied fragment.glsl": {
			"engine.toml": template("lit.frag", "sinter/depth.frag"), "fragment.glsl": old("fragment.glsl"),
			"lit.frag": strings.Replace(old("lit.frag"), "<sinter/fragment.glsl>", `"fragment.glsl"`, 1),
		},
		"a compiled main module":  {"engine.toml": template("lit.frag.spv", "sinter/depth.frag"), "lit.frag.spv": old("lit.frag.spv")},
		"a replaced surface.glsl": {"engine.toml": "extends = 'sinter/lit'", "sinter/surface.glsl": old("surface.glsl")},
	} {
		t.Run(name, func(t *testing.T) {
			got := draw(t, sources)
			got.expectEverywhere(2e-3, want.at)
		})
	}
}
