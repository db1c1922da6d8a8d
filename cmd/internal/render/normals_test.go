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

func TestDegenerateDirectionsDrawAsSoundOnesDo(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "zero-vertex-normal", files{
		"steel.toml": steel, "stylised.toml": stylised, "weathered.toml": weathered + "\nparams = { wind.strength = 0 }",
	}), even(0.3))
	quad := mesh.Quad(1)
	tip := edited(quad, func(*scene.Vertex) {})
	tip.Vertices[0].Normal = [3]float32{}
	cases := map[string]render.Item{
		"one zero normal":        {Mesh: tip, Model: mgl32.Ident4()},
		"no normals":             {Mesh: edited(quad, func(v *scene.Vertex) { v.Normal = [3]float32{} }), Model: mgl32.Ident4()},
		"parallel tangents":      {Mesh: edited(quad, func(v *scene.Vertex) { v.Tangent = [4]float32{0, 0, 1, 1} }), Model: mgl32.Ident4()},
		"only positions":         {Mesh: edited(quad, func(v *scene.Vertex) { *v = scene.Vertex{Position: v.Position} }), Model: mgl32.Ident4()},
		"zero scale":             {Mesh: quad, Model: mgl32.Scale3D(1, 1, 0)},
		"normals scaled to zero": {Mesh: edited(quad, func(v *scene.Vertex) { v.Normal = [3]float32{1, 0, 0} }), Model: mgl32.Scale3D(1, 1, 0)},
	}
	for _, file := range []string{"plain.toml", "weathered.toml", "stylised.toml"} {
		s := r.wall(file)
		s.SetLights(directional(mgl64.Vec3{-1, 1, 1}, 2))
		if file == "stylised.toml" {
			r.set(s, values{"water.amplitude": 0})
		}
		want := r.draw(s)
		for name, item := range cases {
			s.Items[0].Mesh, s.Items[0].Model = item.Mesh, item.Model
			r.draw(s).named(name).expectEverywhere(2e-3, want.at)
		}
	}
}

func TestLayersMayLeaveNoNormal(t *testing.T) {
	sources := files{
		"steel.toml": steel,
		"zero.glsl": layer + `void displace(inout Vertex v) { v.normal = normalize(v.normal * v.time); }
			void surface(inout Surface s) { s.normal = vec3(0); s.clearcoatNormal = vec3(0); }`,
		"show.glsl": show("", "s.normal + s.clearcoatNormal"),
		"zero.toml": "extends = 'steel'\n[[layer]]\nshader = 'zero.glsl'",
	}
	above := []string{"clearcoat", "rust", "snow", "wetness", "water", "triplanar", "wind"}
	for _, name := range above {
		sources[name+".toml"] = "extends = 'zero'\n" + unlit + "layer = [{ shader = 'sinter/" + name + "' }, { shader = 'show.glsl' }, { shader = 'mark.glsl' }]"
	}
	sources["mark.glsl"] = layer + "void finish(Surface s, inout vec3 color) { color = vec3(any(isnan(color)) ? 1 : 0.5); }"
	r := newRig(t, vulkan.RGBA32F, sources, even(0.3))
	sun := directional(mgl64.Vec3{-1, 1, 1}, 2)
	sound, zero := r.wall("steel.toml"), r.wall("zero.toml")
	sound.SetLights(sun)
	zero.SetLights(sun)
	r.draw(zero).expectEverywhere(1e-4, r.draw(sound).at)
	for _, name := range above {
		s := r.wall(name + ".toml")
		s.Items[0].Model = mgl32.Scale3D(2, 2, 2)
		r.draw(s).expectFlat(grey(0.5), 0)
	}
}

func TestViewIsADirectionAtTheCameraItself(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"pin.glsl":    show("", "s.view"),
		"m.toml":      "template = 'pinned'\n[[layer]]\nshader = 'pin.glsl'",
		"pinned.vert": "#version 450\n#include <sinter/mesh.glsl>\nvoid main() { meshVertex(); worldPosition = vec3(0); }",
		"pinned.toml": `hooks = ['displace', 'cutout', 'surface', 'finish']
			libraries = ['sinter/color']
			pass = [{ name = 'forward', vertex = 'pinned.vert', fragment = 'sinter/unlit.frag' }]`,
	})
	s := r.wall("m.toml")
	s.Frame.CameraPosition = [3]float32{}
	r.draw(s).expectFlat(mgl64.Vec3{0, 0, 1}, 1e-5)
}

// leaning is the normal that leaningPNG holds.
var leaning = mgl64.Vec3{168 - 128, 198 - 128, 226 - 128}.Normalize()

func leaningFiles(t *testing.T) files {
	return withFault(t, "negative-uv-scale-normal", files{
		"leaning.png":  onePixelPNG(t, color.NRGBA{R: 168, G: 198, B: 226, A: 255}),
		"leaning.toml": "extends = 'flipped'\nstate = { cull = 'none' }\nparams = { pbr.normalMap = 'leaning.png', pbr.uvScale = [1, 1] }",
	})
}

// asColor is what show_normal.glsl draws.
func asColor(normal mgl64.Vec3) mgl64.Vec3 { return normal.Mul(0.5).Add(grey(0.5)) }

func TestNormalMapTakesTheSignsOfItsScale(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, leaningFiles(t))
	r.draw(r.wall("flipped.toml")).expectAt(0, 0, asColor(mgl64.Vec3{-0.6, 0, 0.8}), 0.01)
	s := r.wall("leaning.toml")
	for _, scale := range []mgl32.Vec2{{2, -3}, {-1, -1}, {0, 0}} {
		r.set(s, values{"pbr.uvScale": scale})
		want := mgl64.Vec3{math.Copysign(leaning[0], float64(scale[0])), math.Copysign(leaning[1], float64(scale[1])), leaning[2]}
		r.draw(s).named(fmt.Sprint(scale)).expectFlat(asColor(want), 1e-3)
	}
}

func TestMeshWithoutTangentsMatchesOneWith(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, leaningFiles(t))
	mappings := map[string]func(*scene.Vertex){
		"plain": func(*scene.Vertex) {},
		"mirrored u": func(v *scene.Vertex) {
			v.UV[0] = -v.UV[0]
			v.Tangent = mgl32.Vec4(v.Tangent).Mul(-1)
		},
		"mirrored v": func(v *scene.Vertex) {
			v.UV[1] = -v.UV[1]
			v.Tangent[3] = -1
		},
		"tiny": func(v *scene.Vertex) { v.UV = mgl32.Vec2(v.UV).Mul(1e-4) },
	}
	models := map[string]mgl32.Mat4{
		"turned":   mgl32.HomogRotate3DZ(1),
		"behind":   mgl32.HomogRotate3DY(3),
		"mirrored": mgl32.Scale3D(-1, 1, 1),
	}
	s := r.wall("leaning.toml")
	for shapeName, shape := range map[string]*mesh.Mesh{"quad": mesh.Quad(1), "sphere": mesh.Sphere()} {
		for mappingName, mapping := range mappings {
			with := edited(shape, mapping)
			without := edited(with, func(v *scene.Vertex) { v.Tangent = [4]float32{} })
			for modelName, model := range models {
				s.Items[0].Mesh, s.Items[0].Model = with, model.Mul4(mgl32.Scale3D(1.8, 1.8, 1.8))
				want := r.draw(s)
				s.Items[0].Mesh = without
				r.draw(s).named(fmt.Sprint(shapeName, ", ", mappingName, ", ", modelName)).expectEverywhere(0.03, want.at)
			}
		}
	}
}
