package render_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

const (
	lit    = "template = 'sinter/lit'\n"
	coated = lit + "[[layer]]\nshader = 'sinter/solid'\n[[layer]]\nshader = 'sinter/clearcoat'"
)

// gltf is a material of appendix B of the glTF 2.0 specification, under a coat
// of KHR_materials_clearcoat. Its methods follow the formulas there term by term.
type gltf struct {
	base                mgl64.Vec3
	metallic, roughness float64
	coat, coatRoughness float64
}

func specularBRDF(alpha float64, n, v, l mgl64.Vec3) float64 {
	nl, nv, nh, a2 := n.Dot(l), n.Dot(v), n.Dot(l.Add(v).Normalize()), alpha*alpha
	spread := nh*nh*(a2-1) + 1
	distribution := a2 / (math.Pi * spread * spread)
	lambda := func(cos float64) float64 { return (math.Sqrt(1+a2*(1-cos*cos)/(cos*cos)) - 1) / 2 }
	return distribution / (1 + lambda(nl) + lambda(nv)) / (4 * nl * nv)
}

func schlick(f0, cos float64) float64 { return f0 + (1-f0)*math.Pow(1-math.Abs(cos), 5) }

// reflected is the BRDF times the cosine.
func (m gltf) reflected(n, v, l mgl64.Vec3) (out mgl64.Vec3) {
	if n.Dot(l) <= 0 {
		return out
	}
	vh := v.Dot(l.Add(v).Normalize())
	specular := specularBRDF(m.roughness*m.roughness, n, v, l)
	coat, coatShare := specularBRDF(m.coatRoughness*m.coatRoughness, n, v, l), m.coat*schlick(0.04, n.Dot(v))
	for i, base := range m.base {
		dielectric := (1-schlick(0.04, vh))*base/math.Pi + schlick(0.04, vh)*specular
		material := (1-m.metallic)*dielectric + m.metallic*schlick(base, vh)*specular
		out[i] = ((1-coatShare)*material + coatShare*coat) * n.Dot(l)
	}
	return out
}

func (m gltf) values() values {
	return values{
		"solid.baseColor": single(m.base), "solid.metallic": m.metallic, "solid.roughness": m.roughness,
		"clearcoat.amount": m.coat, "clearcoat.roughness": m.coatRoughness,
	}
}

func towards(from mgl64.Vec3, x, y float64) mgl64.Vec3 { return from.Sub(mgl64.Vec3{x, y, 0}) }

func TestDirectLightMatchesGLTF(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": coated})
	// The eye is near, so one picture holds many angles, and both highlights.
	eye, sun, bulb := mgl64.Vec3{0.3, -0.2, 0.5}, mgl64.Vec3{-1, 0.5, 1}, mgl64.Vec3{0.8, 0.6, 0.4}
	const reach = 2
	s := r.wall("m.toml")
	s.Frame.CameraPosition = single(eye)
	s.SetLights(directional(sun, 3), directional(mgl64.Vec3{0, 1, -1}, 100),
		scene.Light{Kind: scene.Point, Vector: single(bulb), Color: [3]float32{0.5, 0.5, 0.5}, Range: reach})
	orange := mgl64.Vec3{0.9, 0.4, 0.1}
	for _, m := range []gltf{
		{orange, 0, 0.5, 0, 1}, {orange, 1, 0.3, 0, 1}, {orange, 0.4, 1, 0, 1}, {orange, 0, 0.15, 0, 1}, {orange, 0.7, 0.6, 0.8, 0.2},
	} {
		r.set(s, m.values())
		p := r.draw(s)
		p.name = fmt.Sprint(m)
		p.expectEverywhere(2e-3, func(x, y float64) mgl64.Vec3 {
			n, v, toBulb := mgl64.Vec3{0, 0, 1}, towards(eye, x, y).Normalize(), towards(bulb, x, y)
			falloff := max(1-math.Pow(toBulb.Len()/reach, 4), 0) / toBulb.LenSqr()
			return m.reflected(n, v, sun.Normalize()).Mul(3).Add(m.reflected(n, v, toBulb.Normalize()).Mul(0.5 * falloff))
		})
	}
}

func TestMapsFollowGLTF(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{
		"color.png":  onePixelPNG(t, color.NRGBA{R: 255, G: 128, A: 255}),
		"orm.png":    onePixelPNG(t, color.NRGBA{R: 0, G: 153, B: 51, A: 255}),
		"normal.png": onePixelPNG(t, color.NRGBA{R: 168, G: 198, B: 226, A: 255}),
		"m.toml": lit + `[[layer]]
			shader = 'sinter/pbr'
			[layer.params]
			metallic = 1
			roughness = 1
			emissive = [0.25, 0.5, 1]
			baseColorMap = 'color.png'
			emissiveMap = 'color.png'
			normalMap = 'normal.png'
			metallicRoughnessMap = 'orm.png'
			occlusionMap = 'orm.png'`,
	}, even(5)) // which the occlusion map shuts out entirely
	eye, sun := mgl64.Vec3{0, 0, 9}, mgl64.Vec3{0.2, 1, 0.6}
	s := r.wall("m.toml")
	s.Frame.CameraPosition = single(eye)
	s.SetLights(directional(sun, 2))
	// Red points along u, and green to the top of the texture, which is +y here.
	m, n := gltf{mgl64.Vec3{1, 0.21586, 0}, 0.2, 0.6, 0, 1}, mgl64.Vec3{168 - 127.5, 198 - 127.5, 226 - 127.5}.Normalize()
	r.draw(s).expectEverywhere(5e-3, func(x, y float64) mgl64.Vec3 {
		return m.reflected(n, towards(eye, x, y).Normalize(), sun.Normalize()).Mul(2).Add(mgl64.Vec3{0.25, 0.5 * 0.21586, 0})
	})
}

func even(light float32) scene.Radiance {
	return func([3]float32) [3]float32 { return [3]float32{light, light, light} }
}

func TestWhiteFurnace(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": coated}, even(1))
	s := r.wall("m.toml")
	// The ball overfills the picture, whose corners reach its silhouette.
	s.Items[0].Mesh, s.Items[0].Model = mesh.Sphere(), mgl32.Scale3D(1.38, 1.38, 1.38)
	white := mgl64.Vec3{1, 1, 1}
	for _, roughness := range []float64{0, 0.25, 0.6, 1} {
		for _, m := range []gltf{{white, 0, roughness, 0, 0}, {white, 1, roughness, 0, 0}, {white, 0.5, roughness, 1, 0.3}} {
			r.set(s, m.values())
			p := r.draw(s)
			p.name = fmt.Sprint(m)
			p.expectEverywhere(2e-3, func(_, _ float64) mgl64.Vec3 { return white })
		}
	}
}

// A furnace cannot tell how light is shared between the lobes. Dark surfaces
// can: light hardly bounces twice on them, so they reflect the integral of the BRDF.
func TestEnvironmentLightMatchesTheIntegral(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": coated}, even(1))
	s := r.wall("m.toml")
	for _, m := range []gltf{{roughness: 0.4}, {roughness: 0.9}, {metallic: 1, roughness: 0.5}, {base: mgl64.Vec3{0.4, 0.2, 0.1}, metallic: 1, roughness: 0.3}} {
		m.coatRoughness = 1
		r.set(s, m.values())
		for _, v := range []mgl64.Vec3{{0, 0, 1}, {0.8, 0, 0.6}, {0.96, 0, 0.28}} {
			const rings, spokes = 300, 200
			var want mgl64.Vec3
			for i := range rings * spokes {
				polar, around := (float64(i/spokes)+0.5)/rings*math.Pi/2, float64(i%spokes)/spokes*2*math.Pi
				l := mgl64.SphericalToCartesian(1, polar, around)
				want = want.Add(m.reflected(mgl64.Vec3{0, 0, 1}, v, l).Mul(math.Sin(polar) * math.Pi * math.Pi / (rings * spokes)))
			}
			s.Frame.CameraPosition = single(v.Mul(1000))
			p := r.draw(s)
			p.name = fmt.Sprint(m, " from ", v)
			p.expectAt(0, 0, want, 0.035)
		}
	}
}

func TestMirrorShowsTheEnvironmentTheRightWayRound(t *testing.T) {
	compass := func(d [3]float32) [3]float32 { return [3]float32{1 + d[0], 1 + d[1], 1 + d[2]} }
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": coated}, compass)
	eye := mgl64.Vec3{0, 0, 0.7}
	s := r.wall("m.toml")
	s.Frame.CameraPosition = single(eye)
	r.set(s, gltf{base: mgl64.Vec3{1, 1, 1}, metallic: 1}.values())
	r.draw(s).expectEverywhere(0.04, func(x, y float64) mgl64.Vec3 {
		return mgl64.Vec3{x, y, eye.Z()}.Normalize().Add(mgl64.Vec3{1, 1, 1})
	})
}

func TestExposureAndToneMapping(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"m.toml": coated})
	s := r.wall("m.toml")
	s.Frame.ToneMap, s.Frame.Exposure = scene.ToneMapNeutral, 1
	// Worked through the equations of Khronos's PBR Neutral, for twice the light.
	for light, want := range map[mgl32.Vec3]mgl64.Vec3{
		{0.3, 0.2, 0.1}:    {0.56, 0.36, 0.16},
		{0.02, 0.1, 0.2}:   {0.01, 0.17, 0.37},
		{1.02, 0.52, 0.02}: {0.96134, 0.54807, 0.1348},
	} {
		r.set(s, values{"solid.emissive": light, "clearcoat.amount": 0})
		r.draw(s).expectAt(0, 0, want, 1e-3)
	}
}
