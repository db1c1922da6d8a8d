package render_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const solidLayer = "[[layer]]\nshader = 'sinter/solid'\n"

func solidWith(template, state string) string {
	return template + "state = { " + state + " }\n" + solidLayer
}

func TestPremultipliedScalesDiffuseLightAndKeepsReflections(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "blend-defaults", nil))
	eye, sun, orange := mgl64.Vec3{0.3, -0.2, 1}, mgl64.Vec3{-0.3, 0.2, 1}, mgl64.Vec3{0.9, 0.4, 0.1}
	s := r.wall("premultiplied.toml")
	s.Frame.CameraPosition = single(eye)
	s.Background = [4]float32{0.2, 0.2, 0.2, 1}
	s.SetLights(directional(sun, 3))
	for _, metallic := range []float64{0, 0.4, 1} {
		for _, alpha := range []float64{0, 0.3, 1} {
			r.set(s, values{"solid.baseColor": single(orange), "solid.metallic": metallic, "solid.alpha": alpha})
			r.draw(s).named(fmt.Sprint(metallic, alpha)).expectEverywhere(2e-3, func(x, y float64) mgl64.Vec3 {
				n, v, l := mgl64.Vec3{0, 0, 1}, towards(eye, x, y).Normalize(), sun.Normalize()
				dielectric := gltf{orange.Mul(alpha), 0, 0.5, 0, 1}.reflected(n, v, l).Mul(1 - metallic)
				metal := gltf{orange, 1, 0.5, 0, 1}.reflected(n, v, l).Mul(metallic)
				return dielectric.Add(metal).Mul(3).Add(grey(0.2 * (1 - alpha)))
			})
		}
	}
}

func TestClearGlassAddsNoFogAndNoDiffuseLightOfALayersModel(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "blend-defaults", files{
		"fog.glsl": layer + "void finish(Surface s, inout vec3 color) { color = mix(color, vec3(0.8), 0.5); }",
		"m.toml":   "extends = 'premultiplied'\nlayer = [{ shader = 'sinter/toon', params = { highlight = 0 } }, { shader = 'fog.glsl' }]",
	}), even(1))
	s := r.ball("m.toml")
	s.Background = [4]float32{0.2, 0.2, 0.2, 1}
	r.draw(s).expectFlat(grey(0.2), 1e-4)
}

func TestEveryBlendModeFollowsAlpha(t *testing.T) {
	const source, behind = 0.5, 0.2
	modes := map[string]func(alpha float64) float64{
		"opaque":        func(float64) float64 { return source },
		"alpha":         func(a float64) float64 { return source*a + behind*(1-a) },
		"premultiplied": func(a float64) float64 { return source*a + behind*(1-a) },
		"additive":      func(a float64) float64 { return source*a + behind },
		"multiply":      func(a float64) float64 { return behind * (source*a + 1 - a) },
	}
	sources := files{"paint.glsl": layer + "void finish(Surface s, inout vec3 color) { color = vec3(0.5); }"}
	for mode := range modes {
		sources["lit_"+mode+".toml"] = solidWith(lit, "blend = '"+mode+"'") + "[[layer]]\nshader = 'paint.glsl'"
		sources["unlit_"+mode+".toml"] = solidWith(unlit, "blend = '"+mode+"'") + "[[layer]]\nshader = 'paint.glsl'"
	}
	r := newRig(t, vulkan.RGBA32F, sources)
	for mode, want := range modes {
		for _, template := range []string{"lit_", "unlit_"} {
			s := r.wall(template + mode + ".toml")
			s.Background = [4]float32{behind, behind, behind, 1}
			for _, alpha := range []float64{0, 0.25, 1} {
				r.set(s, values{"solid.alpha": alpha})
				r.draw(s).named(fmt.Sprint(alpha)).expectFlat(grey(want(alpha)), 1e-4)
			}
		}
	}
}

func TestOnlyMaterialsThatUseAlphaWriteIt(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "opaque-writes-alpha", files{
		"unlit.toml":    "extends = 'material'\n" + unlit,
		"cutout.toml":   "extends = 'material'\n[[layer]]\nshader = 'sinter/cutout'",
		"custom.toml":   "extends = 'material'\nstate = { blend = { src = 'one', dst = 'zero' } }",
		"coverage.toml": "extends = 'material'\nstate = { alpha_to_coverage = true }\nparams = { pbr.baseColorMap = 'white', pbr.alpha = 0.99 }",
	}))
	for name, want := range map[string]float32{"material": 1, "unlit": 1, "cutout": 1, "custom": 0.25, "coverage": 0.99} {
		if got := r.draw(r.wall(name + ".toml")).values[4*(side*side/2)+3]; mgl32.Abs(got-want) > 0.005 {
			t.Errorf("%s: the target's alpha is %g, want %g", name, got, want)
		}
	}
}

func TestBlendedSurfacesDoNotHideWhatIsDrawnBehindThem(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "blend-defaults", files{
		"asks.toml": "extends = 'cage'\nstate = { depth_write = true }",
	}), even(1))
	want := r.draw(r.ball("cage_right.toml"))
	r.draw(r.ball("cage.toml")).expectEverywhere(0, want.at)
	if asked := r.draw(r.ball("asks.toml")); asked.mean(0.7) > want.mean(0.7)-0.01 {
		t.Error("with depth_write = true the cage's far side still shows")
	}
}

func TestShadowsFollowAlpha(t *testing.T) {
	sources := withFault(t, "blend-defaults", files{
		"ground.toml":  lit + solidLayer,
		"half.png":     onePixelPNG(t, color.NRGBA{A: 128}),
		"texture.toml": "extends = 'cage'\nparams = { pbr.baseColorMap = 'half.png' }",
		"fade.glsl":    layer + "float fade; // @varying\nvoid interpolate(Vertex v) { fade = 0.25; }\nvoid surface(inout Surface s) { s.alpha = fade; }",
		"varying.toml": "extends = 'ghost'\n[[layer]]\nshader = 'fade.glsl'",
		"opaque.toml":  "extends = 'ghost'\nstate = { blend = 'opaque' }",
	})
	shadows := map[string]float64{"ghost": 0, "premultiplied": 0, "texture": 0.5, "varying": 0.25, "opaque": 1}
	for i, state := range []string{"blend = 'alpha'", "blend = 'additive'", "blend = 'multiply'", "alpha_to_coverage = true"} {
		for _, alpha := range []float64{0.75, 1} {
			name := fmt.Sprintf("unlit_%d_%.0f", i, 100*alpha)
			sources[name+".toml"] = solidWith(unlit, state) + fmt.Sprintf("params = { alpha = %g }", alpha)
			shadows[name] = alpha
		}
	}
	r := newRig(t, vulkan.RGBA32F, sources)
	s := r.wall("ground.toml")
	s.SetLights(directional(mgl64.Vec3{1, 0, 1}, 3))
	r.renderer.FitShadows(s, mgl32.Vec3{}, 3)
	open := r.draw(s).mean(0.6)
	for name, want := range shadows {
		// The caster is out of the camera's sight.
		s.Items = append(s.Items[:1], render.Item{Mesh: mesh.Quad(1), Material: r.instance(name + ".toml"), Model: mgl32.Translate3D(2.1, 0, 2.1)})
		tolerance := 0.04
		if want == 0 || want == 1 {
			tolerance = 1e-4
		}
		if got := 1 - r.draw(s).mean(0.6)/open; math.Abs(got-want) > tolerance {
			t.Errorf("%s stops %.3f of the light, want %g", name, got, want)
		}
	}
}

func TestPrepassHoldsOnlyWhatHidesTheScene(t *testing.T) {
	// The depth pass's modules, drawn from the camera, keep out a wall that comes after them.
	const prepass = `hooks = ['displace', 'interpolate', 'cutout', 'surface', 'finish']
		libraries = ['sinter/color']
		pass = [{ name = 'forward', vertex = 'sinter/depth.vert', fragment = 'sinter/depth.frag', overrides = [], state = { color_write = '' } },
			{ name = 'colour', vertex = 'sinter/forward.vert', fragment = 'sinter/unlit.frag', state = { depth_compare = 'never' } }]`
	r := newRig(t, vulkan.RGBA32F, files{
		"prepass.toml": prepass, "wall.toml": unlit + solidLayer,
		"alpha.toml":    solidWith("template = 'prepass'\n", "blend = 'alpha'"),
		"additive.toml": solidWith("template = 'prepass'\n", "blend = 'additive'"),
	})
	for _, c := range []struct {
		name        string
		alpha, wall float64
	}{{"alpha", 0.9, 1}, {"alpha", 1, 0}, {"additive", 1, 1}} {
		s := r.wall(c.name + ".toml")
		s.Items = append(s.Items, render.Item{Mesh: mesh.Quad(1), Material: r.instance("wall.toml"), Model: mgl32.Translate3D(0, 0, -0.5)})
		r.set(s, values{"solid.alpha": c.alpha})
		r.draw(s).named(fmt.Sprint(c.alpha)).expectFlat(grey(c.wall), 0)
	}
}

func TestLightStaysWithinAHalfFloat(t *testing.T) {
	sources := files{"sun.glsl": layer + "void surface(inout Surface s) { s.baseColor = vec3(1e9); }", "unlit.toml": unlit + "[[layer]]\nshader = 'sun.glsl'"}
	modes := []string{"opaque", "alpha", "premultiplied", "additive", "multiply"}
	for _, mode := range modes {
		sources[mode+".toml"] = solidWith(lit, "blend = '"+mode+"'") + "params = { roughness = 0, metallic = 1, alpha = 0.1 }"
	}
	// Drivers differ in whether a half float overflows or saturates, so read whole floats.
	r := newRig(t, vulkan.RGBA32F, sources)
	for _, name := range append(modes, "unlit") {
		s := r.wall("opaque.toml")
		s.Items = append(s.Items, r.wall(name+".toml").Items...)
		s.SetLights(directional(mgl64.Vec3{0, 0, 1}, 1e5))
		if got := r.draw(s).at(0, 0).X(); !(got > 3e4 && got <= 65504) {
			t.Errorf("%s over an opaque highlight gives %g", name, got)
		}
		s.Frame.ToneMap, s.Frame.Exposure = scene.ToneMapNeutral, 120
		r.draw(s).named(name).expectFinite()
	}
}
