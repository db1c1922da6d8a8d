package render_test

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/vulkan"
)

func TestPBRTakesAnyPackingOfItsMaps(t *testing.T) {
	const probe = "\n[[layer]]\nshader = 'probe'\n"
	const packed = "params.metallicRoughnessMap = 'a.png'\nparams.occlusionMap = 'a.png'\n"
	cases := map[string]struct {
		settings string
		want     mgl64.Vec3 // roughness, metallic and occlusion
		samplers int
	}{
		"bare":     {"", mgl64.Vec3{0.5, 0, 1}, 5},
		"gltf":     {packed, mgl64.Vec3{0.4, 0.6, 0.2}, 5},
		"rough":    {"params.roughnessMap = 'a.png'", mgl64.Vec3{0.2, 0, 1}, 6},
		"separate": {"params = { roughnessMap.file = 'a.png', metallicMap = 'b.png', metallic = 0.5 }", mgl64.Vec3{0.2, 0.4, 1}, 6},
		"mixed":    {packed + "params.metallicMap = 'b.png'", mgl64.Vec3{0.4, 0.8, 0.2}, 6},
		"repacked": {packed + "constants = { metallicChannel = 0, occlusionChannel = 1, roughnessChannel = 3, smoothness = true }", mgl64.Vec3{0.2, 0.2, 0.4}, 5},
		"ready":    {"params.metallicMap = 'white'", mgl64.Vec3{0.5, 0, 1}, 6},
	}
	sources := files{
		"a.png": onePixelPNG(t, color.NRGBA{51, 102, 153, 204}), "b.png": onePixelPNG(t, color.NRGBA{204, 0, 0, 255}),
		"probe.glsl": layer + "void surface(inout Surface s) { s.baseColor = vec3(s.roughness, s.metallic, s.occlusion); s.occlusion = 1.0; }",
	}
	for name, c := range cases {
		sources[name+".toml"] = unlit + pbrLayer + c.settings + probe
	}
	r := newRig(t, vulkan.RGBA32F, sources)
	for name, c := range cases {
		s := r.wall(name + ".toml")
		r.draw(s).expectAt(0, 0, c.want, 0.005)
		if got := len(s.Items[0].Material.Material().Linked().Textures); got != c.samplers {
			t.Errorf("%s has %d textures, want %d", name, got, c.samplers)
		}
	}
	ready := r.wall("ready.toml")
	r.set(ready, values{"pbr.metallicMap": "b.png"})
	r.draw(ready).expectAt(0, 0, mgl64.Vec3{0.5, 0.8, 1}, 0.005)
}

func TestADirectXNormalMapDrawsAsItsOpenGLTwin(t *testing.T) {
	const probe = "\n[[layer]]\nshader = 'probe'\n"
	r := newRig(t, vulkan.RGBA32F, files{
		"gl.png": onePixelPNG(t, color.NRGBA{160, 128 + 64, 232, 255}), "dx.png": onePixelPNG(t, color.NRGBA{160, 128 - 64, 232, 255}),
		"probe.glsl": layer + "void surface(inout Surface s) { s.baseColor = 0.5 + 0.5 * s.normal; }",
		"gl.toml":    unlit + pbrLayer + "params.normalMap = 'gl.png'" + probe,
		"dx.toml":    unlit + pbrLayer + "params.normalMap = 'dx.png'\nconstants.directXNormals = true" + probe,
	})
	want := r.draw(r.wall("gl.toml")).at(0, 0)
	if want[1] < 0.7 {
		t.Errorf("green does not point up: %v", want)
	}
	r.draw(r.wall("dx.toml")).expectAt(0, 0, want, 0.002)
}
