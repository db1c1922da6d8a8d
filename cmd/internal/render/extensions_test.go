package render_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// setting returns a material whose one layer runs some statements on the surface.
func setting(statements string) files {
	return files{
		"set.glsl": layer + "void surface(inout Surface s) { " + statements + " }",
		"m.toml":   lit + "[[layer]]\nshader = 'set.glsl'\n",
	}
}

func perChannel(value func(channel int) float64) mgl64.Vec3 {
	return mgl64.Vec3{value(0), value(1), value(2)}
}

// wallNormal is that of [rig.wall].
var wallNormal = mgl64.Vec3{0, 0, 1}

// expectReflected lights a wall from one direction, and compares it with a BRDF
// times its cosine. The eye is near, so the picture holds many angles.
func expectReflected(t *testing.T, sources files, sun mgl64.Vec3, tolerance float64, reflected func(v, l mgl64.Vec3) mgl64.Vec3) {
	t.Helper()
	r := newRig(t, vulkan.RGBA32F, sources)
	eye := mgl64.Vec3{0.3, -0.2, 0.5}
	s := r.wall("m.toml")
	s.Frame.CameraPosition = single(eye)
	s.SetLights(directional(sun, 1))
	r.draw(s).expectEverywhere(tolerance, func(x, y float64) mgl64.Vec3 {
		return reflected(towards(eye, x, y).Normalize(), sun.Normalize())
	})
}

func viewDotHalf(v, l mgl64.Vec3) float64 { return v.Dot(v.Add(l).Normalize()) }

func TestIORAndSpecularMatchGLTF(t *testing.T) {
	sources := setting("s.baseColor = vec3(0.3); s.ior = 2.4; s.specular = 0.8; s.specularColor = vec3(9, 1, 0.2);")
	expectReflected(t, sources, mgl64.Vec3{-1, 0.5, 1}, 1e-3, func(v, l mgl64.Vec3) mgl64.Vec3 {
		return perChannel(func(i int) float64 {
			f0 := min(1.4/3.4*1.4/3.4*mgl64.Vec3{9, 1, 0.2}[i], 1)
			fresnel := 0.8 * schlick(f0, viewDotHalf(v, l))
			return ((1-fresnel)*0.3/math.Pi + fresnel*specularBRDF(0.25, wallNormal, v, l)) * l.Z()
		})
	})
}

func TestAnisotropyMatchesGLTF(t *testing.T) {
	for direction, along := range map[string]mgl64.Vec3{"vec3(0)": {1, 0, 0}, "vec3(3, 4, 0)": {0.6, 0.8, 0}} {
		sources := setting("s.metallic = 1.0; s.roughness = 0.4; s.anisotropy = 0.7; s.anisotropyDirection = " + direction + ";")
		expectReflected(t, sources, mgl64.Vec3{-1, 0.5, 1}, 1e-3, func(v, l mgl64.Vec3) mgl64.Vec3 {
			const ab = 0.16
			const at = ab + (1-ab)*0.49
			across, h := wallNormal.Cross(along), v.Add(l).Normalize()
			spread := math.Pow(h.Dot(along)/at, 2) + math.Pow(h.Dot(across)/ab, 2) + h.Z()*h.Z()
			stretched := func(w mgl64.Vec3) float64 { return mgl64.Vec3{at * w.Dot(along), ab * w.Dot(across), w.Z()}.Len() }
			visibility := min(0.5/(l.Z()*stretched(v)+v.Z()*stretched(l)), 1)
			return grey(visibility / (math.Pi * at * ab * spread * spread) * l.Z())
		})
	}
}

// sheenBRDF is that of KHR_materials_sheen, for white.
func sheenBRDF(roughness float64, v, l mgl64.Vec3) float64 {
	alpha := roughness * roughness
	between := func(rough, smooth float64) float64 { return rough + (smooth-rough)*(1-alpha)*(1-alpha) }
	curve := func(x float64) float64 {
		return between(21.5473, 25.3245)/(1+between(3.82987, 3.32435)*math.Pow(x, between(0.19823, 0.16801))) +
			between(-1.9776, -1.27393)*x + between(-4.32054, -4.85967)
	}
	lambda := func(cos float64) float64 {
		if cos < 0.5 {
			return math.Exp(curve(cos))
		}
		return math.Exp(2*curve(0.5) - curve(max(1-cos, 0)))
	}
	nh := v.Add(l).Normalize().Z()
	distribution := (2 + 1/alpha) * math.Pow(max(1-nh*nh, 0), 0.5/alpha) / (2 * math.Pi)
	return distribution * min(1/((1+lambda(v.Z())+lambda(l.Z()))*4*v.Z()*l.Z()), 1)
}

// sheenAlbedo integrates sheenBRDF over the lights.
func sheenAlbedo(roughness, cos float64) (sum float64) {
	const rings, spokes = 16, 12
	v := mgl64.Vec3{math.Sqrt(1 - cos*cos), 0, cos}
	for i := range rings * spokes {
		polar := (float64(i/spokes) + 0.5) / rings * math.Pi / 2
		l := mgl64.SphericalToCartesian(1, polar, (float64(i%spokes)+0.5)/spokes*math.Pi)
		sum += sheenBRDF(roughness, v, l) * l.Z() * math.Sin(polar) * math.Pi * math.Pi / (rings * spokes)
	}
	return sum
}

func TestSheenMatchesGLTF(t *testing.T) {
	color := mgl64.Vec3{0.9, 0.5, 0.1}
	for _, base := range []float64{0, 0.8} {
		under := fmt.Sprintf("s.baseColor = vec3(%g); s.specular = 0.0;", base)
		asLayer := setting(under)
		asLayer["m.toml"] += "[[layer]]\nshader = 'sinter/sheen'\nparams = { color = [0.9, 0.5, 0.1], roughness = 0.6 }"
		for _, sources := range []files{setting(under + "s.sheenColor = vec3(0.9, 0.5, 0.1); s.sheenRoughness = 0.6;"), asLayer} {
			// Only the darkening of the base goes through the fitted albedo.
			expectReflected(t, sources, mgl64.Vec3{-1, 0.5, 1}, 5e-4+0.006*base, func(v, l mgl64.Vec3) mgl64.Vec3 {
				kept := 1 - 0.9*max(sheenAlbedo(0.6, v.Z()), sheenAlbedo(0.6, l.Z()))
				return color.Mul(sheenBRDF(0.6, v, l)).Add(grey(kept * base / math.Pi)).Mul(l.Z())
			})
		}
	}
}

// Seen head on, a film's reflectance is Airy's sum, which is exact for each
// wavelength. The shader's is for the eye's broad responses, so they only come close.
func TestIridescenceFollowsAirysFormula(t *testing.T) {
	const film, base = 2.0, 1.5
	for _, thickness := range []float64{70, 140} {
		r := newRig(t, vulkan.RGBA32F, setting(fmt.Sprintf(
			"s.baseColor = vec3(0); s.iridescence = 1.0; s.iridescenceIor = 2.0; s.iridescenceThickness = %g;", thickness)), even(1))
		r.draw(r.wall("m.toml")).expectAt(0, 0, perChannel(func(i int) float64 {
			top, bottom := complex((1-film)/(1+film), 0), complex((film-base)/(film+base), 0)
			bottom *= cmplx.Rect(1, 4*math.Pi*film*thickness/mgl64.Vec3{620, 540, 450}[i])
			return math.Pow(cmplx.Abs((top+bottom)/(1+top*bottom)), 2)
		}), 0.02)
	}
}

const tintedGlass = `s.baseColor = vec3(0.9, 0.8, 1); s.roughness = 0.4; s.transmission = 0.75;
	s.thickness = 0.6; s.attenuationColor = vec3(0.5, 1, 0); s.attenuationDistance = 0.4;`

// throughTintedGlass is the base colour times Beer's law.
func throughTintedGlass(channel int) float64 {
	coefficient := -math.Log(mgl64.Vec3{0.5, 1, 0}[channel]) / 0.4
	return mgl64.Vec3{0.9, 0.8, 1}[channel] * math.Exp(-coefficient*0.6)
}

func TestALightBehindGlassMatchesGLTF(t *testing.T) {
	expectReflected(t, setting(tintedGlass), mgl64.Vec3{-0.5, 0.5, -1}, 1e-3, func(v, l mgl64.Vec3) mgl64.Vec3 {
		image := mgl64.Vec3{l.X(), l.Y(), -l.Z()}
		lobe := (1 - schlick(0.04, viewDotHalf(v, image))) * specularBRDF(0.16, wallNormal, v, image) * image.Z()
		return perChannel(throughTintedGlass).Mul(0.75 * lobe)
	})
}

func TestTransmittedLightFollowsBeersLaw(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, setting(tintedGlass+"s.roughness = 0.0; s.transmitted = vec3(2);"))
	r.draw(r.wall("m.toml")).expectFlat(perChannel(throughTintedGlass).Mul(2*0.75*0.96), 3e-3)
}

func TestCoatDimsEmission(t *testing.T) {
	sources := setting("s.emissive = vec3(2); s.clearcoat = 0.5;")
	expectReflected(t, sources, mgl64.Vec3{0, 0, -1}, 1e-4, func(v, _ mgl64.Vec3) mgl64.Vec3 {
		return grey(2 * (1 - 0.5*schlick(0.04, v.Z())))
	})
}

func TestExtensionsVanishInAWhiteFurnace(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, setting(`s.metallic = step(0.5, s.uv.y); s.ior = 2.0; s.specular = 0.7; s.specularColor = vec3(2, 1, 0.5);
		s.sheenColor = vec3(0.8); s.sheenRoughness = 0.4; s.anisotropy = 0.8; s.transmission = 0.5; s.transmitted = vec3(1);`), even(1))
	s := r.wall("m.toml")
	s.Items[0].Mesh, s.Items[0].Model = mesh.Sphere(), mgl32.Scale3D(1.38, 1.38, 1.38)
	r.draw(s).expectFlat(grey(1), 2e-3)
}

func TestSpotLightMatchesGLTF(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, setting("s.specular = 0.0;"))
	at, axis := mgl64.Vec3{0.2, 0.1, 1}, mgl64.Vec3{-0.6, 0, -2}
	s := r.wall("m.toml")
	s.Frame.AddSpot(scene.Spot{Position: single(at), Direction: single(axis), Color: [3]float32{3, 3, 3}, InnerAngle: 0.3, OuterAngle: 0.7})
	s.Frame.AddLight(directional(wallNormal, 0.5))
	lit := func(cone bool, sun float64) func(x, y float64) mgl64.Vec3 {
		return func(x, y float64) mgl64.Vec3 {
			to := towards(at, x, y)
			inside := 1.0
			if cone {
				inside = mgl64.Clamp((-to.Normalize().Dot(axis.Normalize())-math.Cos(0.7))/(math.Cos(0.3)-math.Cos(0.7)), 0, 1)
			}
			return grey((sun + 3*inside*inside*to.Normalize().Z()/to.LenSqr()) / math.Pi)
		}
	}
	r.draw(s).expectEverywhere(1e-3, lit(true, 0.5))
	s.Frame.LightCount = 1 // a cone that is left over from another frame counts for nothing
	r.draw(s).expectEverywhere(1e-3, lit(false, 0))
}

func TestOpaqueLayersHideTheExtensionsUnderThem(t *testing.T) {
	sources := setting(tintedGlass + "s.transmitted = vec3(5); s.sheenColor = vec3(1); s.iridescence = 1.0; s.anisotropy = 1.0; s.ior = 3.0; s.specular = 0.2;")
	covers := map[string]string{"snow": "{ amount = 1, direction = [0, 0, 1] }", "rust": "{ amount = 1 }", "solid": "{}", "pbr": "{}", "triplanar": "{}"}
	for name, params := range covers {
		cover := fmt.Sprintf("[[layer]]\nshader = 'sinter/%s'\nparams = %s", name, params)
		sources["over_"+name+".toml"], sources[name+".toml"] = sources["m.toml"]+cover, lit+cover
	}
	r := newRig(t, vulkan.RGBA32F, sources, even(0.3))
	for name := range covers {
		r.draw(r.ball("over_"+name+".toml")).expectEverywhere(1e-3, r.draw(r.ball(name+".toml")).at)
	}
}
