package render_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/vulkan"
)

// withBackdrop adds backdrop.toml, which gives off 1 + x/2 of light in each channel.
func withBackdrop(sources files) files {
	sources["ramp.glsl"] = layer + "void surface(inout Surface s) { s.baseColor = vec3(0); s.specular = 0.0; s.emissive = vec3(1.0 + 0.5 * s.position.x); }"
	sources["backdrop.toml"] = lit + "[[layer]]\nshader = 'ramp.glsl'"
	return sources
}

// beforeBackdrop is [rig.wall] with the backdrop half a unit behind it.
func (r *rig) beforeBackdrop(material string) *render.Scene {
	r.t.Helper()
	s := r.wall(material)
	s.Items = append(s.Items, render.Item{Mesh: mesh.Quad(1), Material: r.instance("backdrop.toml"), Model: mgl32.Translate3D(0, 0, -0.5).Mul4(mgl32.Scale3D(9, 9, 9))})
	return s
}

func TestGlassBendsTheSceneBySnellsLaw(t *testing.T) {
	sources := withBackdrop(setting("s.roughness = 0.0; s.specular = 0.0; s.normal = vec3(0.6, 0, 0.8);"))
	sources["m.toml"] += `[[layer]]
		shader = 'sinter/glass'
		params = { ior = 1.6, thickness = 2, dispersion = 15, attenuationColor = [1, 0.5, 1], attenuationDistance = 4 }`
	r := newRig(t, vulkan.RGBA32F, sources)
	s := r.beforeBackdrop("m.toml")
	s.Frame.Exposure = 1 // which must count once
	r.draw(s).expectAt(0, 0, perChannel(func(i int) float64 {
		const abbe = 20.0 / 15
		ior := 1.6 + float64(i-1)*(1.6-1)/(2*abbe)
		bent := math.Asin(0.6) - math.Asin(0.6/ior)
		return 2 * (1 - 0.5*2*math.Sin(bent)) * math.Pow(mgl64.Vec3{1, 0.5, 1}[i], 2.0/4)
	}), 3e-3)
}

func TestDistanceToTheSceneInAnyProjection(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withBackdrop(files{
		"gap.glsl": "#include <sinter/scene.glsl>\nvoid surface(inout Surface s) { s.baseColor = vec3(sceneDistance(s.position), scenePosition(s.position).z + 1.0, 0); }",
		"m.toml":   unlit + "state = { blend = 'alpha', depth_test = false }\n[[layer]]\nshader = 'gap.glsl'",
	}))
	// Each perspective has its eye at z = 1, and sees the wall from -1 to 1.
	perspective := func(scale, offset float32) mgl32.Mat4 {
		return mgl32.Mat4{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -scale, -1, 0, 0, scale + offset, 1}
	}
	parallel := func(scale, offset float32) mgl32.Mat4 {
		return mgl32.Mat4{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -scale, 0, 0, 0, scale + offset, 1}
	}
	for name, projection := range map[string]mgl32.Mat4{
		"perspective": perspective(1.1, -0.55), "reversed": perspective(-0.1, 0.55), "reversed and endless": perspective(0, 0.5),
		"parallel": parallel(0.25, 0), "parallel and reversed": parallel(-0.25, 1),
	} {
		s := r.beforeBackdrop("m.toml")
		s.Frame.ViewProjection, s.Frame.CameraPosition = projection, [3]float32{0, 0, 1}
		r.draw(s).named(name).expectEverywhere(2e-3, func(x, y float64) mgl64.Vec3 {
			if projection[11] == 0 {
				return mgl64.Vec3{0.5, 0.5, 0}
			}
			return mgl64.Vec3{0.5 * mgl64.Vec3{x, y, 1}.Len(), 0.5, 0}
		})
	}
}

func TestShoreFadesWhereTheSceneIsNear(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withBackdrop(files{
		"m.toml": unlit + "state = { blend = 'alpha' }\nlayer = [{ shader = 'sinter/solid', params = { baseColor = [0, 0, 0] } }, { shader = 'sinter/shore' }]",
	}))
	s := r.beforeBackdrop("m.toml")
	for fade, alpha := range map[float64]float64{0: 1, 0.5: 1, 1: 0.5, 1000: 0} {
		r.set(s, values{"shore.fade": fade})
		r.draw(s).expectAt(0, 0, grey(1-alpha), 2e-3)
	}
}

// The renderer sets the scene's textures by name, so renaming them leaves them unset.
func TestAHostNeedNotSupplyTheScene(t *testing.T) {
	const unset = "#define sceneColor unsetColor\n#define sceneDepth unsetDepth\n"
	compass := func(d [3]float32) [3]float32 { return [3]float32{1 + d[0], 1 + d[1], 1 + d[2]} }
	sources := setting("s.roughness = 0.0; s.specular = 0.0;")
	sources["glass.glsl"] = unset + "#include <sinter/glass.glsl>"
	sources["shore.glsl"] = unset + "#include <sinter/shore.glsl>"
	sources["m.toml"] = "state = { blend = 'alpha' }\nlibraries = ['sinter/noise']\n" + sources["m.toml"] + "[[layer]]\nshader = 'glass.glsl'\n[[layer]]\nshader = 'shore.glsl'"
	r := newRig(t, vulkan.RGBA32F, sources, compass)
	r.draw(r.wall("m.toml")).expectFlat(mgl64.Vec3{1, 1, 0}, 0.02)
}
