package render_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

const (
	steel = lit + "libraries = ['sinter/noise']\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [0.2, 0.4, 0.6], metallic = 0.5, roughness = 0.4 }\n"
	// weathered has every layer that can be turned down to nothing.
	weathered = `extends = 'steel'
		layer = [{ shader = 'sinter/clearcoat' }, { shader = 'sinter/rust' }, { shader = 'sinter/wetness' }, { shader = 'sinter/snow' },
			{ shader = 'sinter/dissolve' }, { shader = 'sinter/wind' }, { shader = 'sinter/rim' }]`
	stylised = `extends = 'steel'
		layer = [{ shader = 'sinter/pbr' }, { shader = 'sinter/water' }, { shader = 'sinter/triplanar' }, { shader = 'sinter/cutout' }, { shader = 'sinter/toon' }]`
)

func (r *rig) ball(material string) *render.Scene {
	r.t.Helper()
	s := r.wall(material)
	s.Items[0].Mesh = mesh.Sphere()
	s.SetLights(directional(mgl64.Vec3{-1, 1, 1}, 2))
	return s
}

func TestEffectsRunFromNothingToEverything(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"steel.toml": steel, "weathered.toml": weathered}, even(0.3))
	bare := r.draw(r.ball("steel.toml"))
	strengths := []string{"clearcoat.amount", "rust.amount", "wetness.amount", "snow.amount", "dissolve.amount", "wind.strength", "rim.strength"}
	s := r.ball("weathered.toml")
	for _, name := range strengths {
		r.set(s, values{name: 0})
	}
	r.draw(s).expectEverywhere(1e-3, bare.at)

	for _, name := range strengths {
		r.set(s, values{name: 1})
		p := r.draw(s)
		if p.at(-0.3, 0.8).Sub(bare.at(-0.3, 0.8)).Len() < 1e-3 {
			t.Errorf("%s changes nothing", name)
		}
		if name == "dissolve.amount" {
			p.expectEverywhere(0, func(_, _ float64) mgl64.Vec3 { return mgl64.Vec3{} })
		}
		r.set(s, values{name: 0})
	}

	// Deep snow hides what is under it, and none lies on the underside.
	r.set(s, values{"snow.amount": 1})
	clean := r.draw(s)
	clean.expectAt(0, -0.95, bare.at(0, -0.95), 0.25)
	r.set(s, values{"rust.amount": 1, "clearcoat.amount": 1, "solid.baseColor": mgl32.Vec3{1, 0, 0}})
	r.draw(s).expectAt(0, 0.7, clean.at(0, 0.7), 1e-3)
}

func TestNoValueInRangeSpoilsThePicture(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"steel.toml": steel, "weathered.toml": weathered, "stylised.toml": stylised}, even(0.3))
	spoilt := func(v float32) bool { return !(v >= 0 && v < math.MaxFloat32) }
	for _, file := range []string{"weathered.toml", "stylised.toml"} {
		s := r.ball(file)
		loaded := s.Items[0].Material.Material()
		redefine := func(constants values) {
			err := loaded.Redefine(t.Context(), material.Definition{Name: file, Extends: file, Params: constants})
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, param := range loaded.Linked().Params.List {
			extremes := []any{param.Min, param.Max}
			if !param.HasRange {
				if extremes = nil; fmt.Sprint(param.Type) == "vec3" {
					extremes = []any{mgl32.Vec3{}, mgl32.Vec3{0, 1, 0}}
				}
			}
			for _, value := range extremes {
				if param.Kind == material.ConstantParam {
					redefine(values{param.Name: value})
				} else {
					r.set(s, values{param.Name: value})
				}
				if slices.ContainsFunc(r.draw(s).values, spoilt) {
					t.Errorf("%s = %v gives light that is negative or not a number", param.Name, value)
				}
			}
			if param.Kind == material.ConstantParam {
				redefine(nil)
			} else if err := s.Items[0].Material.Reset(param.Name); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// show returns a layer that gives an expression, of uv and a ramp of colours c, as its colour.
func show(prototypes, expression string) string {
	return layer + prototypes + "\nvoid surface(inout Surface s) { vec3 c = vec3(s.uv, 0.3); s.baseColor = " + expression + "; }"
}

func TestLibraries(t *testing.T) {
	sources := files{
		"round_trip.glsl": show("vec3 hsvToRGB(vec3 c); vec3 rgbToHSV(vec3 c); vec3 srgbToLinear(vec3 c); vec3 linearToSRGB(vec3 c);",
			"hsvToRGB(rgbToHSV(srgbToLinear(linearToSRGB(c))))"),
		"hue.glsl":   show("vec3 rotateHue(vec3 c, float turns); vec3 blackbody(float k);", "rotateHue(c, 1.0 / 3.0) * blackbody(6500.0)"),
		"noise.glsl": show("float fbm(vec3 p); float gradientNoise(vec3 p); vec3 voronoi(vec3 p);", "vec3(fbm(c * 40 - 20), gradientNoise(c * 40 - 20), voronoi(c * 40 - 20).x)"),
	}
	for _, name := range []string{"round_trip", "hue", "noise"} {
		sources[name+".toml"] = unlit + "libraries = ['sinter/noise']\n[[layer]]\nname = 'shown'\nshader = '" + name + ".glsl'"
	}
	r := newRig(t, vulkan.RGBA32F, sources)
	r.draw(r.wall("round_trip.toml")).expectEverywhere(1e-3, func(x, y float64) mgl64.Vec3 { return mgl64.Vec3{(1 + x) / 2, (1 - y) / 2, 0.3} })
	r.draw(r.wall("hue.toml")).expectEverywhere(1e-3, func(x, y float64) mgl64.Vec3 { return mgl64.Vec3{0.3, (1 + x) / 2, (1 - y) / 2} })

	noise := r.draw(r.wall("noise.toml")).values
	for channel, want := range []struct{ least, mean, most float32 }{{0, 0.5, 1}, {-1, 0, 1}, {0, 0.52, 1.74}} {
		var samples []float32
		var mean float32
		for i := channel; i < len(noise); i += 4 {
			samples, mean = append(samples, noise[i]), mean+noise[i]/(side*side)
		}
		least, most := slices.Min(samples), slices.Max(samples)
		if least < want.least || most > want.most || most-least < 0.5 || mgl32.Abs(mean-want.mean) > 0.03 {
			t.Errorf("noise %d runs from %g to %g around %g; want within %v", channel, least, most, mean, want)
		}
	}
}
